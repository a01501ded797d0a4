#pragma once

#include "server/move/source.hpp"
#include "server/move/target.hpp"

namespace tickline {

// A server's part in moves, to it and from it. The names of the recovered staged rooms have been
// reserved with their RoomServices. Call advance() after each other call and each `then` of the
// environment.
struct Mover {
    Mover(MoveContext shared, const Recovered& recovered, Time now)
        : context(std::move(shared)),
          source(context, recovered.moved, now),
          target(context, recovered.staged, now) {}
    Mover(const Mover&) = delete;
    Mover& operator=(const Mover&) = delete;

    void on_bytes(StreamId stream, Bytes bytes, Time now) {
        source.on_bytes(stream, bytes, now);
        target.on_bytes(stream, bytes, now);
    }
    void on_closed(StreamId stream, const std::string& reason, Time now) {
        source.on_closed(stream, reason, now);
        target.on_closed(stream);
    }
    Time advance(Time now) { return std::min(source.advance(now), target.advance(now)); }

    MoveContext context;
    MoveSource source;
    MoveTarget target;
};

}  // namespace tickline
