// Coins, stars and the exit.

#include <limits>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

struct Collector {
    Player* player;
    Box hitbox;
};

std::int32_t saturated(std::int64_t value) {
    constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();
    return static_cast<std::int32_t>(std::min(value, largest));
}

void take_coin(Player& player, const Level& level, Events& events) {
    Tally& tally = player.tally;
    tally.score = saturated(std::int64_t{tally.score} + level.coin_score);
    cue(events, Sound::coin, player.slot);
    if (tally.score < tally.next_life_score) return;
    const std::int64_t earned = ((tally.score - tally.next_life_score) / level.score_per_life) + 1;
    tally.lives = saturated(tally.lives + earned);
    tally.next_life_score += earned * level.score_per_life;
    cue(events, Sound::extra_life, player.slot);
}

void take_star(Player& player, Events& events) {
    player.tally.hearts = std::min(player.tally.hearts + 1, max_hearts);
    cue(events, Sound::star, player.slot);
}

// Each of those who touch the box has the same chance: the nth takes over with a chance of 1 in n.
Player* draw_winner(std::span<const Collector> collectors, const Box& box, Random& lots) {
    Player* winner = nullptr;
    std::uint32_t touching = 0;
    for (const Collector& collector : collectors) {
        if (!collector.hitbox.meets(box)) continue;
        ++touching;
        if (touching == 1 || lots.below(touching) == 0) winner = collector.player;
    }
    return winner;
}

}  // namespace

void restore_stars(Things& things, const Level& level) {
    for (std::size_t i = 0; i < level.pickups.size(); ++i) {
        if (!level.pickups[i].is_coin()) things.pickup_away_ticks[i] = 0;
    }
}

void collect_pickups(World& world, const Level& level, Actors actors, Events& events) {
    ScratchList<Collector, max_players> collectors;
    for (const auto& [player, bridge, lives_before] : actors) {
        if (player->tally.lives == lives_before) collectors.add({player, player->body.hitbox()});
    }

    for (std::size_t i = 0; i < level.pickups.size(); ++i) {
        std::uint16_t& away_ticks = world.things.pickup_away_ticks[i];
        if (away_ticks > 0) {
            if (world.has_company()) --away_ticks;
            continue;
        }
        const PickupPlan& plan = level.pickups[i];
        const Box box{whole(plan.corner.x), whole(plan.corner.y), cell, cell};
        Player* winner = draw_winner(collectors.items(), box, world.lots);
        if (winner == nullptr) continue;
        away_ticks = pickup_return_ticks;
        if (plan.is_coin()) {
            take_coin(*winner, level, events);
        } else {
            take_star(*winner, events);
        }
    }

    const Box exit{whole(level.exit.x) + 2, whole(level.exit.y) + 2, 20, 20};
    for (const auto& [player, hitbox] : collectors.items()) {
        if (!hitbox.meets(exit)) continue;
        player->status = PlayerStatus::finished;
        cue(events, Sound::exit, player->slot);
    }
}

}  // namespace tickline::platformer
