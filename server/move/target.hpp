#pragma once

#include <map>

#include "server/move/callers.hpp"

namespace tickline {

// The side of a move that is offered a room, and runs it only on the source's word. It does no I/O.
class MoveTarget {
public:
    static constexpr std::size_t max_streams = 64;

    MoveTarget(MoveContext& context, const std::vector<StagedRoom>& staged, Time now);

    void on_accepted(StreamId stream, Time now) { callers_.accept(stream, now); }
    // Both ignore a stream that is not this side's.
    void on_bytes(StreamId stream, Bytes bytes, Time now);
    void on_closed(StreamId stream) { callers_.forget(stream); }
    Time advance(Time now);  // Returns when to come again, unless something else happens first.

    [[nodiscard]] std::size_t arrivals() const { return arrivals_.size(); }

private:
    // A room whose name is reserved here.
    struct Arrival {
        RoomImage image;
        MoveId move = 0;
        StreamId stream = 0;  // Of the offer.
        // `never` while a step on another thread is under way. Nothing else touches it then.
        Time deadline = never;
    };

    void handle(StreamId stream, const MoveMessage& message);
    void on_offer(StreamId stream, const MoveMessage& message);
    void on_verdict(StreamId stream, const MoveMessage& message);
    void on_probe(StreamId stream);
    void on_inquiry(StreamId stream, const MoveMessage& message);
    void stage(Arrival& arrival);
    void commit(Arrival& arrival, StreamId stream);
    void drop(Arrival& arrival, std::function<void()> then = {});
    void answer(StreamId stream, const MoveMessage& message) { callers_.answer(stream, message); }
    void refuse(StreamId stream, MoveId move, const std::string& reason);

    MoveContext& context_;
    Callers callers_;
    std::map<std::uint64_t, Arrival> arrivals_;  // By room id.
};

}  // namespace tickline
