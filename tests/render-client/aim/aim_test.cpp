// Shots through the window's own picture and input code, at a real server on simulated time.

#include <deque>

#include "render-client/ui.hpp"
#include "sim/import/load_file.hpp"
#include "tests/render-client/events.hpp"
#include "tests/render-client/fixtures.hpp"
#include "tests/simulation/common.hpp"

namespace tickline::render {
namespace {

using namespace std::chrono_literals;
using simulation::Actor;

// An empty field, with the bases in range of each other and room for the camera to move.
std::string open_field() {
    const test::TempDir folder;
    test::write_file(folder / "field.tmx", R"(<map orientation="orthogonal" width="60" height="60"
        tilewidth="16" tileheight="16"><objectgroup name="places">
        <object id="1" name="red base" x="400" y="460" width="20" height="20"/>
        <object id="2" name="blue base" x="520" y="460" width="20" height="20"/>
        <object id="3" name="red flag" x="40" y="40" width="16" height="16"/>
        <object id="4" name="blue flag" x="900" y="900" width="16" height="16"/>
        </objectgroup></map>)");
    test::write_file(folder / "field.toml",
                     "format_version = 1\ngame = 'ctf'\nname = 'Field'\nmap = 'field.tmx'\n");
    const LoadedLevel loaded = load_level_file(simulation::games(), folder / "field.toml");
    REQUIRE(loaded.level);
    return std::string{loaded.level->text()};
}

// Where the picture has the figure of that colour.
std::optional<sf::Vector2i> figure_in(const Picture& picture, const Sprite& sprite, Colour colour) {
    const Sheet* tinted = sprite.mask() != nullptr ? sprite.mask() : &sprite.sheet();
    for (const Quad& quad : quads_from(picture, tinted)) {
        const sf::FloatRect& box = quad.target;
        if (quad.colour != colour) continue;
        return sf::Vector2i{sf::Vector2f{box.left + (box.width / 2), box.top + (box.height / 2)}};
    }
    return std::nullopt;
}

// Both strafe. The shooter clicks where the target was in the picture `late_frames` before.
int hits_of(int shots, Duration round_trip, std::size_t late_frames) {
    simulation::Match match{{.level = "field", .level_text = open_field()}};
    const simulation::ActorOptions options{
        .client = {.server = {}, .settings = "bots=0, minutes=60"},
        .play = simulation::Play::by_hand,
        .link = {.latency = round_trip, .jitter = round_trip / 10}};
    Actor& shooter = match.join(options);
    Actor& target = match.join(options);
    match.run_for(2s);
    const ClientRoom& session = *shooter.client().session();
    REQUIRE(session.predicting);

    int hits = 0;
    int frames = 0;
    target.on_frame = [&](const Frame& frame) {
        target.client().hold(simulation::holding(target, ++frames / 43 % 2 == 0 ? "up" : "down"));
        for (const Cue& cue : frame.cues) {
            const std::string& sound = session.stage.sounds.at(cue.sound).name;
            hits += sound == "ctf/hit" || sound == "ctf/fall" ? 1 : 0;
        }
    };

    Screen screen{stock_manifest(), false};
    screen.begin(session);
    Ui ui{{}};
    ui.follow({.joined = true, .slot = session.slot, .input = session.input}, {});
    const auto send = [&](const sf::Event& event) {
        ui.handle(event, screen.targets());
        shooter.client().hold(ui.input(screen.viewport()));
    };
    std::deque<std::optional<sf::Vector2i>> seen(late_frames + 1);
    int fired = 0;
    int waited = 0;
    int drawn = 0;
    shooter.on_frame = [&](const Frame& frame) {
        const bool upward = ++drawn / 31 % 2 == 0;
        const RosterEntry& enemy = shooter.client().roster().at(1);
        const Entity* body = frame.scene.entity(frame.scene.player(enemy.slot)->entity);
        screen.update(frame, shooter.client().roster(), 0s);
        seen.pop_front();
        seen.emplace_back();
        // Not while it is shielded. Sprite 0 is the standing trooper.
        if (++waited + static_cast<int>(late_frames) >= 37 && body && !body->has(Entity::hurt)) {
            seen.back() =
                figure_in(screen.compose({960, 540}, {}), screen.art()[0], enemy.team.colour);
        }
        send(key(sf::Keyboard::W, upward));
        send(key(sf::Keyboard::S, !upward));
        if (fired == shots || !seen.front() || !seen.back()) return;
        send(click(*seen.front()));
        send(click(*seen.front(), false));
        ++fired;
        waited = 0;
    };
    REQUIRE(match.run_until([&] { return fired == shots && waited > 60; }, shots * 3s));
    return hits;
}

}  // namespace

TEST_CASE("a click on a strafing target in the picture is a hit") {
    const int round_trip_ms = GENERATE(0, 100, 200);
    // A click may wait in the window's queue while the next picture comes up.
    const std::size_t late_frames = GENERATE(0U, 1U);
    CAPTURE(round_trip_ms, late_frames);
    CHECK(hits_of(30, round_trip_ms * 1ms, late_frames) == 30);
}

TEST_CASE("a click on where it was 200 ms before mostly misses") {
    CHECK(hits_of(20, 100ms, 12) < 14);
}

TEST_CASE("the share of hits in a long run", "[.][measure]") {
    for (const int round_trip_ms : {0, 100, 200}) {
        for (const std::size_t late_frames : {0U, 1U}) {
            const int hits = hits_of(200, round_trip_ms * 1ms, late_frames);
            WARN(round_trip_ms << " ms, " << late_frames << " frames late: " << hits << " of 200");
            CHECK(hits >= 198);
        }
    }
}

}  // namespace tickline::render
