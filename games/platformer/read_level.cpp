// The keys of a level file and the rules between them, in the order of docs/levels.md.

#include <fmt/format.h>

#include <cmath>

#include "games/platformer/game.hpp"
#include "games/platformer/paths.hpp"

namespace tickline::platformer {
namespace {

constexpr Limits<float> any_height{0, screen_height};
constexpr Limits<float> any_factor{-10000, 10000};
constexpr int max_rail_cells = 128;
constexpr int pillar_tile = 48;

// Where something this wide may have its left edge.
Limits<float> left_edges(const Level& level, int width = 0) {
    return {0, real(level.width - width)};
}

// The x and y of a rectangle that has to lie inside the world.
Point read_corner(LevelReader& in, const Level& level, int width = 0, int height = 0) {
    return {in.number("x", 0, left_edges(level, width)),
            in.number("y", 0, {0, real(screen_height - height)})};
}

Ledge read_ledge(LevelReader& in, const Level& level, std::string_view count_key, int height) {
    const int cells = in.integer(count_key, 1, {1, max_cells_wide});
    const Point corner = read_corner(in, level, cell * cells, height);
    return {corner.x, corner.y, cells};
}

// For keys where 0 stands for the usual value.
template <class T>
T unless_zero(T value, std::type_identity_t<T> usual) {
    return value != 0 ? value : usual;
}

void read_settings(LevelReader& in, Level& level) {
    level.width = screen_width * unless_zero(in.integer("screen_count", 0, {0, 99}), 4);
    level.start = {in.number("player_start_x", 0, left_edges(level)),
                   in.number("player_start_y", 0, any_height)};
    if (level.start == Point{}) level.start = {80, 172};
    const auto read = [&in](std::string_view key, std::int32_t& value, std::int32_t max) {
        value = unless_zero(in.integer(key, 0, {0, max}), value);
    };
    read("initial_hearts", level.initial_hearts, max_hearts);
    read("initial_lives", level.initial_lives, 999);
    read("score_per_life", level.score_per_life, 999999);
    read("coin_score", level.coin_score, 999999);

    LevelReader exit = in.table("last_star");
    level.exit = {exit.number("x", 145, left_edges(level)), exit.number("y", 167, any_height)};
    level.next_level = read_level_name(exit, "next_phase");
}

Physics read_physics(LevelReader& in) {
    Physics physics;
    const auto read = [&in](std::string_view key, float& value, float max = 10000) {
        const float written = in.number(key, -1);
        if (written >= 0 && written <= max) {
            value = written;
        } else if (written != -1) {
            in.error(key,
                     fmt::format("must be a number from 0 to {}, or -1 for the usual {}, but is {}",
                                 max, value, written));
        }
    };
    read("walk_max_speed", physics.walk_max_speed, 960);
    read("run_max_speed", physics.run_max_speed, 960);
    read("walk_ground_accel", physics.walk_ground_accel);
    read("run_ground_accel", physics.run_ground_accel);
    read("ground_friction", physics.ground_friction);
    read("ground_counter_accel", physics.ground_counter_accel);
    read("air_accel_walk", physics.air_accel_walk);
    read("air_accel_run", physics.air_accel_run);
    read("air_friction", physics.air_friction);
    read("cam_lookahead_vx_factor", physics.cam_lookahead_vx_factor);
    read("cam_lookahead_max", physics.cam_lookahead_max);
    return physics;
}

// Lets a legacy file get away with what a strict one may not do.
void complain(LevelReader& in, std::string_view key, std::string_view message) {
    if (in.strict()) {
        in.error(key, message);
    } else {
        in.warning(key, message);
    }
}

std::vector<float> read_gap_list(LevelReader& in, const Level& level) {
    std::vector<float> gaps;
    for (const int gap : in.integers("floor_gaps", max_per_list, {0, level.width - 2 * cell})) {
        if (gap % cell != 0) {
            complain(in, fmt::format("floor_gaps[{}]", gaps.size()),
                     fmt::format("must be a multiple of {}, but is {}", cell, gap));
        }
        gaps.push_back(real(gap));
    }
    return gaps;
}

// Older editors wrote the gaps below [physics], which in TOML makes them part of that table.
void read_gaps(LevelReader& root, LevelReader& physics, Level& level) {
    level.gaps = read_gap_list(root, level);
    if (!physics.has("floor_gaps")) return;
    complain(physics, "floor_gaps", "is a root key: move it up, above the first [table]");
    std::vector<float> misplaced = read_gap_list(physics, level);
    if (!root.has("floor_gaps")) level.gaps = std::move(misplaced);
}

std::string read_tile_path(LevelReader& in, std::string_view key) {
    return read_asset_path(in, key, "assets/sprites/levels/", {".png"});
}

PillarPlan read_pillar(LevelReader& in, const Level& level) {
    const int height = pillar_tile * in.integer("tile_height", 1, {1, 5});
    const int width =
        pillar_tile * unless_zero(in.integer("tile_width", 1, {0, level.width / pillar_tile}), 1);
    return {{in.number("x", 0, left_edges(level, width)), pillar_base - real(height), width / cell},
            read_tile_path(in, "tile_path")};
}

Rail read_rail(LevelReader& in, const Level& level) {
    Rail rail;
    rail.layout = in.choice<Rail::Layout>("layout", {"RECT", "HORIZ"});
    rail.columns = in.integer("w", 0, {2, std::min(max_rail_cells, level.width / cell)});
    if (rail.layout == Rail::Layout::loop) {
        rail.rows = in.integer("h", 0, {2, screen_height / cell});
        in.integer("end_cap");
        in.require(rail.cell_count() <= max_rail_cells, "w",
                   fmt::format("and h make a loop of {} cells, but at most {} are allowed",
                               rail.cell_count(), max_rail_cells));
    } else {
        rail.rows = 1;
        in.integer("h");
        rail.capped = in.integer("end_cap", 0, {0, 1}) == 1;
    }
    rail.x = in.integer("x", 0, {0, level.width - (cell * rail.columns)});
    rail.y = in.integer("y", 0, {0, screen_height - (cell * rail.rows)});
    return rail;
}

Ride read_ride(LevelReader& in, const Level& level) {
    const int index = in.integer("rail_index");
    Ride ride{.rail = {}, .start = in.number("t_offset"), .speed = in.number("speed")};
    in.require(ride.speed > 0 && ride.speed <= 30, "speed",
               fmt::format("must be above 0 and at most 30, but is {}", ride.speed));
    if (index < 0 || index >= std::ssize(level.rails)) {
        in.error("rail_index",
                 level.rails.empty()
                     ? std::string("must name one of the [[rails]], but there are none")
                     : fmt::format("must name one of the [[rails]], from 0 to {}, but is {}",
                                   level.rails.size() - 1, index));
        return ride;
    }
    ride.rail = level.rails[static_cast<std::size_t>(index)];
    const bool loop = ride.rail.layout == Rail::Layout::loop;
    const float end = real(ride.rail.cell_count() - (loop ? 0 : 1));
    in.require(ride.start >= 0 && (loop ? ride.start < end : ride.start <= end), "t_offset",
               fmt::format("must be at least 0 and {} {} on this rail, but is {}",
                           loop ? "below" : "at most", end, ride.start));
    return ride;
}

PlatformPlan read_platform(LevelReader& in, const Level& level) {
    PlatformPlan plan;
    plan.mode = in.choice<PlatformPlan::Mode>("mode", {"STATIC", "CRUMBLE", "RAIL"});
    if (plan.mode == PlatformPlan::Mode::rail) {
        plan.home.cells = in.integer("tile_count", 1, {1, max_cells_wide});
        plan.ride = read_ride(in, level);
        in.number("x");
        in.number("y");
    } else {
        plan.home = read_ledge(in, level, "tile_count", cell);
        in.integer("rail_index");
        in.number("t_offset");
        in.number("speed", 0, any_factor);
    }
    return plan;
}

void read_pads(LevelReader& root, Level& level, std::string_view key, Sprite usual) {
    constexpr int first = static_cast<int>(Sprite::pad_green);
    for (LevelReader& in : root.tables(key, max_per_list)) {
        const int look =
            in.choice("pad_type", {"GREEN", "WOOD", "RED"}, static_cast<int>(usual) - first);
        level.pads.push_back({in.number("x", 0, left_edges(level)),
                              in.number("launch_vy", 0, {-10000, -325}),
                              static_cast<Sprite>(first + look)});
    }
}

// The first tile gives `first` pixels of height and each further one `further`.
ClimbablePlan read_climbable(LevelReader& in, const Level& level, Sprite sprite, int first,
                             int further) {
    const int tiles = in.integer("tile_count", 1, {1, ((screen_height - first) / further) + 1});
    const int height = first + (further * (tiles - 1));
    const Point corner = read_corner(in, level, cell, height);
    return {corner.x, corner.y, height, sprite};
}

void read_climbables(LevelReader& root, Level& level) {
    for (LevelReader& in : root.tables("vines", 24)) {
        const bool brown = in.integer("vine_type", 0, {0, 1}) == 1;
        const Sprite sprite = brown ? Sprite::vine_brown : Sprite::vine_green;
        level.climbables.push_back(read_climbable(in, level, sprite, 32, 19));
    }
    for (LevelReader& in : root.tables("ladders", max_per_list)) {
        level.climbables.push_back(read_climbable(in, level, Sprite::ladder, 22, 8));
    }
    for (LevelReader& in : root.tables("ropes", max_per_list)) {
        level.climbables.push_back(read_climbable(in, level, Sprite::rope, 36, 23));
    }
}

void read_checkpoints(LevelReader& root, Level& level) {
    for (LevelReader& in : root.tables("checkpoints", 99)) {
        const Point place{in.required_number("x", left_edges(level, 48)),
                          in.required_number("y", any_height)};
        in.require(
            place.x > level.start.x, "x",
            fmt::format("must be above the start's x of {}, but is {}", level.start.x, place.x));
        in.require(std::ranges::count(level.checkpoints, place.x, &Point::x) == 0, "x",
                   fmt::format("must differ between checkpoints, but {} is used twice", place.x));
        for (const float gap : level.gaps) {
            if (place.x >= gap + gap_width || gap >= place.x + 48) continue;
            in.error("x", fmt::format("puts the player over the floor gap at {}: use at most {} or "
                                      "at least {}",
                                      gap, gap - 48, gap + gap_width));
        }
        level.checkpoints.push_back(place);
    }
    std::ranges::sort(level.checkpoints, {}, &Point::x);
}

void read_terrain(LevelReader& root, Level& level) {
    for (LevelReader& in : root.tables("platforms", 32)) {
        level.pillars.push_back(read_pillar(in, level));
    }
    for (LevelReader& in : root.tables("rails", max_per_list)) {
        level.rails.push_back(read_rail(in, level));
    }
    for (LevelReader& in : root.tables("float_platforms", max_per_list)) {
        level.platforms.push_back(read_platform(in, level));
    }
    for (LevelReader& in : root.tables("bridges", max_per_list)) {
        const Ledge deck = read_ledge(in, level, "brick_count", cell);
        level.bridges.push_back({deck, level.brick_count});
        level.brick_count += static_cast<std::size_t>(deck.cells);
    }
    read_pads(root, level, "bouncepads_medium",
              Sprite::pad_wood);  // Where pads overlap, these win.
    read_pads(root, level, "bouncepads_small", Sprite::pad_green);
    read_pads(root, level, "bouncepads_high", Sprite::pad_red);
    read_climbables(root, level);
    read_checkpoints(root, level);
}

Span read_patrol(LevelReader& in, const Level& level, float x, float width) {
    const Span patrol{in.number("patrol_x0", 0, left_edges(level)),
                      in.number("patrol_x1", 0, left_edges(level))};
    if (patrol.right - patrol.left < width) {
        in.error("patrol_x1", fmt::format("must be at least patrol_x0 + {}, which is {}, but is {}",
                                          width, patrol.left + width, patrol.right));
    } else if (x < patrol.left || x > patrol.right) {
        in.error("x", fmt::format("must be within the patrol, from {} to {}, but is {}",
                                  patrol.left, patrol.right, x));
    }
    return patrol;
}

void read_flames(LevelReader& root, Level& level, std::string_view key, Sprite sprite) {
    float delay = 0;
    for (LevelReader& in : root.tables(key, max_per_list)) {
        const float x = in.number("x");
        in.require(std::ranges::count(level.gaps, x) > 0, "x",
                   fmt::format("must equal an entry of floor_gaps, but is {}", x));
        level.flames.push_back({x - 8, delay, sprite});
        delay += 0.5F;
    }
}

void read_hazards(LevelReader& root, Level& level) {
    for (LevelReader& in : root.tables("spike_rows", max_per_list)) {
        const int cells = in.integer("count", 1, {1, max_cells_wide});
        const float x = in.number("x", 0, left_edges(level, cell * cells));
        level.spike_rows.push_back({x, floor_top - cell, cells});
    }
    for (LevelReader& in : root.tables("spike_platforms", max_per_list)) {
        level.spike_platforms.push_back(read_ledge(in, level, "tile_count", 11));
    }
    for (LevelReader& in : root.tables("spike_blocks", max_per_list)) {
        level.spike_blocks.push_back(read_ride(in, level));
    }
    for (LevelReader& in : root.tables("axe_traps", max_per_list)) {
        const Point pivot{in.number("pillar_x", 0, left_edges(level)) + 24,
                          unless_zero(in.number("y", 0, any_height), 124) + 4};
        level.axes.push_back({pivot, in.choice<AxePlan::Mode>("mode", {"PENDULUM", "SPIN"})});
    }
    for (LevelReader& in : root.tables("circular_saws", max_per_list)) {
        const Point start{in.number("x"), unless_zero(in.number("y", 0, any_height), 140)};
        const int direction = in.integer("direction", 1);
        in.require(direction == 1 || direction == -1, "direction",
                   fmt::format("must be 1 or -1, but is {}", direction));
        level.saws.push_back({start, read_patrol(in, level, start.x, 0), direction < 0});
    }
    read_flames(root, level, "blue_flames", Sprite::blue_flame);
    read_flames(root, level, "fire_flames", Sprite::fire_flame);
}

// A slower spider would come down inside the gap and leap from its brink for ever.
void require_leaping_speed(LevelReader& in, const Level& level, const EnemyPlan& spider) {
    constexpr float slowest = 49.24F;
    if (std::abs(spider.vx) >= slowest) return;
    for (const float gap : level.gaps) {
        if (spider.patrol.left + 32.5F < gap + gap_width && gap <= spider.patrol.right - 31.5F) {
            in.error("vx", fmt::format("must be at least {} either way to clear the floor gap at "
                                       "{}, but is {}",
                                       slowest, gap, spider.vx));
        }
    }
}

void read_enemies(LevelReader& root, Level& level, std::string_view key, Species species) {
    const bool bird = species == Species::bird || species == Species::faster_bird;
    for (LevelReader& in : root.tables(key, max_per_list)) {
        EnemyPlan& plan = level.enemies.emplace_back();
        plan.species = species;
        plan.x = in.number("x");
        plan.vx = in.number("vx", 0, {-960, 960});
        in.require(plan.vx != 0, "vx", "must be a number from -960 to 960 other than 0");
        plan.patrol = read_patrol(in, level, plan.x, width_of(species));
        if (bird) plan.base_y = in.number("base_y", 0, any_height);
        if (bird || species == Species::spider) {
            plan.first_frame = static_cast<std::uint8_t>(in.integer("frame_index", 0, {0, 2}));
        }
        if (species == Species::jumping_spider) require_leaping_speed(in, level, plan);
    }
}

void read_pickups(LevelReader& root, Level& level, std::string_view key, Sprite sprite) {
    for (LevelReader& in : root.tables(key, sprite == Sprite::coin ? 64 : max_per_list)) {
        level.pickups.push_back({read_corner(in, level), sprite});
    }
}

std::vector<LayerPlan> read_layers(LevelReader& root, std::string_view key, std::size_t max_count) {
    std::vector<LayerPlan> layers;
    for (LevelReader& in : root.tables(key, max_count)) {
        LayerPlan layer{read_asset_path(in, "path", "assets/sprites/", {".png"}),
                        in.number("speed", 0, any_factor)};
        if (!layer.picture.empty()) layers.push_back(std::move(layer));
    }
    return layers;
}

Looks read_looks(LevelReader& in) {
    Looks looks;
    looks.title = in.text("name", 63);
    in.text("description", 4095);
    in.text("generated_by", 127);
    looks.music = read_asset_path(in, "music_path", "assets/sounds/", {".wav", ".qoa"});
    looks.music_volume = real(in.integer("music_volume", 0, {0, 128})) / 128;
    looks.floor = read_tile_path(in, "floor_tile_path");
    looks.backgrounds = read_layers(in, "background_layers", 8);
    looks.foregrounds = read_layers(in, "foreground_layers", 8);
    looks.fog = read_layers(in, "fog_layers", 4);
    looks.pose = read_pose_settings(in, FramesFrom::animation);
    return looks;
}

}  // namespace

Level Game::read_level(LevelReader& in) {
    Level level;
    read_settings(in, level);
    LevelReader physics = in.table("physics");
    level.physics = read_physics(physics);
    read_gaps(in, physics, level);
    read_terrain(in, level);
    read_hazards(in, level);
    read_enemies(in, level, "spiders", Species::spider);
    read_enemies(in, level, "jumping_spiders", Species::jumping_spider);
    read_enemies(in, level, "birds", Species::bird);
    read_enemies(in, level, "faster_birds", Species::faster_bird);
    read_enemies(in, level, "fish", Species::fish);
    read_enemies(in, level, "faster_fish", Species::faster_fish);
    read_pickups(in, level, "coins", Sprite::coin);
    read_pickups(in, level, "star_yellows", Sprite::star_yellow);
    read_pickups(in, level, "star_greens", Sprite::star_green);
    read_pickups(in, level, "star_reds", Sprite::star_red);
    level.looks = read_looks(in);
    return level;
}

}  // namespace tickline::platformer
