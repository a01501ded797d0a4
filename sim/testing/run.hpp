#pragma once

#include <memory>
#include <vector>

#include "tickline/detail/simulation.hpp"

namespace tickline::testing {

// All that goes into one step.
struct Turn {
    std::vector<PlayerInput> inputs;
    Requests requests;
};

// What the optional parts of a game answer about one viewer.
struct Told {
    std::size_t seats = 0;
    std::size_t bots = 0;
    Team team = {};
    Viewpoint viewpoint = public_viewpoint;
    std::vector<Entity> visible = {};
    std::vector<Widget> widgets = {};

    bool operator==(const Told&) const = default;
};

// A world, and what its latest step gave.
struct Run {
    std::unique_ptr<Simulation> world;
    Events events = {};
    Scene scene = {};
    StateWriter saved = {};
    Slot viewer = no_slot;
    Told told = {};

    // Poses and saves the world, and asks it about a player or, with no_slot, a spectator.
    void look(Slot as);
};

StateWriter view_of(const Simulation& world, Slot slot);

// Whether that player's client draws the entity from its prediction.
inline bool is_predicted(const Entity& entity, Slot slot) {
    return entity.owner == slot || entity.has(Entity::shared);
}

}  // namespace tickline::testing
