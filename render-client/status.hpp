#pragma once

// What the window says of the match in any game: the score, the results, a countdown, what a player
// who is out can expect.

#include "client/client.hpp"
#include "render-client/standings.hpp"

namespace tickline::render {

struct Status {
    const ClientRoom& session;
    const Frame& frame;
    const std::vector<RosterEntry>& roster;
    const RoundResults* results = nullptr;  // Of a round that has just ended.
    bool player_table = false;
    bool title = false;
    std::string_view footer = {};  // In place of the usual one.
};

// Returns the game's cells with the window's own among them.
Cells with_status(const Cells& game, const Status& status, const Font& font, sf::Vector2i room);

}  // namespace tickline::render
