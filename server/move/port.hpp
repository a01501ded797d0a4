#pragma once

#include "server/move/environment.hpp"

namespace tickline {

// The TCP port, thread and clock around a Mover.
class MovePort {
public:
    struct Options {
        Games games;
        MoveCredentials credentials;
        Redirect self;                    // See MoveWelcome for its address.
        JournalWriter* writer = nullptr;  // Null if nothing is recorded.
        std::function<void(const std::string& room, MoveEnvironment::RoomWork work)> post_to_room;
        WarningSink warn;
    };

    explicit MovePort(const Address& address);  // Binds. Throws a message for the user.
    ~MovePort();
    MovePort(const MovePort&) = delete;
    MovePort& operator=(const MovePort&) = delete;

    void start(Options options, const Recovered& recovered);
    void stop();  // Calls into rooms and journal no more.
    [[nodiscard]] Address address() const;

    // Any thread may call this, and waits for the outcome: see MoveSource::move. Throws
    // std::runtime_error with the reason for a failure.
    Redirect move(const std::optional<std::string>& room, const std::string& target);

private:
    class Sockets;
    std::unique_ptr<Sockets> environment_;
};

}  // namespace tickline
