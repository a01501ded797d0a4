#include "game.hpp"

namespace game {

// The part of the picture that a level fixes. The names are keys into assets/manifest.json.
Stage Game::stage(const Level&) {
    Stage stage{.title = "mygame"};
    stage.view_width = static_cast<std::uint16_t>(field.x);
    stage.view_height = static_cast<std::uint16_t>(field.y);
    stage.sprites = {{"mygame/ground"}, {"mygame/runner"}, {"mygame/gem"}};  // As enum Sprite.
    stage.sounds = {{"platformer/coin"}};
    stage.props = {{.sprite = ground, .width = field.x, .height = field.y}};
    stage.hud = {{"gems", HudStyle::number, gem}};
    return stage;
}

// The part that moves. A client predicts the entities that it owns, and those that are shared.
void Game::pose(const World& world, const Level&, Scene& scene) {
    const Round& round = world.round;
    for (Slot slot = 0; slot < seat_count; ++slot) {
        const Player& player = world.players[slot];
        if (!player.present) continue;
        scene.entities.push_back({.id = slot,
                                  .owner = slot,
                                  .sprite = runner,
                                  .layer = 2,
                                  .tint = player_colour(slot),
                                  .position = player.position});
        scene.players.push_back(
            {.slot = slot, .entity = slot, .score = player.gems, .hud = {player.gems}});
    }
    scene.entities.push_back({.id = gem_id,
                              .sprite = gem,
                              .layer = 1,
                              .flags = Entity::shown | Entity::shared,
                              .generation = round.gems_taken,  // It jumps, and does not glide.
                              .position = round.gem});
    if (round.results_ticks > 0) {
        scene.phase = Phase::results;
        scene.seconds_left =
            static_cast<std::uint8_t>(1 + (round.results_ticks / ticks_per_second));
    }
}

// Text and buttons, for one viewer. A button without a command is greyed out.
void Game::show(const World& world, const Level&, Slot viewer, std::vector<Widget>& widgets) {
    widgets.push_back({.text = "First to " + std::to_string(world.round.goal)});
    if (viewer == no_slot || world.players.at(viewer).boots) return;
    widgets.push_back({.kind = Widget::Kind::button,
                       .place = Widget::Place::bottom,
                       .text = "Boots for " + std::to_string(boots_price) + " gems",
                       .command = world.players.at(viewer).gems >= boots_price ? "buy boots" : ""});
}

}  // namespace game
