#include <fmt/format.h>

#include <cmath>

#include "games/platformer/tests/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::platformer {
namespace {

// Writes a valid level of two screens with a little of everything.
class RandomLevel {
public:
    explicit RandomLevel(std::uint32_t seed) : random_(seed * 2654435761U) {
        const int gap = 16 * count(0, 48);
        text_ = fmt::format(
            "format_version = 1\nscreen_count = 2\nfloor_gaps = [{}, {}]\n"
            "fire_flames = [{{ x = {} }}]\n",
            16 * count(0, 48), gap, gap);
        text_ += fill(
            "player_start_x = X\nplayer_start_y = Y\nlast_star = { x = X, y = Y }\n"
            "physics = { run_max_speed = V, air_accel_run = V, ground_friction = V }\n"
            "rails = [{ x = 90, y = 9, w = 9, h = 16 }, "
            "{ layout = 'horiz', x = 500, y = 200, w = 12 }]\n"
            "float_platforms = [{ x = X, y = Y }, { mode = 'rail', speed = S }, "
            "{ mode = 'rail', speed = S, rail_index = 1, tile_count = 16 }, "
            "{ mode = 'crumble', x = X, y = Y, tile_count = 4 }]\n"
            "spike_blocks = [{ speed = S }, { speed = S, rail_index = 1 }]\n");
        add("platforms", "x = X, tile_height = 3");
        add("bridges", "x = X, y = Y, brick_count = 4");
        add("bouncepads_high", "x = X, launch_vy = -10000");
        add("bouncepads_small", "x = X, launch_vy = -400");
        add("spike_rows", "x = X");
        add("axe_traps", "pillar_x = X, y = Y");
        add("circular_saws", "x = X, y = Y, patrol_x1 = 800");
        for (const char* key :
             {"vines", "ladders", "ropes", "spike_platforms", "coins", "star_reds"}) {
            add(key, "x = X, y = Y");
        }
        for (const char* key : {"spiders", "jumping_spiders", "birds", "fish", "faster_fish"}) {
            add(key, "x = X, vx = V, patrol_x1 = 800");
        }
    }
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    int count(int low, int high) {
        return low + static_cast<int>(random_.below(static_cast<std::uint32_t>(high - low + 1)));
    }
    // Replaces X and Y by a place, V by a speed, and S by a speed along a rail.
    std::string fill(std::string_view pattern) {
        std::string filled;
        for (const char c : pattern) {
            const int most = c == 'X' ? 730 : c == 'Y' ? 260 : c == 'V' ? 950 : c == 'S' ? 29 : 0;
            filled += most == 0 ? std::string(1, c)
                                : fmt::format(
                                      "{}", real(count(c == 'V' ? 50 : 1, most)) + random_.unit());
        }
        return filled;
    }
    void add(std::string_view key, std::string_view entry) {
        text_ += fmt::format("{} = [", key);
        for (int i = count(0, 2); i > 0; --i) text_ += "{ " + fill(entry) + " }, ";
        text_ += "]\n";
    }

