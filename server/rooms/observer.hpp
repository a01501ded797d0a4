#pragma once

#include <string>
#include <vector>

#include "tickline/events.hpp"
#include "tickline/players.hpp"

namespace tickline {

// Something that a log or a backend wants to hear of.
struct RoomEvent {
    // Ledgers store these numbers.
    enum class Kind : std::uint8_t {
        room_opened,
        room_adopted,  // Recovered, or moved here.
        room_closed,
        room_moved,
        joined,
        disconnected,
        resumed,
        left,
        round_over,
        upgrade_failed,
    };

    struct Standing {
        PlayerResult result;
        std::string player;
        std::uint64_t join_id = 0;
        std::string subject = {};
        Team team = {};
        bool bot = false;

        void fields(auto& visit) {
            visit(result.slot, result.score, result.finished, player, join_id, subject, team, bot);
        }
    };

    // The others are for the log alone.
    [[nodiscard]] bool is_for_feed() const {
        return kind == Kind::room_opened || kind == Kind::room_closed || kind == Kind::joined ||
               kind == Kind::left || kind == Kind::round_over;
    }

    Kind kind = Kind::room_opened;
    std::string room;
    std::uint64_t room_id = 0;
    Tick tick = 0;
    std::string detail = {};  // The level's name, or the reason for a close, move or leave.

    std::string player = {};
    std::uint64_t join_id = 0;
    Slot slot = no_slot;
    std::string subject = {};  // Of the player's token.
    Team team = {};

    std::uint32_t round = 0;  // From 1. It survives recovery and moves, as the ids do.
    std::vector<Standing> standings = {};
    std::string verdict = {};

    void fields(auto& visit) {
        visit(kind, room, room_id, tick, detail, player, join_id, slot, subject, team, round,
              standings, verdict);
    }
};

// Called on the room's thread, perhaps inside a tick, so it must not wait.
class RoomObserver {
public:
    virtual void on_event(RoomEvent event) = 0;

protected:
    ~RoomObserver() = default;
};

}  // namespace tickline
