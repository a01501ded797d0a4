#pragma once

// What a cluster tells a RoomService. A server that is alone has none of it.

#include <atomic>
#include <memory>

#include "base/time.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

// The right to run one room for one term, shared between the room's thread and the cluster's.
struct Tenure {
    Tenure(std::uint64_t id, std::uint64_t number) : room_id(id), term(number) {}

    [[nodiscard]] bool holds(Time now) const { return now < until.load(); }
    [[nodiscard]] bool is_unused(Time now) const { return !used && holds(now); }

    const std::uint64_t room_id;
    const std::uint64_t term;
    std::atomic<Time> until{Time::min()};  // Past it the room stands still.
    std::atomic<bool> used{false};
};

struct Whereabouts {
    enum class Kind : std::uint8_t {
        nowhere,
        here,       // It runs on this server by now.
        granted,    // This server is to make it.
        elsewhere,  // That member has it, is about to, or knows more.
        unknown,    // For now. `why` is for the player.
        full,       // No member takes a new room.
    };

    Kind kind = Kind::nowhere;
    std::shared_ptr<Tenure> tenure = {};
    std::string member = {};
    Redirect redirect = {};
    std::string why = {};
};

}  // namespace tickline
