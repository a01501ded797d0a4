#pragma once

#include <map>

#include "server/move/environment.hpp"

namespace tickline {

// The side of a move that is offered a room, and runs it only on the source's word. It does no I/O.
class MoveTarget {
public:
    static constexpr std::size_t max_streams = 64;
    static constexpr std::chrono::seconds stranger_time{3};  // To prove the secret.
    static constexpr std::chrono::seconds idle_time{30};

    MoveTarget(MoveContext& context, const std::vector<StagedRoom>& staged, Time now);

    void on_accepted(StreamId stream, Time now);
    // Both ignore a stream that is not this side's.
    void on_bytes(StreamId stream, Bytes bytes, Time now);
    void on_closed(StreamId stream) { callers_.erase(stream); }
    Time advance(Time now);  // Returns when to come again, unless something else happens first.

    [[nodiscard]] std::size_t arrivals() const { return arrivals_.size(); }

private:
    struct Caller {
        MoveStream link;
        Time deadline;
    };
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
    void answer(StreamId stream, const MoveMessage& message);
    void refuse(StreamId stream, MoveId move, const std::string& reason);
    void hang_up(StreamId stream);

    MoveContext& context_;
    std::map<StreamId, Caller> callers_;
    std::map<std::uint64_t, Arrival> arrivals_;  // By room id.
    Time next_warning_ = Time::min();
};

}  // namespace tickline
