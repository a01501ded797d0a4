#pragma once

#include <vector>

#include "tickline/events.hpp"
#include "tickline/math.hpp"
#include "tickline/scene.hpp"

namespace tickline::test {

struct CrowdSettings {
    std::uint32_t seed = 1;
    std::size_t players = 16;
    std::size_t shots = 0;
    // Players come and go, ids move between families, and any field may take any value.
    bool chaotic = false;
};

// A stand-in for a game: players with two children each who run and jump, and shots that fly
// straight for two seconds.
class Crowd {
public:
    static constexpr EntityId first_shot = 1024;

    explicit Crowd(const CrowdSettings& settings);
    void step();

    CrowdSettings settings;  // May be changed between steps.
    Scene scene;
    std::vector<Cue> cues;

private:
    struct Body {
        bool present = true;
        Entity entity;
        Point velocity;
        float push = 0;
        int life = 0;
        PlayerView view;
    };

    bool one_in(std::uint32_t count) { return random_.below(count) == 0; }
    float between(float low, float high) { return low + ((high - low) * random_.unit()); }
    void step_player(Slot slot);
    void step_shot(std::size_t index);
    void disturb(Body& body);

    Random random_;
    std::vector<Body> players_;
    std::vector<Body> shots_;
};

}  // namespace tickline::test
