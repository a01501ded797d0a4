// How a room gets from one world to the next: by its game's word, by its host's, or to newer rules.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "server/rooms/room.hpp"
#include "server/rooms/secrets.hpp"
#include "sim/level/load.hpp"
#include "sim/level/settings.hpp"

namespace tickline {
namespace {

// Null unless each version between the two upgrades the one before, and reads the level.
std::unique_ptr<Simulation> upgraded(const Simulation& world, const GameType& rules) {
    if (rules.previous == nullptr) return nullptr;
    std::unique_ptr<Simulation> between;
    if (rules.previous != &world.level().game()) {
        between = upgraded(world, *rules.previous);
        if (!between) return nullptr;
    }
    const std::shared_ptr<const Level> level = load_level(rules, world.level().text()).level;
    return level ? rules.upgrade(between ? *between : world, *level) : nullptr;
}

// No recording has the room's id, so the replay of one world says nothing about the next.
std::uint32_t seed_of_new_world(const RoomSpec& room, Tick tick) {
    StateWriter origin;
    origin(room.id, room.seed, tick);
    return std::bit_cast<std::array<std::uint32_t, 8>>(hash_ticket(origin.bytes())).front();
}

}  // namespace

// An upgrade that fails must not cost the match, so the old rules then go on.
void Room::upgrade_world() {
    const GameType* rules = context_.levels->rules_of(world_->level().game().name);
    if (rules == nullptr || rules == &world_->level().game()) return;
    try {
        if (auto world = upgraded(*world_, *rules)) world_ = std::move(world);
    } catch (const std::exception& error) {
        report(RoomEvent::Kind::upgrade_failed, printable(error.what(), max_shown_text_bytes));
    }
}

// A next level that is missing, or of another game, was warned of when it was loaded. The match
// then goes on in the same one. A world cannot enter a level of other rules, so for those, as for
// the host's pick, a new one is started.
void Room::change_level() {
    std::shared_ptr<const Level> level = world_->level().shared_from_this();
    const GameType& rules = level->game();
    std::string name = level->next_level();
    std::shared_ptr<const Level> next = context_.levels->find(name);
    if (!next || next->game().name != rules.name) {
        name = level_name_;
        next = context_.levels->find(name);
        if (!next || &next->game() == &rules || next->game().name != rules.name) next = level;
    }
    if (!party_.next_level.empty()) {
        restart_on_ = party_.next_level;
    } else if (&next->game() != &rules) {
        restart_on_ = name;
    } else {
        level = std::move(next);
        level_name_ = std::move(name);
    }
    world_->enter_level(*level);
    if (journal_) journal_->on_level(level_name_, *world_);
    start_epochs();
}

// With everyone in it, or else says why not. Settings that were meant for another game are left
// out.
std::string Room::enter_new_world(const std::string& level_name, Events& first_step) {
    const bool is_same = level_name == level_name_;
    std::shared_ptr<const Level> level = context_.levels->find(level_name);
    if (!level && !is_same) return "is gone";
    if (!level) level = world_->level().shared_from_this();

    const std::uint32_t seed = seed_of_new_world(spec_, tick_);
    std::unique_ptr<Simulation> world = level->start(seed);
    if (!apply_settings(*world, spec_.settings).empty()) {
        world = level->start(seed);
        apply_settings(*world, "");
    }
    std::vector<PlayerInput> inputs;
    Requests requests;
    for (const auto& player : players_) {
        const Seat& seat = player->seat;
        if (seat.slot >= world->seats().count) return "has too few seats";
        if (const std::string why = is_same ? "" : world->refuse(seat.joiner()); !why.empty()) {
            return fmt::format("does not take {}", seat.name);
        }
        inputs.push_back({seat.slot, Presence::joining, level->game().input.limit({})});
        requests.joins.push_back({seat.slot, seat.joiner()});
    }
    world->step(inputs, requests, first_step);
    world_ = std::move(world);
    level_name_ = level_name;
    return {};
}

void Room::restart() {
    if (bots_ > 0 || context_.events.room_over) return;
    const std::string wanted = *std::exchange(restart_on_, std::nullopt);
    if (wanted == party_.next_level) party_.next_level.clear();
    Events first_step;
    std::string obstacle = enter_new_world(wanted, first_step);
    if (!obstacle.empty()) {
        tell_everyone(fmt::format("The level {} {}.", wanted, obstacle));
        if (wanted != level_name_) obstacle = enter_new_world(std::string{level_name_}, first_step);
    }

    const bool starts = std::exchange(restart_starts_, false) || !party_.gathers();
    if (party_.hosted && starts) party_.starts_at = tick_ + countdown_ticks;
    for (const auto& player : players_) {
        player->team = shown_team(world_->team(player->seat.slot));
        player->inputs = InputBuffer{world_->level().game().input.limit({})};
        player->ready = player->ready && !starts;
    }
    phase_ = Phase::playing;
    context_.events.cues.clear();
    if (journal_) journal_->on_party(party_);
    // That opens the old world's secrets to its replays, so it must really have ended.
    if (journal_ && obstacle.empty()) journal_->on_restart(level_name_, *world_);
    start_epochs();
    if (starts) tell_remarks(first_step);
}

}  // namespace tickline
