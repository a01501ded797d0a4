#include <algorithm>

#include "render-client/speaker.hpp"
#include "render-client/status.hpp"
#include "tests/render-client/fixtures.hpp"

namespace tickline::render {

using namespace std::chrono_literals;

namespace {

// A line for each row.
std::string text_of(const Status& status, const Cells& game = {}) {
    FileCache<Sheet> sheets;
    const Font font{Sprite{stock_manifest().sprites.at("ui/font"), sheets}};
    std::string text;
    for (const Cell& cell : with_status(game, status, font, {400, 300})) {
        text += (cell.beside ? "|" : "\n") + cell.text;
    }
    return text;
}

}  // namespace

TEST_CASE("the camera looks ahead unless motion is reduced") {
    const bool reduced = GENERATE(false, true);
    Screen screen{stock_manifest(), reduced};
    screen.begin({});
    screen.update({.view = {.camera = {50, 0}, .steady_camera = {20, 0}}}, {}, 0s);
    screen.compose({800, 600}, {});
    CHECK(screen.viewport().camera.x == (reduced ? 20 : 50));
}

TEST_CASE("the HUD shows a full icon for each unit and an empty one for the rest") {
    Screen screen{stock_manifest(), false};
    screen.begin({.stage = {.sprites = {{"platformer/hud_heart"}},
                            .hud = {{.name = "hearts", .style = HudStyle::icons, .max = 3}}}});
    screen.update({.view = {.hud = {2}}}, {}, 0s);
    std::vector<int> columns;
    for (const Quad& quad : quads_from(screen.compose({800, 600}, {}), &screen.art()[0].sheet())) {
        columns.push_back(quad.source.left);
    }
    CHECK(columns == std::vector{0, 0, 12});
}

TEST_CASE("the last scene outlasts a resume, but not its level") {
    Screen screen{stock_manifest(), false};
    ClientRoom session{.stage = {.title = "one", .sprites = {{"shape/disc"}}}};
    screen.begin(session);
    screen.update({.scene = {.entities = {{}}}}, {}, 0s);
    const auto discs = [&] {
        return quads_from(screen.compose({800, 600}, {}), &screen.art()[0].sheet()).size();
    };
    screen.begin(session);
    CHECK(discs() == 1);
    session.stage.title = "two";
    screen.begin(session);
    CHECK(discs() == 0);
}

TEST_CASE("the standings list the best, and always oneself") {
    const Scene scene{.players = {{.slot = 0, .score = 5},
                                  {.slot = 1, .score = 30},
                                  {.slot = 2, .score = -250},
                                  {.slot = 3, .score = 30}}};
    const auto rows = best_of(standings(scene, {{1, "Ada"}, {2, "Bo", false}}), 3, 2);
    REQUIRE(rows.size() == 3);
    CHECK(rows[0].player.name == "Ada");
    CHECK(rows[1].player.name == "Player 4");
    CHECK(rows[2].rank == 4);
    CHECK_FALSE(rows[2].player.connected);
}

TEST_CASE("the results of a full room stay inside the window") {
    const auto window = GENERATE(sf::Vector2u{400, 300}, sf::Vector2u{1200, 900});
    Frame frame{.scene = {.phase = Phase::results}};
    std::vector<RosterEntry> roster;
    for (Slot slot = 0; slot < max_players; ++slot) {
        frame.scene.players.push_back({.slot = slot, .score = 2'000'000'000});
        roster.push_back({slot, std::string(64, 'W')});
    }
    Screen screen{stock_manifest(), false};
    screen.begin({});
    screen.update(frame, roster, 0s);
    const std::vector<Quad>& quads = screen.compose(window, {}).quads();
    const sf::Vector2f size{window};
    CHECK(quads.size() > 400);
    CHECK(std::ranges::all_of(quads, [&](const Quad& quad) {
        const sf::FloatRect& box = quad.target;
        return box.left >= 0 && box.top >= 0 && box.left + box.width <= size.x &&
               box.top + box.height <= size.y;
    }));
}

TEST_CASE("a name at the edge of the view is not cut off") {
    const float x = GENERATE(1.0F, 399.0F);
    Screen screen{stock_manifest(), false};
    screen.begin({.stage = {.sprites = {{"shape/disc"}}}});
    screen.update({.scene = {.entities = {{.position = {x, 150}}}, .players = {{.entity = 0}}},
                   .view = {.slot = no_slot}},
                  {{0, "Wilhelmina"}}, 0s);
    for (const Quad& quad : screen.compose({800, 600}, {}).quads()) {
        if (quad.sheet == &screen.art()[0].sheet() || quad.target.width == 0) continue;
        // A letter of up to ten pixels stands at the left of a wider cell.
        CHECK(quad.target.left >= 0);
        CHECK(quad.target.left <= 790);
    }
}

TEST_CASE("names in one place are stacked or left out, and never written over each other") {
    Frame frame{.view = {.slot = no_slot}};
    std::vector<RosterEntry> roster;
    for (Slot slot = 0; slot < 6; ++slot) {
        const auto offset = static_cast<float>(slot);
        frame.scene.entities.push_back({.id = slot, .position = {100 + offset, 150 + offset}});
        frame.scene.players.push_back({.slot = slot, .entity = slot});
        roster.push_back({.slot = slot, .name = "W", .team = {"Red", 0xFE0000FF}});
    }
    Screen screen{stock_manifest(), false};
    screen.begin({.stage = {.sprites = {{"shape/disc"}}}});
    screen.update(frame, roster, 0s);
    std::vector<float> tops;
    for (const Quad& quad : screen.compose({400, 300}, {}).quads()) {
        if (quad.colour == 0xFE0000FF) tops.push_back(quad.target.top);
    }
    REQUIRE(tops.size() == 2);
    CHECK(tops[0] - tops[1] == line_height);
}

TEST_CASE("a bar in the world follows its entity, and goes with it") {
    const std::vector<Widget> widgets{{.kind = Widget::Kind::bar,
                                       .place = Widget::Place::world,
                                       .colour = 0xFE0000FF,
                                       .fill = 0.5F,
                                       .at = {0, -20},
                                       .entity = 3}};
    const auto bars_with = [&](EntityId id) {
        Screen screen{stock_manifest(), false};
        screen.begin({.stage = {.sprites = {{"shape/disc"}}}});
        screen.update({.scene = {.entities = {{.id = id, .position = {150, 100}}}},
                       .view = {.camera = {50, 0}}},
                      {}, 0s);
        std::vector<sf::FloatRect> bars;
        for (const Quad& quad : screen.compose({400, 300}, {.widgets = widgets}).quads()) {
            if (quad.colour == 0xFE0000FF) bars.push_back(quad.target);
        }
        return bars;
    };
    CHECK((bars_with(3) == std::vector<sf::FloatRect>{{89, 79, 11, 2}}));
    CHECK(bars_with(4).empty());
}

TEST_CASE("results follow the game's order, and say why it is so") {
    const ClientRoom session{.slot = 0};
    const Frame frame{.scene = {.phase = Phase::results, .seconds_left = 4}};
    RoundResults results{
        .rows = {{{.slot = 1, .name = "Bo", .bot = true, .team = {"Red"}}, 5, true},
                 {{.slot = 0, .name = "Ada"}, 90}}};
    CHECK(text_of({session, frame, {}, &results}) ==
          "\nResults\nThose who finished come first, then the highest score."
          "\n1|Bo|Red, bot, finished|5\n2|Ada||90\nNext round in 4");
    results.rows[0].finished = false;
    CHECK_THAT(text_of({session, frame, {}, &results}), !ContainsSubstring("score"));
    results.verdict = "Red wins 3 to 1.";
    CHECK_THAT(text_of({session, frame, {}, &results}), ContainsSubstring(results.verdict));
}

TEST_CASE("in play the scores are one short line, and the countdown one number") {
    const ClientRoom session{.slot = 0};
    const Frame frame{.scene = {.players = {{.slot = 0}, {.slot = 1, .score = 3}}},
                      .starts_in = 2.2};
    CHECK(text_of({session, frame, {}}) == "\n3\n2nd of 2");
}

TEST_CASE("a player who is out is told what comes next") {
    ClientRoom session{.slot = 0};
    const Frame frame{.view = {.status = PlayerStatus::out}};
    CHECK_THAT(text_of({session, frame, {}}), ContainsSubstring("next round"));
    session.stage.help = "Win.\nOut: you start again in a moment.";
    CHECK(text_of({session, frame, {}}) == "\nYou are out\nYou start again in a moment.");
    CHECK(text_of({session, frame, {}}, {{.text = "Back in 3"}}) == "\nBack in 3");
}

TEST_CASE("the net graph turns counts into rates and keeps a bounded history") {
    NetGraph graph;
    for (std::uint64_t step = 0; step < 500; ++step) {
        graph.record({.round_trip = 80ms, .loss = 0.25F, .bytes_received = step * 1000},
                     Time{} + step * 125ms);
    }
    CHECK(graph.samples().size() == NetGraph::max_samples);
    CHECK(graph.samples().back().kilobytes_in == Approx(8));
    CHECK(graph.samples().back().round_trip_ms == Approx(80));
    CHECK(graph.samples().back().loss_percent == Approx(25));
}

TEST_CASE("other players sound softer, and not at all from far away") {
    const Scene scene{
        .entities = {{.id = 1, .position = {200, 150}}, {.id = 2, .position = {900, 0}}},
        .players = {{.slot = 1, .entity = 1}, {.slot = 2, .entity = 2}}};
    const auto volume = [&](Slot player) { return cue_volume({.player = player}, scene, {}, {}); };
    CHECK(volume(0) == 1);
    CHECK(volume(1) == Approx(0.35));
    CHECK(volume(2) == 0);
}

}  // namespace tickline::render