    Random random_;
    std::string text_;
};

void mash_buttons(Match& match, Random& random) {
    for (PlayerInput& in : match.inputs) {
        if (random.below(12) == 0) in.input.buttons = static_cast<std::uint16_t>(random.below(128));
    }
}

void come_and_go(Match& match, Random& random) {
    if (random.below(100) != 0) return;
    const auto slot = static_cast<Slot>(random.below(5));
    if (match.world.player(slot) != nullptr) {
        match.leave(slot);
    } else {
        match.join(slot);
    }
}

void run_with_level_changes(Match& match) {
    match.run();
    if (match.events.change_level) Game::enter_level(match.world, match.level);
}

// Empty if all is well. A rail platform's carry comes after the bounds and may exceed them by 8.
std::string fault_in(const Match& match) {
    if (!Game::valid(match.world, match.level)) return "the world is not valid";
    for (const Player& player : match.world.players) {
        const Body& body = player.body;
        if (body.left() < -8.01F || body.right() > 808.01F) return "a player is beyond a side";
        if (body.head() < -14 || body.feet() > 310) return "a player is above or below the world";
    }
    for (const Entity& entity : match.scene().entities) {
        if (!std::isfinite(entity.position.x + entity.position.y + entity.rotation)) return "NaN";
    }
    return {};
}

TEST_CASE("on any level, with any input, everyone stays in the world") {
    const std::uint32_t seed = GENERATE(range(1U, 16U));
    Match match{parse(RandomLevel{seed}.text()), 2, seed};
    Random random{seed};
    for (int tick = 0; tick < 1500; ++tick) {
        come_and_go(match, random);
        mash_buttons(match, random);
        run_with_level_changes(match);
        const std::string fault = fault_in(match);
        if (!fault.empty()) FAIL(fault << " on tick " << tick << " of seed " << seed);
    }
    CHECK(match.heard(Sound::jump) > 0);
}

TEST_CASE("nobody falls through the floor or a pillar, at any speed") {
    const std::uint32_t seed = GENERATE(range(1U, 16U));
    Level level = parse(RandomLevel{seed}.text());
    level.climbables.clear();  // A climber may pass down through anything.
    Match match{level, 4, seed};
    Random random{seed};
    int falls_through = 0;
    for (int tick = 0; tick < 3000; ++tick) {
        const std::vector<Player> before = match.world.players;
        mash_buttons(match, random);
        run_with_level_changes(match);
        for (const Player& now : match.world.players) {
            const Player& earlier = before[now.slot];
            if (now.generation != earlier.generation || now.body.platform != no_index) continue;
            const auto crossed = [&](float y) {
                return earlier.body.feet() <= y && now.body.feet() > y;
            };
            if (crossed(floor_top) && !level.gap_at(now.body.centre())) ++falls_through;
            for (const PillarPlan& pillar : level.pillars) {
                const Span span = pillar.top.span();
                if (crossed(pillar.top.y) && earlier.body.over(span) && now.body.over(span))
                    ++falls_through;
            }
        }
    }
    CAPTURE(seed);
    CHECK(falls_through == 0);
}

TEST_CASE("neither pose settings nor the fire button change how anything moves") {
    const std::uint32_t seed = GENERATE(range(1U, 6U));
    const std::string text = RandomLevel{seed}.text();
    Match plain{parse(text), 3, seed};
    Match posed{parse(text + "pose = { tilt_deg = -45, pitch_deg = 45, blend_ticks = 9 }"), 3,
                seed};
    Random random{seed};
    for (int tick = 0; tick < 1000; ++tick) {
        mash_buttons(plain, random);
        posed.inputs = plain.inputs;
        for (PlayerInput& in : posed.inputs) in.input.hold(Button::fire);
        run_with_level_changes(plain);
        run_with_level_changes(posed);
    }
    for (Match* match : {&plain, &posed}) {
        for (Player& player : match->world.players) player.charge = {};
    }
    CHECK(saved(plain.world) == saved(posed.world));
}

TEST_CASE("a world that is saved and loaded every tick plays on the same") {
    const std::uint32_t seed = GENERATE(range(1U, 6U));
    Match kept{parse(RandomLevel{seed}.text()), 3, seed};
    Match reloaded = kept;
    Random random{seed};
    for (int tick = 0; tick < 1000; ++tick) {
        come_and_go(kept, random);
        mash_buttons(kept, random);
        reloaded.inputs = kept.inputs;
        const std::vector<std::uint8_t> bytes = saved(reloaded.world);
        reloaded.world = Game::start(reloaded.level, 0);
        StateReader{bytes}(reloaded.world);
        run_with_level_changes(kept);
        run_with_level_changes(reloaded);
    }
    CHECK(saved(kept.world) == saved(reloaded.world));
    CHECK(kept.scene() == reloaded.scene());
}

TEST_CASE("a damaged save is refused, or else plays without harm") {
    const auto level = load_text(RandomLevel{3}.text()).level;
    const auto simulation = level->start(1);
    const std::array inputs{PlayerInput{0, Presence::playing, holding(Button::right, Button::up)},
                            PlayerInput{1}};
    Events events;
    Scene scene;
    simulation->step(inputs, events);
    StateWriter sound;
    simulation->save(sound);
    int refused = 0;
    for (std::size_t at = 0; at < sound.bytes().size(); ++at) {
        for (const int value : {0x01, 0x47, 0x7F, 0xFE}) {
            std::vector<std::uint8_t> bytes(sound.bytes().begin(), sound.bytes().end());
            bytes[at] = static_cast<std::uint8_t>(value);
            if (!simulation->load(bytes)) {
                ++refused;
                continue;
            }
            for (int tick = 0; tick < 3; ++tick) {
                simulation->pose(scene);
                simulation->step(inputs, events);
            }
        }
    }
    CHECK(refused > 100);
    CHECK(simulation->load(sound.bytes()));
}

// A world that holds what one player of `match` is told, and that player's input.
Match predicting(const Match& match, Slot slot) {
    Match copy{match.level, 0, 0};
    const std::vector<std::uint8_t> view = match.view(slot);
    StateReader in{view};
    Game::load_view(copy.world, copy.level, slot, in);
    REQUIRE(in.finished());
    REQUIRE(Game::valid(copy.world, copy.level));
    return copy;
}

// Gives the number of ticks after which the view had to be sent again.
int corrections_in(Match& match, Slot slot, std::uint32_t seed) {
    Match client = predicting(match, slot);
    Random random{seed};
    int corrections = 0;
    for (int tick = 0; tick < 1000; ++tick) {
        mash_buttons(match, random);
        client.inputs = {match.inputs[slot]};
        run_with_level_changes(match);
        run_with_level_changes(client);
        if (client.view(slot) == match.view(slot)) continue;
        ++corrections;
        client = predicting(match, slot);
    }
    return corrections;
}

TEST_CASE("a lone player's view predicts everything") {
    const std::uint32_t seed = GENERATE(range(1U, 9U));
    Match match{parse(RandomLevel{seed}.text()), 1, seed};
    CHECK(corrections_in(match, 0, seed) == 0);
}

TEST_CASE("in company a view predicts everything but what others take, break or wake") {
    const std::uint32_t seed = GENERATE(range(1U, 9U));
    Level level = parse(RandomLevel{seed}.text());
    level.pickups.clear();
    level.exit = {0, 400};
    level.bridges.clear();
    level.brick_count = 0;
    level.platforms.pop_back();     // The one that crumbles.
    level.spike_blocks.pop_back();  // The one that waits.
    Match match{level, 6, seed};
    CHECK(corrections_in(match, 2, seed) == 0);
}

TEST_CASE("a coin that another player takes costs one correction") {
    Match match{level_with("coins = [{ x = 1500, y = 236 }]"), 2};
    match.put(1484, 252, 1);
    Match client = predicting(match, 0);
    client.inputs = {match.inputs[0]};
    match.run();
    client.run();
    CHECK(client.view(0) != match.view(0));

    match.put(16, 252, 1);
    client.world = predicting(match, 0).world;
    match.run(700);
    client.run(700);
    CHECK(client.view(0) == match.view(0));
    CHECK(client.entities(Sprite::coin).size() == 1);
}

TEST_CASE("a full room on a full level fits a scene") {
    std::string keys = "floor_gaps = [1504]\nrails = [{ w = 9, h = 9 }]\n";
    const auto fill_list = [&keys](const char* key, const char* entry, int count = 16) {
        keys += fmt::format("{} = [", key);
        for (int i = 0; i < count; ++i) keys += fmt::format("{{ {} }}, ", entry);
        keys += "]\n";
    };
    for (const char* key :
         {"spiders", "jumping_spiders", "birds", "faster_birds", "fish", "faster_fish"}) {
        fill_list(key, "x = 900, vx = 50, patrol_x0 = 900, patrol_x1 = 1200");
    }
    for (const char* key : {"axe_traps", "circular_saws", "spike_platforms", "star_reds"})
        fill_list(key, "y = 1");
    for (const char* key : {"bouncepads_small", "bouncepads_medium", "bouncepads_high"}) {
        fill_list(key, "x = 16, launch_vy = -400");
    }
    fill_list("blue_flames", "x = 1504");
    fill_list("fire_flames", "x = 1504");
    fill_list("spike_blocks", "speed = 1");
    fill_list("spike_rows", "x = 600, count = 16");
    fill_list("bridges", "brick_count = 16");
    fill_list("float_platforms", "mode = 'RAIL', speed = 1, tile_count = 16");
    fill_list("coins", "x = 5", 64);
    Match match{level_with(keys), max_players};
    for (Flame& flame : match.world.things.flames) flame.timer = 0;
    match.run();
    CHECK(match.dangers().size() == 448);
    CHECK(match.scene().players.size() == max_players);
}

}  // namespace
}  // namespace tickline::platformer
