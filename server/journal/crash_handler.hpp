#pragma once

// Finds out which room has crashed or hung the server. Only a fault in the thread that is running a
// room's game counts against that room: kill -9, a power cut or a fault elsewhere counts against
// none.

#include <filesystem>

#include "server/rooms/room_image.hpp"

namespace tickline {

// Names the room whose game this thread is about to run, or null for none.
void suspect_room(const RoomSpec* room);
// Counts a crash against the room. A signal handler may call it.
void blame_room(const RoomSpec& room);

// While one exists, a fatal fault appends the suspect's id to `list`, as 8 little-endian bytes, and
// then takes its usual course. A process has one at most.
class CrashHandler {
public:
    explicit CrashHandler(const std::filesystem::path& list);
    ~CrashHandler();
    CrashHandler(const CrashHandler&) = delete;
    CrashHandler& operator=(const CrashHandler&) = delete;
};

}  // namespace tickline
