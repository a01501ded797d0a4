#pragma once

// What one viewer is told of a game that has secrets. Nothing else may leave the server.

#include <vector>

#include "tickline/detail/simulation.hpp"

namespace tickline {

struct Viewer {
    Viewpoint viewpoint = public_viewpoint;
    bool spectator = false;  // Sees what is both public and seen from `viewpoint`, and no HUD.

    bool operator==(const Viewer&) const = default;
};

// Takes hidden entities out of a posed scene, and the player list's references to them. For a
// spectator, the camera of a hidden player stays where `shown` last had it.
void conceal(const Simulation& world, Viewer viewer, const Scene& whole, Scene& shown);

// Whether the cue's player is one of the viewer's own, or is in sight.
bool is_audible(const Cue& cue, const Simulation& world, Viewer viewer, const Scene& shown);

// Whether a player's exact view, once loaded and posed, has an entity that is hidden from it.
bool gives_away(Bytes view, const Simulation& world, Slot slot);

}  // namespace tickline
