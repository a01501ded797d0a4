#pragma once

// What recovery needs and a recording must not show: the spec with its password verifier, and
// the players' ticket hashes. A ticket is filed under its join id and written before the join is,
// so whichever tick a recording reaches, each of its players finds its own ticket and no other.

#include <map>

#include "recording/chunk.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

struct Ledger {
    RoomSpec spec;
    std::map<std::uint64_t, Digest> tickets;
    std::string note;  // The newest that a move has left.
    Redirect redirect;
};

void start_ledger(ChunkEncoder& out, const RoomSpec& spec);
void add_ticket(ChunkEncoder& out, const Seat& seat);
void add_move(ChunkEncoder& out, const std::string& note, const Redirect& redirect = {});

Ledger read_ledger(const ByteSource& source);  // Throws RecordingError.

}  // namespace tickline
