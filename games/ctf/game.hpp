#pragma once

// Capture the flag, seen from above: two teams, hitscan weapons and walls that hide.

#include "games/ctf/world.hpp"

namespace tickline::ctf {

enum class Button : std::uint8_t { left, right, up, down, fire, dash };
enum Axes : std::uint8_t { aim_x, aim_y, seen };

// In the order of the stage's lists, where each class has a sprite and a shot of its own.
enum class Sprite : std::uint8_t { soldier, fallen = 3, health, spark, flag, coin, dash, tracer };
enum class Sound : std::uint8_t { shot, hit = 3, fall, dash, buy, taken, returned, capture };
inline constexpr Point view_size{480, 270};

// A flag's id is its side. Each soldier has a block of ids after those.
enum Part : std::uint8_t { figure, health_ring, spark, tracer, part_count };
constexpr EntityId id_of(std::size_t slot, Part part = figure) {
    return static_cast<EntityId>(((slot + 1) * part_count) + part);
}

struct Game {
    using Level = ctf::Level;
    using World = ctf::World;

    static constexpr std::string_view name = "ctf";
    static constexpr std::uint32_t rules_version = 1;

    // level.cpp
    static InputLayout input();
    static Level read_level(LevelReader& in);
    static Stage stage(const Level& level);
    static void configure(World& world, const Level& level, LevelReader& settings);

    // step.cpp
    static World start(const Level& level, std::uint32_t seed);
    static void join(World& world, const Level& level, Slot slot, const Joiner& joiner);
    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events);

    // menus.cpp
    static void command(World& world, const Level& level, Slot slot, std::string_view text,
                        Events& events);
    static void show(const World& world, const Level& level, Slot viewer,
                     std::vector<Widget>& widgets);

    // views.cpp
    static void pose(const World& world, const Level& level, Scene& scene);
    static bool visible(const World& world, const Level& level, Viewpoint viewpoint,
                        const Entity& entity);
    static void save_view(const World& world, const Level& level, Slot slot, StateWriter& out);
    static void load_view(World& world, const Level& level, Slot slot, StateReader& in);
    static bool valid(const World& world, const Level& level);

    // bot.cpp
    static Input play(Bot& bot, const Level& level, const Scene& scene, Slot self);

    static Seats seats(const World& world, const Level& /*level*/) {
        return {seat_count, static_cast<std::size_t>(world.settings.bots)};
    }
    static Viewpoint viewpoint(const World& world, const Level& /*level*/, Slot slot) {
        const bool plays = slot < world.soldiers.size() && world.soldiers[slot].present;
        return plays ? world.soldiers[slot].body.side : public_viewpoint;
    }
    static Team team(const World& world, const Level& level, Slot slot) {
        const Viewpoint side = viewpoint(world, level, slot);
        return side == public_viewpoint ? Team{} : Team{side_names[side], side_colours[side]};
    }
};

Post survey(Point at, const SolidTiles& solid);
int headcount(const World& world, Side side, bool with_bots = true);
void knock_down(World& world, Slot slot);

inline bool within(Point a, Point b, float distance) {
    return (a - b).dot(a - b) <= distance * distance;
}

inline void sound(Events& events, Sound which, Slot player = no_slot, int variant = 0) {
    events.cues.push_back({static_cast<std::uint8_t>(static_cast<int>(which) + variant), player});
}

}  // namespace tickline::ctf
