#pragma once

#include "games/platformer/level.hpp"
#include "games/platformer/world.hpp"
#include "tickline/game.hpp"

namespace tickline::platformer {

enum class Button : std::uint8_t { left, right, up, down, jump, run, fire };

// A side-scroller for up to 256 players, who pass through each other and share everything else.
struct Game {
    using Level = platformer::Level;
    using World = platformer::World;

    static constexpr std::string_view name = "platformer";
    static constexpr std::uint32_t rules_version = 1;
    static InputLayout input();

    static Level read_level(LevelReader& in);
    static Stage stage(const Level& level);

    static World start(const Level& level, std::uint32_t seed);
    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events);
    static void pose(const World& world, const Level& level, Scene& scene);

    static std::string next_level(const Level& level) { return level.next_level; }
    static void enter_level(World& world, const Level& level);

    static void save_view(const World& world, const Level& level, Slot slot, StateWriter& out);
    static void load_view(World& world, const Level& level, Slot slot, StateReader& in);
    static bool valid(const World& world, const Level& level);

    static Input play(Bot& bot, const Scene& scene, Slot self);

    static constexpr std::string_view trace_header =
        "x,y,vx,vy,on_ground,climbing,facing_left,frame,hurt,hearts";
    static std::string trace_row(const World& world, const Level& level, Slot slot);
};

}  // namespace tickline::platformer
