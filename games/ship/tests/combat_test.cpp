#include <cmath>

#include "games/ship/tests/flight.hpp"

namespace tickline::ship {
namespace {

// The ticks, counted from now, on which enemies fire.
std::vector<int> volleys(Flight& flight, int ticks) {
    std::vector<int> found;
    for (int tick = 0; tick < ticks; ++tick) {
        flight.run(1);
        if (flight.cues(Sound::enemy_shot) > 0) found.push_back(tick);
    }
    return found;
}

TEST_CASE("weavers and spreaders fly left on a sine") {
    Flight flight;
    flight.put(weaver, {2000, 700});
    flight.put(spreader, {2000, 700});
    flight.run(90);
    double drop = 0;
    for (int age = 0; age < 90; ++age) drop += 50 * std::sin(2 * age / 60.0) / 60;
    CHECK(flight.enemy(0).position.x == about(1850));
    CHECK(flight.enemy(1).position.x == about(1925));
    CHECK(flight.enemy(0).position.y == about(700 + drop));
    CHECK(flight.enemy(1).position.y == about(700 + drop));
}

TEST_CASE("a weaver fires one shot at 400, 45 ticks into each attack") {
    Flight flight;
    flight.put(weaver, {2000, 700});
    CHECK(volleys(flight, 165).empty());
    const Point from = flight.enemy().position;
    CHECK(volleys(flight, 60) == std::vector{0});
    REQUIRE(flight.world.field.shots.size() == 1);
    CHECK(flight.world.field.shots.begin()->position.x == about(from.x - 9 - 400));
    CHECK(flight.world.field.shots.begin()->position.y == about(from.y - 45));
    CHECK(volleys(flight, 200) == std::vector{60, 180});
}

TEST_CASE("a spreader fires two fans of three in each attack") {
    Flight flight;
    flight.put(spreader, {2000, 700});
    CHECK(volleys(flight, 246).empty());
    const Point from = flight.enemy().position;
    CHECK(volleys(flight, 30) == std::vector{0, 24});
    REQUIRE(flight.world.field.shots.size() == 6);
    const EnemyShot* shot = flight.world.field.shots.begin();
    for (const Point flown : {Point{-100, 0}, {-86.6F, -50}, {-86.6F, 50}}) {
        CHECK(shot->position.x == about(from.x - 24 + flown.x));
        CHECK(shot->position.y == about(from.y + 24 + flown.y));
        ++shot;
    }
    CHECK(volleys(flight, 240) == std::vector{210, 234});
}

TEST_CASE("a chaser keeps to the ship that was nearest until it is gone") {
    Flight flight{3};
    flight.ship(0).position = {0, 0};
    flight.ship(1).position = {700, 900};
    flight.ship(2).position = {700, 100};  // As near as slot 1, which wins the tie.
    flight.put(chaser, {1000, 500});
    flight.run(30);
    CHECK(flight.enemy().position.x == about(940));
    CHECK(flight.enemy().position.y == about(580));

    flight.ship(2).position = {940, 300};
    flight.run(1);
    CHECK(flight.enemy().target == 1);
    flight.player(1).presence = Presence::leaving;
    flight.run(1);
    CHECK(flight.enemy().target == 2);
}

TEST_CASE("a chaser with nobody to chase flies left, and is removed past -100") {
    Flight flight;
    flight.ship().health = 0;
    flight.put(chaser, {1, 500});
    flight.run(30);
    CHECK(flight.enemy().position.x == about(-99));
    CHECK(flight.enemy().position.y == 500);
    flight.run(1);
    CHECK(flight.enemies() == 0);
}

TEST_CASE("boxes that merely touch do not collide") {
    struct Row {
        EnemyKind kind;
        bool charged;
        Point reach;  // Half of both boxes.
    };
    const float inside = GENERATE(0.0F, 0.25F);
    for (const Row& row : {Row{weaver, false, {48, 66}},
                           {spreader, true, {91.5, 81}},
                           {chaser, false, {58.5, 40.5}}}) {
        for (const Point apart : {Point{row.reach.x - inside, 0}, {0, row.reach.y - inside}}) {
            Flight flight;
            flight.put(row.kind, {1000 + apart.x, 500 + apart.y});
            flight.put_shot(0, {1000, 500}, row.charged);
            flight.collide();
            CHECK(flight.ship().shots.empty() == (inside > 0));
        }
    }
    for (const Point apart : {Point{68 - inside, 0}, {0, 28 - inside}}) {
        Flight flight;
        flight.ship().velocity = {340, 0};  // The tilt does not turn the box.
        flight.put_enemy_shot({150 + apart.x, 300 + apart.y});
        flight.collide();
        CHECK(flight.ship().health == (inside > 0 ? 90 : 100));
    }
}

TEST_CASE("each enemy takes its number of hits, and the last one scores") {
    struct Row {
        EnemyKind kind;
        bool charged;
        int hits;
        int score;
    };
    for (const Row& row : {Row{weaver, false, 3, 100},
                           {weaver, true, 1, 100},
                           {spreader, false, 9, 166},
                           {spreader, true, 3, 166},
                           {chaser, false, 1, 50}}) {
        Flight flight{2};
        flight.put(row.kind, {1000, 500});
        for (int hit = 1; hit <= row.hits; ++hit) {
            REQUIRE(flight.enemies() == 1);
            flight.put_shot(hit == row.hits ? 1 : 0, {1000, 500}, row.charged);
            flight.collide();
        }
        CHECK(flight.enemies() == 0);
        CHECK(flight.ship(0).score == 0);
        CHECK(flight.ship(1).score == row.score);
    }
}

TEST_CASE("a shot hits only the lowest id, and only the other side") {
    Flight flight{2};
    flight.ship(0).position = flight.ship(1).position = {1000, 500};
    flight.put(spreader, {1020, 500});
    flight.put(weaver, {1000, 500});
    flight.put_shot(1, {1000, 500}, true);
    flight.put_enemy_shot({1000, 500});
    flight.collide();
    CHECK(flight.enemy(0).health == 60);
    CHECK(flight.enemy(1).health == 30);
    CHECK(flight.ship(0).health == 90);
    CHECK(flight.ship(1).health == 100);  // Touching these two kinds does no harm.
    CHECK((flight.ship(1).shots.empty() && flight.world.field.shots.empty()));
}

TEST_CASE("a chaser that touches a ship blows up once, and reaches exactly 200 px") {
    Flight flight{3};
    flight.ship(0).position = {1000, 500};
    flight.ship(1).position = {1120, 660};
    flight.ship(2).position = {1000, 700.25};
    flight.put(chaser, {1000, 500});
    flight.put(spreader, {800, 500});
    flight.collide();
    flight.collide();
    CHECK(flight.ship(0).health == 80);
    CHECK(flight.ship(1).health == 80);
    CHECK(flight.ship(2).health == 100);
    CHECK(flight.enemy().health == 70);
    CHECK(flight.ship(0).score == 0);
}

TEST_CASE("blasts set each other off in one tick, and their kills score nothing") {
    Flight flight;
    flight.put(chaser, {1300, 500});
    flight.put(chaser, {1150, 500});
    flight.put(chaser, {1000, 500});
    flight.put(weaver, {1300, 600});  // In reach of two.
    flight.put_shot(0, {1000, 500});
    flight.collide();
    CHECK(flight.cues(Sound::blast) == 3);
    CHECK(flight.enemies() == 0);
    CHECK(flight.ship().score == 50);
}

TEST_CASE("a hurt ship blinks every 100 ms") {
    Flight flight;
    flight.put_enemy_shot(flight.ship().position);
    std::string hidden;
    for (flight.run(1); flight.hull().has(Entity::hurt); flight.run(1)) {
        hidden += flight.hull().has(Entity::blink) ? '#' : '.';
    }
    CHECK(hidden == ".######......######.....");
}

}  // namespace
}  // namespace tickline::ship
