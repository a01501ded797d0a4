#pragma once

// A game that is little but its map: all players roll one ball between its walls.

#include "tickline/games.hpp"
#include "tickline/map.hpp"

namespace tickline {

struct Atlas {
    static constexpr std::string_view name = "atlas";
    static constexpr std::uint32_t rules_version = 1;

    struct Level {
        Map map;
        SolidTiles walls;
    };
    struct World {
        Circle ball{{8, 8}, 3};

        void fields(auto& visit) { visit(ball); }
    };

    static InputLayout input() { return {{}, {{"x"}, {"y", AxisSource::stick_y}}}; }
    static Level read_level(LevelReader& in) {
        Level level{in.map("map"), {}};
        level.walls = level.map.solid();
        return level;
    }
    static Stage stage(const Level& level) {
        Stage stage{.title = "Atlas", .sprites = {{"shape/disc"}}};
        level.map.draw_on(stage);
        return stage;
    }
    static World start(const Level&, std::uint32_t) { return {}; }
    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events&) {
        for (const PlayerInput& player : inputs) {
            const Point by{static_cast<float>(player.input.axes[0]) / 32,
                           static_cast<float>(player.input.axes[1]) / 32};
            world.ball.centre = move_and_slide(world.ball, by, level.walls).centre;
        }
    }
    static void pose(const World& world, const Level&, Scene& scene) {
        scene.entities.push_back({.position = world.ball.centre});
    }

    static const Games& games() {
        static const Games games = Games{}.add<Atlas>();
        return games;
    }
    static const Map& map_of(const tickline::Level& level) {
        return static_cast<const detail::LevelOf<Atlas>&>(level).data().map;
    }
};

}  // namespace tickline
