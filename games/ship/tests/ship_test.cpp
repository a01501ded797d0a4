#include "games/ship/tests/flight.hpp"

namespace tickline::ship {
namespace {

Flight flying_at(Point velocity, PoseSettings pose = {}) {
    Flight flight{1, {.pose = pose}};
    flight.ship().velocity = velocity;
    return flight;
}

TEST_CASE("the frame follows vy, and both thresholds count as moderate") {
    const std::vector<std::vector<float>> by_frame{{200.01F, 340},
                                                   {75, 75.01F, 199.99F, 200},
                                                   {-74.99F, 0, 74.99F},
                                                   {-200, -199.99F, -75.01F, -75},
                                                   {-340, -200.01F}};
    for (std::size_t frame = 0; frame < by_frame.size(); ++frame) {
        for (const float vy : by_frame[frame]) {
            CAPTURE(vy);
            CHECK(flying_at({300, vy}).hull().frame == frame);
        }
    }
}

TEST_CASE("other thresholds are as strict") {
    const auto frame = [](float vy) {
        return int{flying_at({0, vy}, {.vy_moderate = 10, .vy_steep = 10}).hull().frame};
    };
    CHECK(std::array{frame(10.01F), frame(10), frame(9.99F), frame(-10), frame(-10.01F)} ==
          std::array{0, 1, 2, 3, 4});
}

TEST_CASE("the tilt follows vx without a limit, and replaces the child's rotation") {
    for (const auto& [vx, tilt] :
         {Point{-340, -5}, {0, 0}, {68, 1}, {170, 2.5}, {340, 5}, {680, 10}}) {
        const Flight flight = flying_at({vx, 123});
        CHECK(flight.hull().rotation == about(tilt));
        CHECK(flight.effect().rotation == flight.hull().rotation);
    }
}

TEST_CASE("pitch adds to the tilt, for the child too") {
    CHECK(flying_at({0, 340}, {.pitch_deg = 3}).hull().rotation == about(3));
    CHECK(flying_at({340, -170}, {.pitch_deg = 3}).effect().rotation == about(3.5));
}

TEST_CASE("the charge effect is drawn behind the ship, at its turned offset") {
    Flight flight = flying_at({340, 0});
    flight.ship().position = {500, 300};
    const Placement drawn = place(flight.effect(), flight.scene());
    CHECK(drawn.position.x == about(599.62));
    CHECK(drawn.position.y == about(308.72));
    CHECK(drawn.rotation == 5);
    CHECK(drawn.scale == 4);
    CHECK(flight.effect().layer < flight.hull().layer);
}

TEST_CASE("a children list syncs its own entries and nothing else") {
    Children children;
    for (const EntityId id : {11, 12, 13}) children.add({.id = id, .rotation = 90});
    children.remove(12);
    Scene scene{.entities = {{.id = 1, .rotation = 45}}};
    pose_with_children(scene, {.id = 10, .rotation = 3}, children);
    CHECK(scene.entities == std::vector<Entity>{{.id = 1, .rotation = 45},
                                                {.id = 10, .rotation = 3},
                                                {.id = 11, .parent = 10, .rotation = 3},
                                                {.id = 13, .parent = 10, .rotation = 3}});
}

TEST_CASE("velocity gains a ninth of its gap, after the position has advanced") {
    struct Row {
        float from;
        Input held;
        int ticks;
        double velocity;
        double distance;
    };
    for (const Row& row : {Row{0, holding(right), 1, 37.78, 0},
                           {0, holding(right), 2, 71.36, 0.63},
                           {0, holding(right), 3, 101.21, 1.82},
                           {0, holding(right), 8, 207.49, 14.21},
                           {0, holding(right, down), 60, 339.71, 289.04},
                           {340, holding(left), 1, 302.22, 5.67},
                           {340, holding(left), 9, 0, 28.33},
                           {340, holding(left), 11, -71.36, 27.70},
                           {340, holding(), 50, 0.94, 50.86},
                           {340, holding(left, right), 50, 0.94, 50.86}}) {
        CAPTURE(row.from, row.ticks);
        Flight flight = flying_at({row.from, 0});
        flight.run(row.ticks, row.held);
        CHECK(flight.ship().velocity.x == about(row.velocity));
        CHECK(flight.ship().position.x - 150 == about(row.distance));
    }
}

TEST_CASE("a coasting ship comes to a true rest after 51 pixels") {
    Flight flight = flying_at({340, 0});
    flight.run(88);  // 340 * (8/9)^88 is 0.0107.
    CHECK(flight.ship().velocity.x > 0);
    flight.run(1);
    CHECK(flight.ship().velocity.x == 0);
    CHECK(flight.ship().position.x == about(201));
}

TEST_CASE("a dive shows frame 1 from its third tick and frame 0 from its eighth") {
    Flight flight;
    for (const int frame : {2, 2, 1, 1, 1, 1, 1, 0}) {
        flight.run(1, holding(down));
        CHECK(flight.hull().frame == frame);
    }
}

TEST_CASE("a ship stops at the edges and still tilts there") {
    Flight flight{1, {.speed_max = 2000}};
    flight.run(120, holding(right, down));
    CHECK(flight.ship().position == Point{1920, 1080});
    CHECK(flight.hull().rotation == about(5));
    flight.run(120, holding(left, up));
    CHECK(flight.ship().position == Point{0, 0});
}

TEST_CASE("four ships start in a row, and the rest apart on the left edge") {
    Flight flight{max_players};
    CHECK(flight.ship(0).position == Point{150, 300});
    CHECK(flight.ship(3).position == Point{300, 300});
    std::vector<float> heights;
    for (const Ship& ship : std::span(flight.world.ships).subspan(4)) {
        REQUIRE((ship.position.x == 100 && ship.position.y >= 60 && ship.position.y <= 1020));
        heights.push_back(ship.position.y);
    }
    std::ranges::sort(heights);
    CHECK(std::ranges::adjacent_find(heights) == heights.end());
}

TEST_CASE("shots can be 18 ticks apart, and an earlier press is not kept") {
    const int gap = GENERATE(17, 18);
    Flight flight;
    flight.run(1, holding(Button::fire));
    CHECK(flight.cues(Sound::shot) == 1);
    flight.run(gap - 1);
    flight.run(100, holding(Button::fire));
    CHECK(flight.ship().shots.size() == (gap == 18 ? 2U : 1U));
}

TEST_CASE("a release on tick 31 fires a charged shot, and one on tick 30 does not") {
    const int release_tick = GENERATE(30, 31);
    Flight flight;
    flight.run(release_tick, holding(Button::fire));
    CHECK(flight.effect().has(Entity::shown) == (release_tick == 31));
    flight.run(1);
    CHECK(flight.cues(Sound::charged_shot) == release_tick - 30);
    CHECK(flight.ship().charge.ticks() == 0);
    CHECK(!flight.effect().has(Entity::shown));
    flight.run(1, holding(Button::fire));
    CHECK(flight.cues(Sound::shot) == 1);  // The charged shot has started no cooldown.
}

TEST_CASE("a press during the cooldown still charges") {
    Flight flight;
    flight.run(1, holding(Button::fire));
    flight.run(1);
    flight.run(31, holding(Button::fire));
    CHECK(flight.cues(Sound::charge_ready) == 1);
    CHECK(flight.ship().shots.size() == 1);
}

TEST_CASE("the charge effect loops through 8 frames of 6 ticks, from 0 each time") {
    Flight flight;
    for (int time = 0; time < 2; ++time) {
        flight.run(30, holding(Button::fire));
        for (int tick = 0; tick < 70; ++tick) {
            flight.run(1, holding(Button::fire));
            REQUIRE(flight.effect().frame == tick / 6 % 8);
        }
        flight.run(1);
    }
}

TEST_CASE("a shot starts at the centre, ignores the ship's speed and ends 100 px outside") {
    Flight flight = flying_at({0, 300});
    flight.run(1, holding(Button::fire));
    const Shots& shots = flight.ship().shots;
    CHECK(shots.begin()->position == Point{150, 305});
    flight.run(280);
    REQUIRE(shots.size() == 1);
    CHECK(shots.begin()->position.x == Approx(2016.67).margin(0.05));
    CHECK(shots.begin()->position.y == 305);
    flight.run(1);
    CHECK(shots.empty());

    flight.put_shot(0, {0, 0}, true);
    flight.run(60);
    CHECK(shots.begin()->position.x == about(300));
}

}  // namespace
}  // namespace tickline::ship
