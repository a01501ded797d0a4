// Spiders, birds and fish. They patrol, cannot be hurt, and ignore the players and each other.

#include <cmath>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr float spider_inset = 20;  // From the frame's left edge to the body's.
constexpr float spider_body_width = 25;
constexpr float fish_resting_y = 245;

struct Wave {
    float radians_per_pixel;
    float amplitude;
};
constexpr Wave bird_wave{0.015F, 20};
constexpr Wave faster_bird_wave{0.025F, 15};

struct Leap {
    float speed;
    float shortest_wait;
    float longest_wait;

    [[nodiscard]] float draw_wait(Random& random) const {
        return shortest_wait + ((longest_wait - shortest_wait) * random.unit());
    }
};
constexpr Leap fish_leap{-280, 1.4F, 3.0F};
constexpr Leap faster_fish_leap{-420, 1.0F, 2.2F};

void patrol(Enemy& enemy, const EnemyPlan& plan) {
    const float width = width_of(plan.species);
    enemy.x += enemy.vx * dt;
    if (enemy.vx > 0 && enemy.x + width >= plan.patrol.right) {
        enemy.x = plan.patrol.right - width;
        enemy.vx = -enemy.vx;
    } else if (enemy.vx < 0 && enemy.x <= plan.patrol.left) {
        enemy.x = plan.patrol.left;
        enemy.vx = -enemy.vx;
    }
}

std::optional<float> gap_under(const Enemy& spider, const Level& level) {
    return level.gap_at((spider.x + spider_inset) + (spider_body_width / 2));
}

void move_spider(Enemy& spider, const EnemyPlan& plan, const Level& level) {
    patrol(spider, plan);
    if (const auto gap = gap_under(spider, level)) {
        spider.x = spider.vx > 0 ? (*gap - spider_inset) - spider_body_width
                                 : (*gap + gap_width) - spider_inset;
        spider.vx = -spider.vx;
    }
}

void move_jumping_spider(Enemy& spider, const EnemyPlan& plan, const Level& level) {
    patrol(spider, plan);
    if (!spider.leaping) {
        const auto gap = gap_under(spider, level);
        if (!gap) return;
        const float brink = spider.vx > 0 ? *gap : *gap + gap_width;
        spider.x = (brink - spider_inset) - (spider_body_width / 2);
        spider.vy = -200;
        spider.leaping = true;
    }
    spider.vy += 600 * dt;
    spider.rise += spider.vy * dt;
    if (spider.rise >= 0) {
        spider.rise = spider.vy = 0;
        spider.leaping = false;
    }
}

void ride_wave(Enemy& bird, const EnemyPlan& plan) {
    const Wave wave = plan.species == Species::bird ? bird_wave : faster_bird_wave;
    bird.rise = plan.base_y + (sine(bird.x * wave.radians_per_pixel) * wave.amplitude);
}

const Leap& leap_of(Species species) {
    return species == Species::fish ? fish_leap : faster_fish_leap;
}

void move_fish(Enemy& fish, const EnemyPlan& plan, const Level& level, Random& random) {
    const auto resting = [&fish] { return fish.rise >= fish_resting_y && fish.vy == 0; };
    if (resting()) {
        fish.wait_seconds -= dt;
        if (fish.wait_seconds <= 0) {
            fish.vy = leap_of(plan.species).speed;
            fish.wait_seconds = leap_of(plan.species).draw_wait(random);
        }
    }
    patrol(fish, plan);
    const float inside = std::clamp(fish.x, 0.0F, real(level.width) - width_of(plan.species));
    if (inside != fish.x) fish.vx = std::copysign(fish.vx, inside - fish.x);
    fish.x = inside;
    if (resting()) return;

    fish.vy += gravity * dt;
    fish.rise += fish.vy * dt;
    if (fish.rise >= fish_resting_y) {
        fish.rise = fish_resting_y;
        fish.vy = 0;
    }
}

}  // namespace

void reset_enemies(Things& things, const Level& level) {
    things.enemies.clear();
    for (const EnemyPlan& plan : level.enemies) {
        Enemy enemy{.x = plan.x, .vx = plan.vx, .animation = {.step = plan.first_frame}};
        if (plan.species >= Species::fish) {
            enemy.rise = fish_resting_y;
            enemy.wait_seconds = leap_of(plan.species).draw_wait(things.random);
        } else if (plan.species >= Species::bird) {
            ride_wave(enemy, plan);
        }
        things.enemies.push_back(enemy);
    }
}

void move_enemies(Things& things, const Level& level) {
    for (std::size_t i = 0; i < level.enemies.size(); ++i) {
        const EnemyPlan& plan = level.enemies[i];
        Enemy& enemy = things.enemies[i];
        switch (plan.species) {
            case Species::spider:
                move_spider(enemy, plan, level);
                enemy.animation.advance(3, 150);
                break;
            case Species::jumping_spider:
                move_jumping_spider(enemy, plan, level);
                enemy.animation.advance(3, 150);
                break;
            case Species::bird:
            case Species::faster_bird:
                patrol(enemy, plan);
                ride_wave(enemy, plan);
                enemy.animation.advance(3, plan.species == Species::bird ? 140 : 90);
                break;
            case Species::fish:
            case Species::faster_fish:
                move_fish(enemy, plan, level, things.random);
                enemy.animation.advance(2, plan.species == Species::fish ? 120 : 100);
                break;
        }
    }
}

Box enemy_box(const Enemy& enemy, Species species) {
    const int x = whole(enemy.x);
    const int rise = whole(enemy.rise);
    if (species >= Species::fish) return {x + 16, rise + 13, 16, 19};
    if (species >= Species::bird) return {x + 17, rise, 15, 14};
    return {x + 20, 242 + rise, 25, 10};
}

}  // namespace tickline::platformer
