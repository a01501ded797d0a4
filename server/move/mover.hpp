#pragma once

#include "server/move/source.hpp"
#include "server/move/target.hpp"

namespace tickline {

// A server's part in moves, to it and from it. The names of the recovered staged rooms have been
// reserved with their RoomServices.
struct Mover final : StreamProtocol {
    Mover(MoveContext shared, const Recovered& recovered, Time now)
        : context(std::move(shared)),
          source(context, recovered.moved, now),
          target(context, recovered.staged, now) {}
    Mover(const Mover&) = delete;
    Mover& operator=(const Mover&) = delete;

    void on_accepted(StreamId stream, Time now) override { target.on_accepted(stream, now); }
    void on_bytes(StreamId stream, Bytes bytes, Time now) override {
        source.on_bytes(stream, bytes, now);
        target.on_bytes(stream, bytes, now);
    }
    void on_closed(StreamId stream, const std::string& reason, Time now) override {
        source.on_closed(stream, reason, now);
        target.on_closed(stream);
    }
    Time advance(Time now) override { return std::min(source.advance(now), target.advance(now)); }

    MoveContext context;
    MoveSource source;
    MoveTarget target;
};

}  // namespace tickline
