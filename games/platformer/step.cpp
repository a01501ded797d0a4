// The order of a tick, and the course of a round: joins, lost lives, the exit and the next level.

#include <tuple>

#include "games/platformer/rules.hpp"
#include "tickline/expect.hpp"

namespace tickline::platformer {
namespace {

constexpr std::uint8_t game_over_ticks = 3 * ticks_per_second;
constexpr std::uint16_t countdown_ticks = 10 * ticks_per_second;
constexpr std::uint16_t results_ticks = 5 * ticks_per_second;

void reset_all_but_coins(Things& things, const Level& level) {
    ++things.generation;
    reset_surfaces(things, level);
    reset_enemies(things, level);
    reset_hazards(things, level);
    restore_stars(things, level);
}

void reset_things(Things& things, const Level& level) {
    things.pickup_away_ticks.assign(level.pickups.size(), 0);
    reset_all_but_coins(things, level);
}

// Afterwards there is one player for each input that is not leaving, in the same order.
void seat_players(World& world, const Level& level, std::span<const PlayerInput> inputs) {
    std::vector<Player>& players = world.players;
    const bool was_occupied = !players.empty();
    auto seat = players.begin();
    for (const PlayerInput& input : inputs) {
        if (input.presence == Presence::leaving) continue;
        expect(input.slot < max_players &&
                   (seat == players.begin() || std::prev(seat)->slot < input.slot),
               "inputs come in slot order");
        while (seat != players.end() && seat->slot < input.slot) seat = players.erase(seat);
        if (seat == players.end() || seat->slot != input.slot) {
            seat = players.insert(seat, new_player(input.slot, level));
        } else if (input.presence == Presence::joining) {
            begin_run(*seat, level);
        }
        ++seat;
    }
    players.erase(seat, players.end());
    // Whoever comes next finds the level as new.
    if (was_occupied && players.empty()) Game::enter_level(world, level);
}

void lose_life(Player& player, World& world, const Level& level, Events& events) {
    if (--player.tally.lives < 0) {
        player.tally.hearts = 0;
        player.status = PlayerStatus::out;
        player.out_ticks_left = game_over_ticks;
        cue(events, Sound::game_over, player.slot);
        return;
    }
    player.tally.hearts = level.initial_hearts;
    spawn(player, level);
    if (!world.has_company()) reset_all_but_coins(world.things, level);
    cue(events, Sound::life_lost, player.slot);
}

void wait_out_game_over(Player& player, World& world, const Level& level) {
    if (--player.out_ticks_left > 0) return;
    begin_run(player, level);
    if (!world.has_company()) reset_things(world.things, level);
}

// Gives nothing if the player has no part in the rest of the tick.
std::optional<Actor> act(Player& player, Input input, World& world, const Level& level,
                         Events& events) {
    Body& body = player.body;
    if (body.pad_ticks_left > 0) --body.pad_ticks_left;
    if (body.pad_ticks_left == 0) body.pad = no_index;
    if (player.status != PlayerStatus::playing) {
        if (player.status == PlayerStatus::out) wait_out_game_over(player, world, level);
        return std::nullopt;
    }
    apply_input(player, level, input, events);
    const std::uint8_t bridge = move_body(player, level, world.things, events);
    animate(body);
    reach_authored_checkpoint(player, level, events);
    if (body.y + 24 > water_line && level.gap_at(body.centre())) {
        cue(events, Sound::splash, player.slot);
        lose_life(player, world, level, events);
        return std::nullopt;
    }
    return Actor{&player, bridge, player.tally.lives};
}

void deal_damage(World& world, const Level& level, Actors actors, Events& events) {
    Dangers dangers;
    list_dangers(world.things, level, dangers);
    const std::span boxes = dangers.items();
    for (const Actor& actor : actors) {
        Player& player = *actor.player;
        count_down(player.body.hurt_timer);
        if (player.body.hurt_timer > 0) continue;
        const Box hitbox = player.body.hitbox();
        const auto source =
            std::ranges::find_if(boxes, [&](const Box& box) { return box.meets(hitbox); });
        if (source == boxes.end()) continue;
        knock_back(player.body, *source);
        cue(events, Sound::hit, player.slot);
        if (--player.tally.hearts == 0) lose_life(player, world, level, events);
    }
}

int furthest_view_right(const World& world) {
    float camera = 0;
    for (const Player& player : world.players) camera = std::max(camera, player.camera);
    return whole(camera) + screen_width;
}

void play_tick(World& world, const Level& level, std::span<const PlayerInput> inputs,
               Events& events) {
    const int view_right = furthest_view_right(world);
    ScratchList<Actor, max_players> acting;
    auto next = world.players.begin();
    for (const PlayerInput& input : inputs) {
        if (input.presence == Presence::leaving) continue;
        if (const auto actor = act(*next++, input.input, world, level, events)) acting.add(*actor);
    }

    // The world waits for a lone player who has just drowned or is out, but never for one of many.
    const Actors actors = acting.items();
    if (!actors.empty() || world.has_company()) {
        move_enemies(world.things, level);
        move_hazards(world, level, view_right);
        move_platforms(world, level, actors, events);
        crumble_bridges(world, level, actors, events);
        deal_damage(world, level, actors, events);
        collect_pickups(world, level, actors, events);
    }
    for (const auto& [player, bridge, lives_before] : actors) {
        if (player->tally.lives == lives_before) reach_screen_checkpoint(*player, level);
    }
    for (Player& player : world.players) follow_with_camera(player, level);
}

bool has_finished(const Player& player) {
    return player.status == PlayerStatus::finished;
}

void end_round(World& world, const Level& level, Events& events) {
    world.round = {Phase::results, results_ticks, !level.next_level.empty()};
    events.round_over = true;
    for (const Player& player : world.players) {
        events.results.push_back({player.slot, player.tally.score, has_finished(player)});
    }
    std::ranges::sort(events.results, {}, [](const PlayerResult& result) {
        return std::tuple(!result.finished, -result.score, result.slot);
    });
}

void watch_the_exit(World& world, const Level& level, Events& events) {
    Round& round = world.round;
    const bool reached = std::ranges::any_of(world.players, has_finished);
    const bool time_is_up = round.phase == Phase::countdown && --round.ticks_left == 0;
    if (time_is_up || (reached && !world.has_company())) {
        end_round(world, level, events);
    } else if (reached && round.phase == Phase::playing) {
        round = {Phase::countdown, countdown_ticks};
    }
}

// Keeps asking, so that a world saved between the request and the answer does not wait for ever.
void show_results(Round& round, Events& events) {
    if (round.ticks_left > 0) --round.ticks_left;
    events.change_level = round.ticks_left == 0;
}

}  // namespace

World Game::start(const Level& level, std::uint32_t seed) {
    World world;
    world.things.random = Random{seed};
    world.lots = Random{~seed};
    reset_things(world.things, level);
    return world;
}

void Game::step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                Events& events) {
    seat_players(world, level, inputs);
    if (world.round.phase == Phase::results) {
        show_results(world.round, events);
        return;
    }
    play_tick(world, level, inputs, events);
    watch_the_exit(world, level, events);
}

void Game::enter_level(World& world, const Level& level) {
    for (Player& player : world.players) {
        if (world.round.run_goes_on && player.status != PlayerStatus::out) {
            begin_level(player, level);
        } else {
            begin_run(player, level);
        }
    }
    world.round = {};
    reset_things(world.things, level);
}

}  // namespace tickline::platformer
