#include <algorithm>

#include "render-client/speaker.hpp"
#include "render-client/standings.hpp"
#include "tests/render-client/fixtures.hpp"

namespace tickline::render {

using namespace std::chrono_literals;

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
    const auto rows = standings(scene, {{1, "Ada"}, {2, "Bo", false}}, 2, 3);
    REQUIRE(rows.size() == 3);
    CHECK(rows[0].name == "Ada");
    CHECK(rows[1].name == "Player 4");
    CHECK(rows[2].rank == 4);
    CHECK_FALSE(rows[2].connected);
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
    CHECK(quads.size() > 500);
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

TEST_CASE("of two names in one place only the player's own is written") {
    const auto quads_with = [](float other_x, const char* other_name) {
        Screen screen{stock_manifest(), false};
        screen.begin({.stage = {.sprites = {{"shape/disc"}}}});
        screen.update({.scene = {.entities = {{.id = 0, .position = {other_x, 150}},
                                              {.id = 1, .position = {100, 150}}},
                                 .players = {{.slot = 0, .entity = 0}, {.slot = 1, .entity = 1}}},
                       .view = {.slot = 1}},
                      {{0, other_name}, {1, "Ada"}}, 0s);
        return screen.compose({800, 600}, {}).quads().size();
    };
    CHECK(quads_with(300, "Bo") - quads_with(105, "Bo") == 2);
    CHECK(quads_with(300, "Robin") - quads_with(105, "Robin") == 5);
}

TEST_CASE("the countdown stays clear of the leaders") {
    Screen screen{stock_manifest(), false};
    screen.begin({.slot = 0});
    screen.update({.scene = {.phase = Phase::countdown, .seconds_left = 10},
                   .view = {.status = PlayerStatus::finished}},
                  {}, 0s);
    float last_letter = 0;
    for (const Quad& quad : screen.compose({400, 300}, {}).quads()) {
        if (quad.colour == accent_colour) last_letter = std::max(last_letter, quad.target.left);
    }
    CHECK(last_letter > 200);
    CHECK(last_letter < 280);  // The list begins at 291.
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
