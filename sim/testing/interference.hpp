#pragma once

#include <vector>

#include "sim/testing/run.hpp"

namespace tickline::testing {

// Tells why a lone player was mispredicted. A view may leave out what the game steers, such as its
// monsters, as it leaves out other players. It may not leave out a cooldown or the wind.
//
// An experiment tells the two apart. A piece of the world is given the value that it had at another
// time. If that leaves the view alone, changes an entity that the client does not predict, and
// changes what the step does to the player, then that entity has interfered.
class Interference {
public:
    explicit Interference(Slot slot) : slot_(slot) {}

    // `client` has just been loaded from the server's view.
    void before_step(const Run& server, const Run& client);
    // Whether a round began or ended in the step, or was predicted to: that is everyone's doing.
    [[nodiscard]] bool is_new_phase(const Run& server, const Run& client) const;
    [[nodiscard]] bool explains(const Turn& turn, const Run& server) const;

private:
    struct Sample {
        std::uint64_t number = 0;
        std::vector<std::uint8_t> saved;
    };

    [[nodiscard]] std::vector<Entity> unpredicted(const Simulation& world) const;

    Slot slot_;
    Phase phase_ = Phase::playing;
    std::vector<Sample> past_;  // The newest is the world before the step. Older ones thin out.
    StateWriter alone_;         // The client's world before the step.
};

}  // namespace tickline::testing
