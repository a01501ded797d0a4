#include <cmath>

#include "games/ctf/game.hpp"
#include "games/ctf/register.hpp"
#include "sim/import/load_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tickline/testing.hpp"

namespace tickline::ctf {
namespace {

Games only_ctf() {
    Games games;
    add_ctf(games);
    return games;
}

const Level& outpost() {
    static const auto loaded = load_level_file(only_ctf(), test::levels_dir() / "outpost.toml");
    return static_cast<const detail::LevelOf<Game>&>(*loaded.level).data();
}

// On the road before the red base, and on either side of the wall beyond it.
constexpr Point west{160, 340}, east{260, 340}, before_wall{330, 300}, behind_wall{390, 300};

// Even slots are red, and odd ones blue.
struct Skirmish {
    explicit Skirmish(Slot count, bool bots = false) {
        for (Slot slot = 0; slot < count; ++slot) {
            Game::join(world, level, slot, {.name = "P" + std::to_string(slot), .bot = bots});
            inputs.push_back({slot});
        }
    }
    void run(int ticks) {
        while (ticks-- > 0) Game::step(world, level, inputs, events);
    }
    Body& body(Slot slot) { return world.soldiers[slot].body; }
    void put(Slot slot, Point at) {
        body(slot).at = at;
        body(slot).shield = 0;
        world.soldiers[slot].trail.fill(at);
    }
    void fire(Slot slot, Point at, std::int16_t seen_ms = 0) {
        const auto whole = [](float value) { return static_cast<std::int16_t>(value); };
        inputs[slot].input = Input{.axes = {whole(at.x), whole(at.y), seen_ms}}.hold(Button::fire);
    }
    void command(Slot slot, std::string_view text) {
        Game::command(world, level, slot, text, events);
    }
    [[nodiscard]] bool sees(Viewpoint viewpoint, Slot slot) const {
        return Game::visible(world, level, viewpoint, {.id = id_of(slot)});
    }
    [[nodiscard]] std::vector<std::string> buttons(Slot slot) const {
        std::vector<Widget> widgets;
        Game::show(world, level, slot, widgets);
        std::vector<std::string> commands;
        for (const Widget& widget : widgets) {
            if (!widget.command.empty()) commands.push_back(widget.command);
        }
        return commands;
    }
    [[nodiscard]] const std::string& said() const { return events.remarks.back().text; }

