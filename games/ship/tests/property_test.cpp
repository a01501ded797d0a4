#include <cmath>

#include "games/ship/tests/flight.hpp"

namespace tickline::ship {
namespace {

// Players who come, go and press at random.
struct Crowd : Flight {
    Crowd(std::uint32_t seed, Slot count, PoseSettings pose = {})
        : Flight(count, {.speed_max = seed % 2 == 0 ? 340.0F : 2000.0F, .pose = pose}, seed),
          random(seed),
          slots(count) {
        waves = true;
    }

    void play() {
        for (PlayerInput& each : players) {
            if (random.below(10) == 0)
                each.input.buttons = static_cast<std::uint16_t>(random.below(32));
        }
        // More often than waves, so that a short run has deaths and rounds.
        if (random.below(15) == 0 && enemies() < 40) {
            put(static_cast<EnemyKind>(random.below(3)),
                {random.unit() * 2000, random.unit() * 1080});
        }
        if (random.below(200) == 0) {
            const auto slot = static_cast<Slot>(random.below(slots));
            if (ship(slot).present) {
                player(slot).presence = Presence::leaving;
            } else {
                join(slot);
            }
        }
        step();
    }

    Random random;
    Slot slots;
};

StateWriter saved(const World& world) {
    StateWriter out;
    out(world);
    return out;
}

// By a scan of all entities, which is what the children lists spare the game.
bool is_sound(const Scene& scene) {
    return std::ranges::all_of(scene.entities, [&](const Entity& entity) {
        const auto [x, y] = entity.position;
        if (entity.parent != no_entity) {
            const Entity* parent = scene.entity(entity.parent);
            return parent != nullptr && parent->rotation == entity.rotation;
        }
        if (entity.id >= first_enemy_id) {
            return entity.rotation == 0 && x >= -110 && x <= 2020 && y >= -100 && y <= 1180;
        }
        return std::isfinite(entity.rotation) && x >= 0 && x <= 1920 && y >= 0 && y <= 1080;
    });
}

TEST_CASE("in random play nothing leaves the world, and children follow their parents") {
    int rounds = 0;
    for (std::uint32_t seed = 1; seed <= 12; ++seed) {
        const bool full = seed == 12;
        Crowd crowd{seed, static_cast<Slot>(full ? max_players : 1 + (seed % 4))};
        for (int tick = 0; tick < (full ? 400 : 2000); ++tick) {
            crowd.play();
            rounds += crowd.events.round_over ? 1 : 0;
            if (!Game::valid(crowd.world, crowd.level) || !is_sound(crowd.scene())) {
                FAIL("seed " << seed << ", tick " << tick);
            }
        }
    }
    CHECK(rounds >= 5);
}

TEST_CASE("pose settings never change the physics") {
    const std::uint32_t seed = GENERATE(range(1U, 5U));
    CAPTURE(seed);
    Crowd plain{seed, 4};
    Crowd showy{seed, 4, {1, 2, -45, 45, 60}};
    bool looked_different = false;
    for (int tick = 0; tick < 1500; ++tick) {
        plain.play();
        showy.play();
        looked_different = looked_different || plain.scene() != showy.scene();
    }
    CHECK(looked_different);
    CHECK(saved(plain.world).hash() == saved(showy.world).hash());
}

TEST_CASE("a world that is saved and loaded on every tick plays the same") {
    const std::uint32_t seed = GENERATE(range(1U, 5U));
    Crowd steady{seed, 3};
    Crowd reloaded{seed, 3};
    for (int tick = 0; tick < 1500; ++tick) {
        steady.play();
        reloaded.play();
        const StateWriter out = saved(reloaded.world);
        StateReader in{out.bytes()};
        reloaded.world = Game::start(reloaded.level, 0);
        in(reloaded.world);
        if (!in.finished() || steady.scene() != reloaded.scene()) {
            FAIL("seed " << seed << ", tick " << tick);
        }
    }
    CHECK(saved(steady.world).hash() == saved(reloaded.world).hash());
}

TEST_CASE("a damaged world is refused, or safe to play on") {
    Crowd crowd{3, 3};
    for (int tick = 0; tick < 500; ++tick) crowd.play();
    const StateWriter good = saved(crowd.world);
    int refused = 0;
    for (std::size_t at = 0; at < good.bytes().size(); ++at) {
        std::vector<std::uint8_t> bytes(good.bytes().begin(), good.bytes().end());
        bytes[at] = 0xFF;
        Flight flight = static_cast<const Flight&>(crowd);
        StateReader in{bytes};
        in(flight.world);
        if (!in.finished() || !Game::valid(flight.world, flight.level)) {
            ++refused;
            continue;
        }
        flight.run(3, holding(Button::fire));
        for (const Entity& entity : flight.scene().entities) {
            if (!std::isfinite(entity.position.x + entity.position.y)) FAIL("byte " << at);
        }
    }
    CHECK(refused > 20);
}

}  // namespace
}  // namespace tickline::ship
