#include <map>
#include <set>

#include "games/ship/tests/flight.hpp"

namespace tickline::ship {
namespace {

void shoot_down(Flight& flight, Slot slot) {
    flight.ship(slot).health = 10;
    flight.ship(slot).position = {900, 900};
    flight.put_enemy_shot({900, 900});
    flight.run(1);
}

TEST_CASE("an enemy comes every 120 ticks, by the seed") {
    // Seed 1 draws 270369, 67634689, 2647435461 and 307599695. Of 2^32, they are 0 of 95, 12 of
    // 780, 58 of 95 and 55 of 780.
    Flight flight;
    flight.waves = true;
    flight.run(118);
    CHECK(flight.enemies() == 0);
    flight.run(1);
    CHECK(flight.enemy().kind == weaver);
    CHECK(flight.enemy().position.x == about(2000 - (100 / 60.0)));
    CHECK(flight.enemy().position.y == 112);
    flight.run(119);
    CHECK(flight.enemies() == 1);
    flight.run(1);
    CHECK(flight.enemy(1).kind == chaser);
    CHECK(flight.enemy(1).position.y == Approx(155).margin(0.5));
}

TEST_CASE("waves keep to their weights and heights") {
    Field field{.random = Random{7}};
    Events events;
    std::map<EnemyKind, int> kinds;
    std::set<float> heights;
    for (int wave = 0; wave < 19'000; ++wave) {
        field.enemies.clear();
        field.wave_ticks = wave_period_ticks - 1;
        spawn_wave(field, events);
        ++kinds[field.enemies.begin()->kind];
        heights.insert(field.enemies.begin()->position.y);
    }
    CHECK(kinds[weaver] == Approx(8000).margin(250));
    CHECK(kinds[chaser] == Approx(8000).margin(250));
    CHECK(kinds[spreader] == Approx(3000).margin(250));
    CHECK(heights.size() == 780);
    CHECK((*heights.begin() == 100 && *heights.rbegin() == 879));
}

TEST_CASE("the dead lose 250 and watch until all are dead, and then a new round starts") {
    Flight flight{2};
    flight.ship(1).score = 100;
    const std::uint8_t generation = flight.hull().generation;
    shoot_down(flight, 0);
    flight.run(600, holding(Button::fire, right));
    CHECK(flight.scene().players.at(0).status == PlayerStatus::out);
    CHECK(flight.scene().entities.size() == 2);  // The other ship and its child.
    CHECK(flight.scene().phase == Phase::playing);

    shoot_down(flight, 1);
    CHECK(flight.events.round_over);
    CHECK(flight.events.results == std::vector<PlayerResult>{{1, -150}, {0, -250}});
    CHECK(flight.scene().seconds_left == 3);
    flight.put(spreader, {1900, 900});
    flight.join(2);
    flight.run(179);
    CHECK(flight.scene().phase == Phase::results);
    CHECK(!flight.ship(2).alive());

    flight.run(1);
    CHECK(flight.scene().phase == Phase::playing);
    CHECK(flight.enemies() == 0);
    for (const Ship& ship : flight.world.ships) CHECK((ship.health == 100 && ship.score == 0));
    CHECK(flight.hull().position == Point{150, 300});
    CHECK(flight.hull().generation != generation);
}

TEST_CASE("the round also ends when its last survivor leaves") {
    Flight flight{2};
    shoot_down(flight, 0);
    flight.put_shot(1, {500, 500});
    flight.player(1).presence = Presence::leaving;
    flight.run(1);
    CHECK(flight.events.results == std::vector<PlayerResult>{{0, -250}});
    CHECK(std::ranges::count(flight.scene().entities, 1, &Entity::owner) == 0);
}

TEST_CASE("an id rests for a whole lap and returns with another generation") {
    Flight flight;
    std::vector<Entity> seen;
    for (int i = 0; i <= Enemies::capacity; ++i) {
        flight.world.field.enemies.clear();
        flight.put(weaver, {1000, 500});
        seen.push_back(flight.scene().entities.back());
    }
    CHECK(std::ranges::count(seen, seen.front().id, &Entity::id) == 2);
    CHECK(seen.back().id == seen.front().id);
    CHECK(seen.back().generation != seen.front().generation);
}

TEST_CASE("a spawn past the cap is refused and counted") {
    Flight flight;
    for (int i = 0; i < Enemies::capacity; ++i) flight.put(spreader, {1000, 800});
    flight.waves = true;
    flight.run(119);
    CHECK(flight.events.refused_spawns == 1);
    CHECK(flight.enemies() == 64);
    flight.run(128);  // 64 fans of three, with room for 160 shots.
    CHECK(flight.events.refused_spawns == 32);
    CHECK(flight.world.field.shots.size() == 160);
}

TEST_CASE("no rhythm of firing fills a ship's own pool") {
    for (const int period : {2, 18, 32, 36}) {
        Flight flight;
        flight.ship().position.x = 0;
        std::uint32_t refused = 0;
        for (int tick = 0; tick < 900; ++tick) {
            flight.run(1, tick % period == period - 1 ? holding() : holding(Button::fire));
            refused += flight.events.refused_spawns;
        }
        CHECK(flight.ship().shots.size() > 15);
        CHECK(refused == 0);
    }
}

TEST_CASE("two slots that share ids get half each, and what that costs is counted") {
    Flight flight;
    for (int i = 0; i < 20; ++i) flight.put_shot(0, {0, 0});
    flight.join(128);
    flight.run(1, holding(Button::fire));
    CHECK(flight.events.refused_spawns == 7 + 1);
    for (int i = 0; i < 13; ++i) flight.put_shot(128, {0, 0});
    CHECK(flight.scene().entities.size() == 4 + 26);  // Posing throws if an id comes twice.
}

}  // namespace
}  // namespace tickline::ship
