#pragma once

#include "base/bell.hpp"
#include "server/move/environment.hpp"

namespace tickline {

// The TCP port, thread and clock around a StreamProtocol.
class MovePort {
public:
    struct Options {
        JournalWriter* writer = nullptr;  // Null if nothing is recorded.
        std::function<void(const std::string& room, MoveEnvironment::RoomWork work)> post_to_room;
        WarningSink warn;
    };

    MovePort(const Address& address, Options options);  // Binds. Throws a message for the user.
    ~MovePort();
    MovePort(const MovePort&) = delete;
    MovePort& operator=(const MovePort&) = delete;

    MoveEnvironment& environment();
    // Before start(): runs `work` on the port's thread whenever the bell has rung.
    void listen_to(const Bell& bell, std::function<void(Time now)> work);
    void start(StreamProtocol& protocol);
    void stop();  // Calls into the protocol, rooms and journal no more.
    [[nodiscard]] Address address() const;
    void post(std::function<void(Time now)> work);  // To the port's thread, from any.

private:
    class Sockets;
    std::unique_ptr<Sockets> environment_;
};

}  // namespace tickline