    const Level& level = outpost();
    World world = Game::start(level, 1);
    std::vector<PlayerInput> inputs;
    Events events;
};

}  // namespace

TEST_CASE("five shots fell a trooper, who is named in the feed and comes back at its base") {
    Skirmish match{3};
    match.put(0, west);
    match.put(2, (west + east) * 0.5F);
    match.put(1, east);
    match.fire(0, east);
    match.run(4 * classes[0].reload_ticks);
    CHECK(match.world.soldiers[1].standing());
    match.run(1);
    CHECK(!match.world.soldiers[1].standing());
    CHECK(match.world.soldiers[2].wounds == 0);
    CHECK(match.said() == "P0 shot P1");
    CHECK(match.body(0).score == 1);
    match.run(4 * ticks_per_second);
    CHECK(match.world.soldiers[1].standing());
    CHECK(contains(match.level.bases[1], match.body(1).at));
}

TEST_CASE("an even duel fells both") {
    Skirmish match{2};
    match.put(0, west);
    match.put(1, east);
    match.fire(0, east);
    match.fire(1, west);
    match.run(70);
    CHECK((match.body(0).down > 0 && match.body(1).down > 0));
}

TEST_CASE("a shot is judged by the moment that its player saw") {
    const auto seen_ms = GENERATE(as<std::int16_t>{}, 0, 250);
    Skirmish match{2};
    match.put(0, west);
    match.put(1, east);
    match.inputs[1].input.hold(Button::up);
    match.run(14);
    match.fire(0, east, seen_ms);
    match.run(1);
    CHECK((match.world.soldiers[1].wounds > 0) == (seen_ms == 250));
}

TEST_CASE("a wall stops shots and sight, until a teammate looks round it") {
    Skirmish match{3};
    match.put(0, before_wall);
    match.put(1, behind_wall);
    match.fire(0, behind_wall);
    match.run(afterglow_ticks);
    CHECK(match.world.soldiers[1].wounds == 0);
    CHECK((match.sees(1, 1) && !match.sees(0, 1) && !match.sees(public_viewpoint, 1)));
    match.put(2, behind_wall + Point{40, 0});
    match.run(1);
    CHECK((match.sees(0, 1) && match.sees(public_viewpoint, 1) && !match.sees(1, 0)));
}

TEST_CASE("an exact view is the same whatever the others do, short of moving a flag") {
    Skirmish quiet{3}, busy{3};
    busy.put(1, east);
    busy.fire(1, west);
    StateWriter views[2];
    for (Skirmish* match : {&quiet, &busy}) {
        match->put(0, west);
        match->run(30);
        Game::save_view(match->world, match->level, 0, views[match == &busy ? 1 : 0]);
    }
    CHECK(busy.world.soldiers[0].wounds > 0);
    CHECK(std::ranges::equal(views[0].bytes(), views[1].bytes()));
}

TEST_CASE("a flag counts once one's own is home, and the last capture ends the round") {
    Skirmish match{3};
    match.world.settings.captures = 1;
    match.put(0, match.level.home(1));
    match.put(1, match.level.home(0));
    match.run(1);
    match.put(0, match.level.home(0));
    match.put(1, east);
    match.run(afterglow_ticks + 1);
    CHECK(match.world.round.captures[0] == 0);
    CHECK(match.sees(1, 0));

    match.inputs[1].presence = Presence::leaving;
    match.run(1);
    match.inputs.erase(match.inputs.begin() + 1);
    CHECK(match.world.round.flags[0].at == east);
    SECTION("returned by a touch") {
        match.put(2, east);
        match.run(2);
    }
    SECTION("or by itself") {
        match.run(15 * ticks_per_second);
    }
    CHECK(match.said() == "P0 captured the Blue flag");
    CHECK(match.events.verdict == "Red wins 1 to 0.");
    CHECK(match.events.results.at(0) == PlayerResult{0, 5, true});
    match.run(8 * ticks_per_second);
    CHECK((match.world.round.results == 0 && match.world.round.captures[0] == 0));
    CHECK(contains(match.level.bases[0], match.body(0).at));
}

TEST_CASE("when time is up with the score level, the round is a draw") {
    Skirmish match{2};
    match.world.settings.minutes = 1;
    match.run(60 * ticks_per_second - 1);
    CHECK(!match.events.round_over);
    match.run(1);
    CHECK(match.events.verdict == "A draw, 0 to 0.");
}

TEST_CASE("the shop sells what its buttons offer, in the base alone") {
    using Texts = std::vector<std::string>;
    Skirmish match{1};
    CHECK(match.buttons(0) == Texts{"class Trooper", "class Scout", "class Sniper", "switch",
                                    "buy Boots", "buy Armour"});
    for (const char* text : {"buy Ammo", "buy Armour", "buy Boots", "class Scout", "class Tank"}) {
        match.command(0, text);
    }
    CHECK(match.events.remarks.size() == 3);
    CHECK(match.events.remarks.back().to.player == 0);
    CHECK((match.body(0).coins == 0 && match.body(0).health() == 125));
    match.put(0, west);
    match.command(0, "class Sniper");
    CHECK(match.said() == "Go to your base for that.");
    CHECK(match.buttons(0).empty());
    CHECK(match.buttons(no_slot).empty());
}

TEST_CASE("a person may change teams where a bot can make up for it") {
    Skirmish match{2};
    match.command(0, "switch");
    CHECK(match.said() == "That team is full.");
    for (Slot slot = 2; slot < 4; ++slot) {
        Game::join(match.world, match.level, slot, {.name = "Bot", .bot = true});
        match.inputs.push_back({slot});
    }
    match.command(0, "switch");
    CHECK(Game::team(match.world, match.level, 0).name == "Blue");
    match.command(0, "switch");
    CHECK(match.said() == "You have changed teams in this round already.");
    knock_down(match.world, 3);
    match.run(4 * ticks_per_second);
    CHECK(headcount(match.world, 0) == 2);
}

TEST_CASE("a world that would break the step is not valid") {
    Skirmish match{2};
    REQUIRE(Game::valid(match.world, match.level));
    SECTION("side") {
        match.body(1).side = 2;
    }
    SECTION("class") {
        match.body(1).kind = 3;
    }
    SECTION("trail") {
        match.world.soldiers[1].trail.push({NAN, 0});
    }
    SECTION("settings") {
        match.world.settings.bots = -1;
    }
    CHECK(!Game::valid(match.world, match.level));
}

TEST_CASE("bots that see only what their team sees fight, shop and win a round by captures") {
    const auto count = GENERATE(as<Slot>{}, 4, 10, 16);
    CAPTURE(count);
    Skirmish match{count, true};
    std::vector<Bot> bots;
    bots.reserve(count);
    for (Slot slot = 0; slot < count; ++slot) bots.push_back({Random{(slot + 1U) * 0x9E3779B1U}});
    bool bought = false;
    while (!match.events.round_over) {
        for (Side side = 0; side < 2; ++side) {
            Scene scene;
            Game::pose(match.world, match.level, scene);
            std::erase_if(scene.entities, [&](const Entity& entity) {
                return !Game::visible(match.world, match.level, side, entity);
            });
            for (Slot slot = side; slot < count; slot += 2) {
                Bot& bot = bots[slot];
                match.inputs[slot].input = bot.held = Game::play(bot, match.level, scene, slot);
                if (!bot.command.empty()) match.command(slot, std::exchange(bot.command, {}));
                bought = bought || match.body(slot).gear != 0;
            }
        }
        match.run(4);
    }
    int kills = 0;
    for (const Soldier& soldier : match.world.soldiers) kills += soldier.kills;
    CAPTURE(match.events.verdict, match.world.round.ticks / 60, kills);
    CHECK(std::ranges::max(match.world.round.captures) == 3);
    CHECK(kills > count);
    CHECK(bought);
}

TEST_CASE("a full room passes the determinism check") {
    const auto fault = check_determinism(only_ctf(), test::levels_dir() / "outpost.toml",
                                         {.ticks = 900, .players = seat_count});
    CHECK((fault ? fault->message : "no fault") == "no fault");
}

}  // namespace tickline::ctf
