#pragma once

// What a level file fixes, with its defaults applied. Lists that the file splits by kind are joined
// here in the order in which the rules visit them. docs/levels.md describes the file.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "games/platformer/assets.hpp"
#include "games/platformer/geometry.hpp"
#include "games/platformer/rail.hpp"
#include "tickline/pose.hpp"

namespace tickline::platformer {

inline constexpr int max_hearts = 3;
inline constexpr std::size_t max_per_list = 16;  // Of most kinds of thing.
inline constexpr int max_cells_wide = 16;        // Of a platform, a bridge or a row of spikes.

struct Physics {
    float walk_max_speed = 100;
    float run_max_speed = 250;
    float walk_ground_accel = 750;
    float run_ground_accel = 600;
    float ground_friction = 550;
    float ground_counter_accel = 100;
    float air_accel_walk = 350;
    float air_accel_run = 180;
    float air_friction = 80;
    float cam_lookahead_vx_factor = 0.2F;
    float cam_lookahead_max = 50;
};

// Something level that is a whole number of cells wide.
struct Ledge {
    float x = 0;
    float y = 0;
    int cells = 1;

    [[nodiscard]] float width() const { return real(cell * cells); }
    [[nodiscard]] Span span() const { return {x, x + width()}; }
};

struct PillarPlan {
    Ledge top;
    std::string picture;
};

struct PlatformPlan {
    enum class Mode : std::uint8_t { fixed, crumble, rail };

    Mode mode = Mode::fixed;
    Ledge home;
    Ride ride;
};

struct BridgePlan {
    Ledge deck;
    std::size_t first_brick = 0;  // Index into Things::bricks.
};

struct PadPlan {
    float x = 0;
    float launch_vy = 0;
    Sprite sprite = Sprite::pad_green;
};

struct ClimbablePlan {
    float x = 0;
    float y = 0;
    int height = 0;
    Sprite sprite = Sprite::ladder;

    [[nodiscard]] Box grab_box() const { return {whole(x) - 4, whole(y), 24, height}; }
};

// In the order of their sprites.
enum class Species : std::uint8_t { spider, jumping_spider, bird, faster_bird, fish, faster_fish };

constexpr float width_of(Species species) {
    return species <= Species::jumping_spider ? 64 : 48;
}

struct EnemyPlan {
    Species species = Species::spider;
    float x = 0;
    float vx = 0;
    Span patrol;
    float base_y = 0;  // Of a bird's wave.
    std::uint8_t first_frame = 0;
};

struct AxePlan {
    enum class Mode : std::uint8_t { pendulum, spin };

    Point pivot;
    Mode mode = Mode::pendulum;
};

struct SawPlan {
    Point start;
    Span patrol;
    bool leftward = false;
};

struct FlamePlan {
    float x = 0;  // Of its frame, which is 8 wider than the gap on either side.
    float delay = 0;
    Sprite sprite = Sprite::blue_flame;
};

struct PickupPlan {
    Point corner;
    Sprite sprite = Sprite::coin;

    [[nodiscard]] bool is_coin() const { return sprite == Sprite::coin; }
};

struct LayerPlan {
    std::string picture;
    float parallax = 0;
};

// Nothing in here affects the rules.
struct Looks {
    std::string title;
    std::string music;
    float music_volume = 0;
    std::string floor;
    std::vector<LayerPlan> backgrounds;
    std::vector<LayerPlan> foregrounds;
    std::vector<LayerPlan> fog;
    PoseSettings pose;
};

struct Level {
    int width = screen_width;
    Point start;  // The left edge of the player's frame, and the height of the feet.
    std::int32_t initial_hearts = max_hearts;
    std::int32_t initial_lives = 3;
    std::int32_t score_per_life = 1000;
    std::int32_t coin_score = 100;
    Physics physics;
    Point exit;
    std::string next_level;

    std::vector<float> gaps;  // Left edges.
    std::vector<PillarPlan> pillars;
    std::vector<Rail> rails;
    std::vector<PlatformPlan> platforms;
    std::vector<BridgePlan> bridges;
    std::size_t brick_count = 0;
    std::vector<PadPlan> pads;
    std::vector<ClimbablePlan> climbables;
    std::vector<Point> checkpoints;  // From left to right.

    std::vector<Ledge> spike_rows;
    std::vector<Ledge> spike_platforms;
    std::vector<Ride> spike_blocks;
    std::vector<AxePlan> axes;
    std::vector<SawPlan> saws;
    std::vector<FlamePlan> flames;
    std::vector<EnemyPlan> enemies;
    std::vector<PickupPlan> pickups;

    Looks looks;

    // The left edge of the first gap that x lies in.
    [[nodiscard]] std::optional<float> gap_at(float x) const {
        for (const float gap : gaps) {
            if (gap <= x && x < gap + gap_width) return gap;
        }
        return std::nullopt;
    }
};

}  // namespace tickline::platformer
