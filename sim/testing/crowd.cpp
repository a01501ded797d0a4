#include "sim/testing/crowd.hpp"

#include <algorithm>

namespace tickline::testing {

Crowd::Crowd(const GameType& game, Slot first, std::size_t count, std::uint32_t seed)
    : game_(game), random_(seed * 0x9E3779B1) {  // Small seeds start xorshift on small numbers.
    for (std::size_t i = 0; i < count; ++i) {
        members_.push_back({.slot = static_cast<Slot>(first + i), .bot = {Random{random_.next()}}});
    }
}

std::vector<PlayerInput> Crowd::next(const Scene& scene) {
    std::vector<PlayerInput> inputs;
    for (Member& member : members_) {
        // The first is there throughout, so that whatever takes one player long is reached too.
        const bool stays = &member == &members_.front();
        Presence presence = Presence::playing;
        if (!member.present) {
            if (!stays && !once_in_seconds(1)) continue;
            presence = Presence::joining;
        } else if (!stays && once_in_seconds(20)) {
            presence = Presence::leaving;
        }
        member.present = presence != Presence::leaving;

        if (once_in_seconds(member.by_bot ? 6 : 3)) member.by_bot = !member.by_bot;
        if (member.by_bot && game_.play != nullptr) {
            member.input = member.bot.held = game_.play(member.bot, scene, member.slot);
        } else if (random_.below(20) == 0) {
            member.input = random_input(scene, member.slot);
        }
        inputs.push_back({member.slot, presence, game_.input.limit(member.input)});
    }
    return inputs;
}

bool Crowd::once_in_seconds(std::uint32_t seconds) {
    return random_.below(seconds * ticks_per_second) == 0;
}

Input Crowd::random_input(const Scene& scene, Slot slot) {
    Input input{.buttons = static_cast<std::uint16_t>(random_.next() >> 8)};
    const PlayerView* player = scene.player(slot);
    const Entity* body = player != nullptr ? scene.entity(player->entity) : nullptr;
    for (std::size_t i = 0; i < game_.input.axes.size(); ++i) {
        const Axis& axis = game_.input.axes[i];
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
