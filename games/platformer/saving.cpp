// Exact views, the check of a loaded world, and traces.

#include <fmt/format.h>

#include <cmath>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

// Visits every field and objects to any float that no match could have produced.
class FloatCheck {
public:
    void operator()(auto&... fields) { (check(fields), ...); }
    [[nodiscard]] bool passed() const { return passed_; }

private:
    template <class T>
    void check(T& field) {
        if constexpr (std::is_floating_point_v<T>) {
            passed_ = passed_ && std::abs(field) <= 1e5F;
        } else if constexpr (!Scalar<T>) {
            field.fields(*this);
        }
    }
    template <class T>
    void check(std::vector<T>& items) {
        for (T& item : items) check(item);
    }

    bool passed_ = true;
};

bool floats_are_sane(World world) {
    FloatCheck check;
    check(world);
    return check.passed();
}

bool names_one_of(std::uint8_t index, const auto& list) {
    return index == no_index || index < list.size();
}

bool valid_body(const Body& body, const Level& level) {
    return names_one_of(body.climbable, level.climbables) &&
           names_one_of(body.platform, level.platforms) && names_one_of(body.pad, level.pads) &&
           body.gait <= Gait::climb && body.animation.step < 4 && std::abs(body.steering) <= 1;
}

bool valid_player(const Player& player, const Level& level) {
    const Tally& tally = player.tally;
    const bool alive = tally.hearts > 0 && tally.hearts <= max_hearts && tally.lives >= 0;
    const bool out = player.status == PlayerStatus::out && player.out_ticks_left > 0;
    return player.slot < max_players && player.status <= PlayerStatus::finished &&
           (player.status == PlayerStatus::out ? out : alive) && tally.score >= 0 &&
           tally.next_life_score > tally.score && player.charge.ticks() <= Charge::full_ticks &&
           player.checkpoints_reached <= level.checkpoints.size() && valid_body(player.body, level);
}

bool on_rail(const Rider& rider, const Ride& ride) {
    return rider.along >= 0 && rider.along < real(ride.rail.cell_count());
}

bool valid_things(const Things& things, const Level& level) {
    const auto any = [](const auto&, const auto&) { return true; };
    const auto platform_fits = [](const Platform& platform, const PlatformPlan& plan) {
        return on_rail(platform.rider, plan.ride);
    };
    const auto block_fits = [](const SpikeBlock& block, const Ride& ride) {
        return on_rail(block.rider, ride) && block.state <= SpikeBlock::State::flying;
    };
    const auto enemy_fits = [](const Enemy& enemy, const EnemyPlan&) {
        return enemy.animation.step < 3;
    };
    const auto flame_fits = [](const Flame& flame, const FlamePlan&) {
        return flame.state <= Flame::State::falling;
    };
    return things.bricks.size() == level.brick_count &&
           std::ranges::equal(things.platforms, level.platforms, platform_fits) &&
           std::ranges::equal(things.spike_blocks, level.spike_blocks, block_fits) &&
           std::ranges::equal(things.enemies, level.enemies, enemy_fits) &&
           std::ranges::equal(things.flames, level.flames, flame_fits) &&
           std::ranges::equal(things.axes, level.axes, any) &&
           std::ranges::equal(things.saws, level.saws, any) &&
           std::ranges::equal(things.pickup_away_ticks, level.pickups, any);
}

bool valid_round(const Round& round) {
    return round.phase == Phase::countdown ? round.ticks_left > 0 : round.phase <= Phase::results;
}

}  // namespace

// Of the other players the view holds only whether there are any, because that picks the rules.
void Game::save_view(const World& world, const Level& /*level*/, Slot slot, StateWriter& out) {
    const Player* player = world.player(slot);
    out(world.has_company(), player != nullptr);
    out(world.round, world.things);
    if (player != nullptr) out(*player);
}

void Game::load_view(World& world, const Level& /*level*/, Slot slot, StateReader& in) {
    bool seated = false;
    in(world.unseen_company, seated, world.round, world.things);
    world.players.clear();
    if (!seated) return;
    in(world.players.emplace_back());
    if (world.players.front().slot != slot) in.fail();
}

bool Game::valid(const World& world, const Level& level) {
    const auto& players = world.players;
    const auto misplaced = std::ranges::adjacent_find(players, std::greater_equal{}, &Player::slot);
    return misplaced == players.end() && valid_round(world.round) &&
           valid_things(world.things, level) &&
           std::ranges::all_of(players, [&](const Player& p) { return valid_player(p, level); }) &&
           floats_are_sane(world);
}

std::string Game::trace_row(const World& world, const Level& /*level*/, Slot slot) {
    const Player* player = world.player(slot);
    if (player == nullptr) return {};
    const Body& body = player->body;
    return fmt::format("{:.9g},{:.9g},{:.9g},{:.9g},{:d},{:d},{:d},{},{:d},{}", double{body.x},
                       double{body.y}, double{body.vx}, double{body.vy}, body.on_ground,
                       body.climbing(), body.facing_left, sheet_frame(body), body.hurt_timer > 0,
                       player->tally.hearts);
}

}  // namespace tickline::platformer
