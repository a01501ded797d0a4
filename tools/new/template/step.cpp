// The rules. They may depend on nothing but their arguments: no clock, no global, no rand().

#include <algorithm>
#include <functional>

#include "game.hpp"

namespace game {
namespace {

constexpr float reach = 14;
constexpr float boots_factor = 1.4F;

void move(Player& player, const Level& level, const Input& input) {
    const Point way{static_cast<float>(input.held(right)) - static_cast<float>(input.held(left)),
                    static_cast<float>(input.held(down)) - static_cast<float>(input.held(up))};
    if (way == Point{}) return;
    const float speed = level.speed * (player.boots ? boots_factor : 1);
    const Point to = player.position + (way * (speed * tick_seconds / way.length()));
    player.position = {std::clamp(to.x, 0.0F, field.x), std::clamp(to.y, 0.0F, field.y)};
}

// To any spot but the one where it is.
void move_gem(Round& round, const Level& level) {
    const auto count = static_cast<std::uint32_t>(level.spots.size());
    const std::uint32_t pick = round.random.below(count - 1);
    round.gem = level.spots[pick] != round.gem ? level.spots[pick] : level.spots.back();
    ++round.gems_taken;
}

void end_round(World& world, Events& events) {
    for (Slot slot = 0; slot < seat_count; ++slot) {
        const Player& player = world.players[slot];
        if (!player.present) continue;
        events.results.push_back({slot, player.gems, player.gems >= world.round.goal});
    }
    std::ranges::stable_sort(events.results, std::greater{}, &PlayerResult::score);
    events.verdict = "The first to hold " + std::to_string(world.round.goal) + " gems wins.";
    events.round_over = true;
    world.round.results_ticks = 4 * ticks_per_second;
}

}  // namespace

World Game::start(const Level& level, std::uint32_t seed) {
    return {.round = {.random = Random{seed}, .gem = level.spots.front()}};
}

void Game::join(World& world, const Level&, Slot slot, const Joiner&) {
    const Point start{60 + (40 * static_cast<float>(slot)), field.y / 2};
    world.players.at(slot) = {.present = true, .position = start};
}

// A client can send any text at any time, so check all of it here.
void Game::command(World& world, const Level&, Slot slot, std::string_view text, Events& events) {
    Player& player = world.players.at(slot);
    if (text != "buy boots" || player.boots || player.gems < boots_price) return;
    player.gems -= boots_price;
    player.boots = true;
    events.say("You run faster now.", {.player = slot});
}

void Game::step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                Events& events) {
    Round& round = world.round;
    if (round.results_ticks > 0 && --round.results_ticks == 0) {
        for (Player& player : world.players) player = {player.present, player.position};
    }
    for (const auto& [slot, presence, input] : inputs) {
        Player& player = world.players.at(slot);
        if (presence == Presence::leaving) player = {};
        if (!player.present || round.results_ticks > 0) continue;

        move(player, level, input);
        if ((player.position - round.gem).length() > reach) continue;
        events.cues.push_back({chime, slot});
        move_gem(round, level);
        if (++player.gems >= round.goal) end_round(world, events);
    }
}

}  // namespace game
