#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/plain_text.hpp"
#include "server/rooms/input_buffer.hpp"
#include "server/rooms/occupancy.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

struct Session;

// A seat in a running room. What a tick touches comes first.
struct Player {
    Session* session = nullptr;  // Null for a bot, and while a person may resume.
    Presence presence = Presence::joining;
    PlayerStatus status = PlayerStatus::playing;  // These two as last posed.
    std::int32_t score = 0;
    std::vector<std::string> commands;  // Waiting for their ticks, oldest first.
    Seat seat;

    std::unique_ptr<Bot> bot;
    Team team;
    bool has_ticket = false;  // Or may have. Nothing waits for one who cannot resume.
    bool has_quit = false;    // See Room::leave.
    bool ready = false;
    Tick seated_at = 0;     // The tick that has to be safe before it is first welcomed.
    Tick absent_since = 0;  // These two by the room's age.
    Tick next_command_at = 0;
    std::string name_key;
    std::optional<std::string> asked_key;  // That of the name it asked for, which may be none.
    Ip ip = {};                            // These two of its newest session.
    std::vector<std::uint8_t> ticket;
    Claim claim;
    Claim address_claim;  // Its lost session's, so that a held seat counts against the limit.
    InputBuffer inputs;

    // Before tokens had a name, the name was the subject.
    [[nodiscard]] const std::string& identity() const {
        return seat.subject.empty() ? seat.name : seat.subject;
    }
    [[nodiscard]] bool goes_by(const std::string& key) const {
        return key == name_key || key == asked_key;
    }
    void prefetch(Tick input_tick) const {
        tickline::prefetch(this);
        inputs.prefetch(input_tick);
    }
};

// A game may make a team's name of what a player has typed.
inline Team shown_team(Team team) {
    constexpr std::size_t max_name_bytes = 64;
    team.name = printable(team.name, max_name_bytes);
    return team;
}

}  // namespace tickline
