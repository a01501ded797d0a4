#pragma once

#include <functional>
#include <map>

#include "recording/packing.hpp"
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

// What runs on the port for moves. Call advance() after each other call and each `then` of the
// environment. It returns when to come again, unless something else happens first.
class StreamProtocol {
public:
    virtual void on_accepted(StreamId stream, Time now) = 0;
    virtual void on_bytes(StreamId stream, Bytes bytes, Time now) = 0;
    virtual void on_closed(StreamId stream, const std::string& reason, Time now) = 0;
    virtual Time advance(Time now) = 0;

protected:
    ~StreamProtocol() = default;
};

void send_on(MoveEnvironment& environment, StreamId stream, MoveStream& link, const auto& message) {
    link.send(pack(message));
    environment.write(stream, link.take_output());
}

// The link's next message, once it has answered what it has to. Throws MoveStream::Fault.
template <class Message>
std::optional<Message> next_on(MoveEnvironment& environment, StreamId stream, MoveStream& link) {
    std::optional<std::vector<std::uint8_t>> packed;
    try {
        packed = link.next();
    } catch (const MoveStream::Fault&) {
        environment.write(stream, link.take_output());
        throw;
    }
    environment.write(stream, link.take_output());
    if (!packed) return std::nullopt;

    Message message;
    Unpacker get{*packed};
    get(message);
    if (!get.ok()) throw MoveStream::Fault{"has sent a malformed message"};
    return message;
}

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

    void send(StreamId stream, MoveStream& link, const MoveMessage& message) const {
        send_on(environment, stream, link, message);
    }
};

}  // namespace tickline
