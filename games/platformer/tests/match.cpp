#include "games/platformer/tests/match.hpp"

#include <stdexcept>

#include "games/platformer/register.hpp"
#include "tests/support/files.hpp"

namespace tickline::platformer {

LoadedLevel load_text(const std::string& text) {
    Games games;
    add_platformer(games);
    return load_level(games, text);
}

std::string complaints(const LoadedLevel& loaded) {
    std::string text;
    for (const Diagnostic& diagnostic : loaded.diagnostics) {
        text += describe(diagnostic, "level") + '\n';
    }
    return text;
}

Level parse(const std::string& text) {
    const LoadedLevel loaded = load_text(text);
    if (!loaded.diagnostics.empty()) throw std::runtime_error(complaints(loaded) + text);
    return static_cast<const detail::LevelOf<Game>&>(*loaded.level).data();
}

std::string bundled(const std::string& name) {
    return test::read_file(test::levels_dir() / (name + ".toml"));
}

Level level_with(const std::string& keys) {
    std::string text = "format_version = 1\n";
    if (keys.find("player_start") == std::string::npos) {
        text += "player_start_x = 16\nplayer_start_y = 252\n";
    }
    if (keys.find("last_star") == std::string::npos) text += "last_star = { x = 0, y = 300 }\n";
    return parse(text + keys);
}

std::vector<std::uint8_t> saved(const World& world) {
    StateWriter out;
    out(world);
    return {out.bytes().begin(), out.bytes().end()};
}

Match::Match(Level played, Slot players, std::uint32_t seed)
    : level(std::move(played)), world(Game::start(level, seed)) {
    // Seated at once, so that a test can place them before the first tick.
    for (Slot slot = 0; slot < players; ++slot) {
        world.players.push_back(new_player(slot, level));
        inputs.push_back({slot});
    }
}

void Match::join(Slot slot) {
    inputs.insert(std::ranges::lower_bound(inputs, slot, {}, &PlayerInput::slot),
                  {slot, Presence::joining});
}

void Match::leave(Slot slot) {
    std::ranges::find(inputs, slot, &PlayerInput::slot)->presence = Presence::leaving;
}

void Match::hold(Input input, Slot slot) {
    std::ranges::find(inputs, slot, &PlayerInput::slot)->input = input;
}

void Match::run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        events.clear();
        Game::step(world, level, inputs, events);
        cues.insert(cues.end(), events.cues.begin(), events.cues.end());
        std::erase_if(inputs,
                      [](const PlayerInput& in) { return in.presence == Presence::leaving; });
        for (PlayerInput& input : inputs) input.presence = Presence::playing;
    }
}

void Match::put(float x, float feet, Slot slot) {
    body(slot) = {.x = x};
    body(slot).put_feet_at(feet);
}

Player& Match::player(Slot slot) {
    const auto found = std::ranges::find(world.players, slot, &Player::slot);
    if (found == world.players.end()) throw std::runtime_error("no player in this slot");
    return *found;
}

int Match::heard(Sound sound) const {
    return static_cast<int>(
        std::ranges::count(cues, static_cast<std::uint8_t>(sound), &Cue::sound));
}

Scene Match::scene() const {
    Scene posed;
    Game::pose(world, level, posed);
    put_in_order(posed);
    return posed;
}

std::vector<Entity> Match::entities(Sprite sprite) const {
    std::vector<Entity> found = scene().entities;
    std::erase_if(found, [&](const Entity& e) { return e.sprite != static_cast<int>(sprite); });
    return found;
}

std::vector<Box> Match::dangers() const {
    Dangers listed;
    list_dangers(world.things, level, listed);
    return {listed.items().begin(), listed.items().end()};
}

std::vector<std::uint8_t> Match::view(Slot slot) const {
    StateWriter out;
    Game::save_view(world, level, slot, out);
    return {out.bytes().begin(), out.bytes().end()};
}

}  // namespace tickline::platformer
