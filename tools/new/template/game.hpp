#pragma once

#include "world.hpp"

namespace game {

struct Game {
    using Level = game::Level;
    using World = game::World;

    static constexpr std::string_view name = "mygame";
    // Once others play it, raise this with each change to what a step computes or a world saves.
    static constexpr std::uint32_t rules_version = 1;

    static InputLayout input() { return {.buttons = {"left", "right", "up", "down"}}; }
    static Level read_level(LevelReader& in);
    static Stage stage(const Level& level);
    static World start(const Level& level, std::uint32_t seed);
    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events);
    static void pose(const World& world, const Level& level, Scene& scene);

    // The rest is optional.
    static void configure(World& world, const Level& level, LevelReader& settings);
    static Seats seats(const World& world, const Level&) { return {seat_count, world.fill}; }
    static void join(World& world, const Level& level, Slot slot, const Joiner& joiner);
    static void command(World& world, const Level& level, Slot slot, std::string_view text,
                        Events& events);
    static void show(const World& world, const Level& level, Slot viewer,
                     std::vector<Widget>& widgets);
    static void save_view(const World& world, const Level& level, Slot slot, StateWriter& out);
    static void load_view(World& world, const Level& level, Slot slot, StateReader& in);
    static Input play(Bot& bot, const Scene& scene, Slot self);
};

}  // namespace game
