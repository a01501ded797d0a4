#include <cmath>

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/history.hpp"
#include "tests/support/catch.hpp"
#include "tickline/math.hpp"

namespace tickline::snapshot {
namespace {

// The size of the newest frame against the one of that age, from which it has to decode exactly.
std::size_t bits_against(const History& history, unsigned age) {
    BitBuffer buffer{};
    BitWriter out(buffer.data());
    write_whole(out, history.baseline(age), history.newest(), history.trails(), age);
    BitReader in(out.bytes());
    Frame frame;
    read_whole(in, history.baseline(age), frame, age);
    if (!in.finished() || frame.entities != history.newest().entities) {
        FAIL("tick " << history.tick() << " does not decode at age " << age);
    }
    return out.bits();
}

}  // namespace

TEST_CASE("any motion decodes exactly from any baseline, also where ticks are skipped") {
    const auto seed = GENERATE(range(1U, 9U));
    CAPTURE(seed);
    Random random(seed * 0x9E3779B1);
    const auto any = [&](float limit) { return ((2 * random.unit()) - 1) * limit; };
    History history;
    Scene scene{.entities = {{.id = 3}, {.id = 4, .parent = 3}}};
    Point speed;
    Point pull;
    float drag = 1;
    float lean = 0;
    float spin = 0;
    std::size_t bits = 0;
    for (Tick tick = 0; tick < 1500; tick += random.below(60) == 0 ? 2 + random.below(70) : 1) {
        if (random.below(20) == 0) speed = {any(seed % 2 == 0 ? 90 : 5), any(5)};
        if (random.below(20) == 0) pull = {any(0.3F), any(seed % 4 == 0 ? 20 : 0.3F)};
        if (random.below(40) == 0) speed = pull = {};
        if (random.below(40) == 0) drag = random.below(2) == 0 ? 0.9F : 1;
        if (random.below(60) == 0) lean = random.below(2) == 0 ? any(9) : 0;
        if (random.below(60) == 0) spin = lean == 0 ? any(170) : 0;
        Entity& root = scene.entities[0];
        root.rotation -= speed.x * lean;
        speed = {(speed.x + pull.x) * drag, (speed.y + pull.y) * drag};
        root.position = {root.position.x + speed.x, root.position.y + speed.y};
        root.rotation = std::remainder(root.rotation + spin + (speed.x * lean), 360.0F);
        if (random.below(3) == 0) scene.entities[1].position.x = any(9);

        history.keep(max_age);
        history.record(tick, scene, {});
        for (Tick base = tick - max_age; base <= tick; ++base) {
            bits += bits_against(history, history.age_of(base));
        }
    }
    CHECK(bits > 0);
}

TEST_CASE("a throw that leans into its speed takes a few bytes, even a quarter second on") {
    History history;
    Scene scene{.entities = {{}}};
    Entity& thrown = scene.entities[0];
    Point speed{1.3F, -6.1F};
    std::size_t bits = 0;
    for (Tick tick = 0; tick < 60; ++tick) {
        speed = {speed.x + 0.05F, speed.y + 0.22F};
        thrown.position = {thrown.position.x + speed.x, thrown.position.y + speed.y};
        thrown.rotation = speed.x * 1.2F;
        history.record(tick, scene, {});
        if (tick >= 20) bits += bits_against(history, 15);
    }
    CHECK(history.newest().entities[0].lean != 0);
    CHECK(bits / 40 <= 48);
}

}  // namespace tickline::snapshot
