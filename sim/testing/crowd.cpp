#include "sim/testing/crowd.hpp"

#include <algorithm>

#include "base/plain_text.hpp"
#include "sim/visibility.hpp"

namespace tickline::testing {

Crowd::Crowd(Slot first, std::size_t count, const DeterminismOptions& options)
    : options_(options), random_(options.seed * 0x9E3779B1) {  // Spreads small seeds.
    for (std::size_t i = 0; i < count; ++i) {
        members_.push_back({.slot = static_cast<Slot>(first + i), .bot = {Random{random_.next()}}});
    }
}

Turn Crowd::next(const Run& run) {
    const GameType& game = run.world->level().game();
    Turn turn;
    for (Member& member : members_) {
        // The first is there throughout, so that whatever takes one player long is reached too.
        const bool stays = &member == &members_.front();
        Presence presence = Presence::playing;
        if (!member.present) {
            if ((!stays && !once_in_seconds(1)) || !join(member, *run.world, turn)) continue;
            presence = Presence::joining;
        } else if (!stays && once_in_seconds(20)) {
            presence = Presence::leaving;
        }
        member.present = presence != Presence::leaving;

        // Until its join has been stepped, the game knows nothing of this slot.
        if (presence != Presence::joining) {
            steer(member, run);
            if (game.takes_commands) send_command(member, *run.world, turn);
        }
        turn.inputs.push_back({member.slot, presence, game.input.limit(member.input)});
    }
    return turn;
}

bool Crowd::join(Member& member, const Simulation& world, Turn& turn) {
    const Seats seats = world.seats();
    if (member.slot >= seats.count) return false;
    Joiner joiner = Requests{}.joiner(member.slot);
    if (anyone_joined_ && seats.bots > 0 && random_.below(3) == 0) {
        joiner = {.name = "Bot " + std::to_string(member.slot + 1), .bot = true};
    } else {
        if (!options_.joiners.empty()) joiner = pick(options_.joiners);
        if (std::string refusal = world.refuse(joiner); !refusal.empty()) {
            if (!anyone_joined_) lasting_refusal_ = std::move(refusal);
            return false;
        }
    }
    anyone_joined_ = true;
    lasting_refusal_.clear();
    turn.requests.joins.push_back({member.slot, std::move(joiner)});
    return true;
}

void Crowd::steer(Member& member, const Run& run) {
    const Level& level = run.world->level();
    const InputLayout& layout = level.game().input;
    if (once_in_seconds(member.by_bot ? 6 : 3)) member.by_bot = !member.by_bot;
    if (!member.by_bot) {
        if (random_.below(20) == 0) member.input = random_input(layout, run.scene, member.slot);
        return;
    }
    const Scene* scene = &run.scene;
    if (level.game().has_secrets) {
        conceal(*run.world, {run.world->viewpoint(member.slot)}, run.scene, shown_);
        scene = &shown_;
    }
    member.input = member.bot.held = level.play(member.bot, *scene, member.slot);
    if (const std::size_t seen = layout.seen_axis(); seen < max_axes) {
        const auto longest = static_cast<std::uint32_t>(std::max<int>(layout.axes[seen].max, 0));
        member.input.axes[seen] = static_cast<std::int16_t>(random_.below(longest + 1));
    }
}

void Crowd::send_command(Member& member, const Simulation& world, Turn& turn) {
    if (member.ticks_until_command > 0) {
        --member.ticks_until_command;
        return;
    }
    std::string text = std::exchange(member.bot.command, {});
    if (text.empty() && once_in_seconds(1)) text = random_command(world, member.slot);
    if (text.empty()) return;
    // A client may send anything, so now and then a command is cut short.
    if (random_.below(8) == 0) text.resize(random_.below(static_cast<std::uint32_t>(text.size())));
    turn.requests.commands.push_back({member.slot, printable(text, max_command_bytes)});
    member.ticks_until_command = ticks_per_second / 6;  // The ticks between are predicted.
}

std::string Crowd::random_command(const Simulation& world, Slot slot) {
    std::vector<std::string> known = options_.commands;
    std::vector<Widget> widgets;
    world.show(slot, widgets);
    for (Widget& widget : widgets) {
        if (!widget.command.empty()) known.push_back(std::move(widget.command));
    }
    return known.empty() ? "" : pick(known);
}

bool Crowd::once_in_seconds(std::uint32_t seconds) {
    return random_.below(seconds * ticks_per_second) == 0;
}

Input Crowd::random_input(const InputLayout& layout, const Scene& scene, Slot slot) {
    Input input{.buttons = static_cast<std::uint16_t>(random_.next() >> 8)};
    const PlayerView* player = scene.player(slot);
    const Entity* body = player != nullptr ? scene.entity(player->entity) : nullptr;
    for (std::size_t i = 0; i < layout.axes.size(); ++i) {
        const Axis& axis = layout.axes[i];
        const float min = axis.min;
        const float max = axis.max;
        float value = min + (random_.unit() * (max - min));
        // A pointer's range may dwarf the level, so half of the time it points near the player.
        const bool pointer = axis.source <= AxisSource::pointer_y;
        if (pointer && body != nullptr && random_.below(2) == 0) {
            const Point at = body->position;
            value =
                (axis.source == AxisSource::pointer_x ? at.x : at.y) + (random_.unit() * 200) - 100;
        }
        input.axes[i] = static_cast<std::int16_t>(std::clamp(value, min, max));
    }
    return input;
}

}  // namespace tickline::testing
