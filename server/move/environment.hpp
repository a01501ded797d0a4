#pragma once

#include <functional>
#include <map>

#include "server/journal/writer.hpp"
#include "server/move/messages.hpp"
#include "server/move/stream.hpp"
#include "server/rooms/room_service.hpp"

namespace tickline {

using StreamId = std::uint64_t;  // Rises with each stream, whichever end has opened it.

// All that the two sides of a move reach outside themselves: real sockets and threads, or simulated
// ones. No call here calls back before it has returned.
class MoveEnvironment {
public:
    using RoomWork = std::function<void(RoomService& host, Time now)>;
    using JournalStep = std::function<void(JournalWriter& writer, JournalWriter::Done done)>;
    using Then = std::function<void(const std::string& error, Time now)>;

    virtual StreamId connect(const std::string& address) = 0;
    // Both ignore a stream that has ended.
    virtual void write(StreamId stream, std::vector<std::uint8_t> bytes) = 0;
    virtual void close(StreamId stream) = 0;

    // On the room's thread, in the order asked. The error is what the work has thrown.
    virtual void in_room(const std::string& room, RoomWork work, Then then) = 0;
    // Succeeds without the step if nothing is recorded, since then nothing is recovered either.
    virtual void in_journal(JournalStep step, Then then) = 0;
    virtual void warn(const std::string& text) = 0;

protected:
    ~MoveEnvironment() = default;
};

// A room that has left this server, and whose name is redirected.
struct Departure {
    MoveId move = 0;
    std::string target;
    PublicKey key{};
    Time until;  // Unless the target says again that it has the room.
};

// What the two sides share.
struct MoveContext {
    // How long a staged room waits for its verdict, and a verdict is repeated. By then the room's
    // players have long given up.
    static constexpr std::chrono::minutes verdict_patience{10};

    MoveEnvironment& environment;
    Games games;
    MoveCredentials credentials;
    MoveWelcome self;
    Entropy entropy;
    std::map<std::string, Departure> departures = {};  // By room name.

    void send(StreamId stream, MoveStream& link, const MoveMessage& message) const;
    // The link's next message, once it has answered what it has to. Throws MoveStream::Fault.
    std::optional<MoveMessage> next(StreamId stream, MoveStream& link) const;
};

}  // namespace tickline
