#include "client/interpolator.hpp"

#include <functional>

#include "client/impairment.hpp"
#include "tests/support/catch.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

struct Playback {
    std::vector<Entity> drawn;  // In each frame of the last two seconds.
    std::vector<float> cameras;
    Duration delay{};
};

// Six seconds of one entity, which is brought up to date every `interval` ticks.
Playback play_back(const std::function<Entity(Tick)>& entity_at, const Impairment& link = {},
                   Tick interval = 1) {
    Interpolator interpolator;
    DelayLine line{link};
    Playback result;
    Tick sent = 0;
    Tick newest = -1;
    for (Time now; now < Time{6s}; now += 4ms) {
        for (; Time{duration_of(sent)} <= now; ++sent) {
            line.push({}, Time{duration_of(sent)}, static_cast<std::uint64_t>(sent));
        }
        while (const auto* datagram = line.pop(now)) {
            if (static_cast<Tick>(datagram->label) < newest) continue;
            newest = static_cast<Tick>(datagram->label);
            const Tick from = newest - (newest % interval);
            const Entity entity = entity_at(from);
            const Scene scene{{entity}, {PlayerView{.entity = 0, .camera = entity.position}}};
            interpolator.add(newest, scene, {&from, 1}, 0, now);
        }
        if (interpolator.empty()) continue;
        Scene scene;
        interpolator.draw(now, scene);
        if (now < Time{4s}) continue;
        result.drawn.push_back(scene.entities.at(0));
        result.cameras.push_back(scene.players.at(0).camera.x);
    }
    result.delay = interpolator.delay();
    return result;
}

Entity walker(Tick tick) {
    return {.position = {static_cast<float>(tick), 0}};
}

int uneven_steps(const Playback& playback) {
    int count = 0;
    for (std::size_t i = 1; i < playback.drawn.size(); ++i) {
        const float step = playback.drawn[i].position.x - playback.drawn[i - 1].position.x;
        count += step == Approx(0.24).epsilon(0.2) ? 0 : 1;
    }
    return count;
}

}  // namespace

TEST_CASE("the delay is short on a clean link and grows with jitter, and motion stays even") {
    const Playback clean = play_back(walker);
    CHECK(clean.delay < 20ms);
    CHECK(uneven_steps(clean) == 0);

    const Playback rough = play_back(walker, {100ms, 60ms, 0.05});
    CHECK(rough.delay > clean.delay + 20ms);
    CHECK(rough.delay < 120ms);
    CHECK(uneven_steps(rough) <= 5);
}

TEST_CASE("an entity that subsets update rarely glides") {
    CHECK(uneven_steps(play_back(walker, {}, GENERATE(2, 7, 20))) == 0);
}

TEST_CASE("nothing is drawn between the two ends of a respawn, nor is the camera there") {
    const Playback playback = play_back([](Tick tick) {
        const bool there = (tick / 10) % 2 == 1;
        return Entity{.generation = static_cast<std::uint8_t>(tick / 10),
                      .position = {there ? 500.0F : 0.0F, 0}};
    });
    for (const Entity& entity : playback.drawn) {
        REQUIRE(entity.position.x == (entity.generation % 2 == 1 ? 500 : 0));
    }
    for (const float camera : playback.cameras) REQUIRE((camera == 0 || camera == 500));
}

TEST_CASE("a rotation takes the short way round") {
    const Playback playback =
        play_back([](Tick tick) { return Entity{.rotation = tick % 2 == 0 ? 179.0F : -179.0F}; });
    for (const Entity& entity : playback.drawn) REQUIRE(std::abs(entity.rotation) >= 179);
}

}  // namespace tickline
