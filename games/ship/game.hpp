#pragma once

// A side-scrolling shooter: ships hold out together against endless waves.

#include <string>

#include "games/ship/world.hpp"
#include "tickline/game.hpp"

namespace tickline::ship {

enum class Button : std::uint8_t { left, right, up, down, fire };

struct Level {
    std::string name;
    float speed_max = 340;
    PoseSettings pose;
};

struct Game {
    using Level = ship::Level;
    using World = ship::World;

    static constexpr std::string_view name = "ship";
    static constexpr std::uint32_t rules_version = 1;
    static constexpr std::string_view trace_header =
        "x,y,vx,vy,frame,rotation,child_rotation,child_visible";

    static InputLayout input() { return {.buttons = {"left", "right", "up", "down", "fire"}}; }
    static Level read_level(LevelReader& in);
    static Stage stage(const Level& level);

    static World start(const Level& /*level*/, std::uint32_t seed) {
        return {.field = {.random = Random{seed}}};
    }
    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events);
    static void pose(const World& world, const Level& level, Scene& scene);
    static std::string trace_row(const World& world, const Level& level, Slot slot);

    static void save_view(const World& world, const Level& level, Slot slot, StateWriter& out);
    static void load_view(World& world, const Level& level, Slot slot, StateReader& in);
    static bool valid(const World& world, const Level& level);

    static Input play(Bot& bot, const Scene& scene, Slot self);
};

}  // namespace tickline::ship
