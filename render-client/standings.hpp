#pragma once

// The player list and the results table.

#include "client/room_state.hpp"
#include "render-client/cell.hpp"
#include "render-client/font.hpp"

namespace tickline::render {

struct Standing {
    int rank = 0;  // From 1.
    RosterEntry player;
    std::int32_t score = 0;
    PlayerStatus status = PlayerStatus::playing;
};

// A slot's entry, or "Player N" while the roster has not caught up.
RosterEntry entry_of(Slot slot, const std::vector<RosterEntry>& roster);
Colour colour_of(const RosterEntry& player);  // The game's, or else the slot's.

// Those who have finished, then by score.
std::vector<Standing> standings(const Scene& scene, const std::vector<RosterEntry>& roster);
std::vector<Standing> standings(const RoundResults& results);  // In the game's order.

// The best `count`. If `own` is not among them, it takes the last row.
std::vector<Standing> best_of(std::vector<Standing> rows, std::size_t count, Slot own);
// The rule that this order follows, as a sentence. Empty if it is one that only the game knows.
std::string reason_for_order(const std::vector<Standing>& rows);

// As many rows as fit in `room`, side by side if need be.
void add_table(Cells& cells, const std::vector<Standing>& rows, Slot own, const Font& font,
               sf::Vector2i room);

}  // namespace tickline::render
