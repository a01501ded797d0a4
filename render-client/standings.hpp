#pragma once

// The player list and the results table.

#include "render-client/overlay.hpp"

namespace tickline::render {

struct Standing {
    int rank = 0;  // From 1.
    Slot slot = 0;
    std::string name;
    std::int32_t score = 0;
    PlayerStatus status = PlayerStatus::playing;
    bool connected = true;
};

// The best `count` players: those who have finished, then by score. If `own` is not among them,
// it takes the last row.
std::vector<Standing> standings(const Scene& scene, const std::vector<RosterEntry>& roster,
                                Slot own, std::size_t count);

// A few rows in the top-right corner.
void draw_leaders(Overlay& overlay, const Scene& scene, const std::vector<RosterEntry>& roster,
                  Slot own);
// As many rows as fit, in the middle.
void draw_table(Overlay& overlay, std::string_view title, const Scene& scene,
                const std::vector<RosterEntry>& roster, Slot own);

}  // namespace tickline::render
