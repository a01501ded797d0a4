#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"
#include "tickline/level_reader.hpp"

namespace tickline::ship {

Level Game::read_level(LevelReader& in) {
    Level level;
    level.name = in.text("name", 63);
    in.text("description", 4095);
    in.text("generated_by", 127);
    level.speed_max = in.number("speed_max", level.speed_max, {1, max_speed_setting});
    level.pose = read_pose_settings(in, FramesFrom::vy);
    return level;
}

Stage Game::stage(const Level& level) {
    Stage stage{.title = level.name,
                .view_width = static_cast<std::uint16_t>(playfield.width),
                .view_height = static_cast<std::uint16_t>(playfield.height),
                .background = 0x080A1CFF,
                .blend_ticks = level.pose.blend_ticks,
                .help =
                    "Shoot down the waves and stay alive. The highest score wins.\n"
                    "Tap fire to shoot. Holding fire charges a heavy shot: let go to send it.\n"
                    "Out: you fly again in the next round, which starts when all are down."};
    for (const std::string sprite :
         {"ship", "ship_2", "ship_3", "ship_4", "charge", "shot", "charged_shot", "enemy_shot",
          "weaver", "spreader", "chaser", "explosion", "hud_health", "hud_charge", "hud_score",
          "nebula", "stars_far", "stars_near"}) {
        stage.sprites.push_back({"ship/" + sprite, sprite.starts_with("ship_") ? "ship/ship" : ""});
    }
    for (const std::string sound : {"shot", "charged_shot", "charge_ready", "enemy_shot", "hit",
                                    "hurt", "explosion", "blast"}) {
        stage.sounds.push_back({"ship/" + sound});
    }
    // The camera never moves, so depth comes from the layers' own speeds.
    stage.backdrops = {{.sprite = index_of(Sprite::nebula), .drift = 12},
                       {.sprite = index_of(Sprite::stars_far), .drift = 45},
                       {.sprite = index_of(Sprite::stars_near), .drift = 140}};
    stage.hud = {{"health", HudStyle::bar, index_of(Sprite::hud_health), ship_health},
                 {"charge", HudStyle::bar, index_of(Sprite::hud_charge), Charge::full_ticks},
                 {"score", HudStyle::number, index_of(Sprite::hud_score)}};
    return stage;
}

}  // namespace tickline::ship
