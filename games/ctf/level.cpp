#include "games/ctf/game.hpp"

namespace tickline::ctf {

InputLayout Game::input() {
    return {.buttons = {"left", "right", "up", "down", "fire", "dash"},
            .axes = {{"aim_x", AxisSource::pointer_x, -8191, 8191},
                     {"aim_y", AxisSource::pointer_y, -8191, 8191},
                     {"seen", AxisSource::seen, 0, Trail::max_ms}}};
}

Level Game::read_level(LevelReader& in) {
    Level level;
    level.name = in.text("name", 63);
    const Map& map = level.map = in.map("map");
    if (!in.require(map.origin == Point{}, "map", "must start at 0, 0") ||
        !in.require(std::max(map.columns, map.rows) <= 200, "map",
                    "has over 200 tiles a side, which is too large for ctf") ||
        !in.require(std::max(map.tile_width, map.tile_height) <= 32, "map",
                    "has tiles of over 32 pixels")) {
        return level;
    }
    level.solid = map.solid();
    level.opaque = map.solid("opaque");

    const auto place = [&](const std::string& called) {
        const MapObject* found = map.object(called);
        const bool usable = found != nullptr && !contains(level.solid, found->box.centre) &&
                            !overlaps(found->box, level.solid);
        in.require(usable, "map", "needs an object \"" + called + "\" that is clear of the walls");
        return usable ? found->box : Box{};
    };
    level.bases = {place("red base"), place("blue base")};
    level.posts = {survey(place("red flag").centre, level.solid),
                   survey(place("blue flag").centre, level.solid)};
    for (const MapObject* post : map.objects_of("post")) {
        if (!in.require(level.posts.size() < 66, "map", "has more than 64 posts")) break;
        level.posts.push_back(survey(post->box.centre, level.solid));
    }
    return level;
}

Stage Game::stage(const Level& level) {
    Stage stage{.title = level.name,
                .view_width = static_cast<std::uint16_t>(view_size.x),
                .view_height = static_cast<std::uint16_t>(view_size.y),
                .hud = {{"coins", HudStyle::number, static_cast<std::uint16_t>(Sprite::coin)},
                        {"dash", HudStyle::bar, static_cast<std::uint16_t>(Sprite::dash),
                         dash_period_ticks}},
                .music = {"ctf/music"},
                .music_volume = 0.3F};
    for (const std::string sprite :
         {"trooper", "scout", "sniper", "fallen", "health", "spark", "flag", "coin", "dash"}) {
        stage.sprites.push_back({"ctf/" + sprite});
    }
    stage.sprites.push_back({"shape/line"});
    for (const std::string cue : {"rifle", "carbine", "long_rifle", "hit", "fall", "dash", "buy",
                                  "taken", "returned", "capture"}) {
        stage.sounds.push_back({"ctf/" + cue});
    }
    level.map.draw_on(stage);
    return stage;
}

void Game::configure(World& world, const Level& /*level*/, LevelReader& settings) {
    auto& [bots, captures, minutes] = world.settings;
    bots = settings.integer("bots", bots, {0, seat_count});
    captures = settings.integer("captures", captures, {1, 99});
    minutes = settings.integer("minutes", minutes, {1, 60});
}

}  // namespace tickline::ctf
