#include "client/interpolator.hpp"

#include "client/blend.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_history = 64;  // Snapshots kept while no frame is asked for.
constexpr Tick max_bridged_ticks = 30;   // A longer wait for news is a stop, not a slow stream.
constexpr Duration playback_margin = 2ms;

constexpr Timeline::Pace playback_catch_up{.min_rate = 0.01, .max_rate = 0.15, .jump = 500ms};
constexpr Timeline::Pace playback_hold_back{.min_rate = 0.08, .max_rate = 0.25, .jump = 250ms};

// Drops what playback has passed, so that the front is the last item at or before `position`.
void drop_passed(auto& items, double position) {
    auto front = items.begin();
    while (front + 1 != items.end() && (front + 1)->position <= position) ++front;
    items.erase(items.begin(), front);
}

float share_between(double from, double to, double position) {
    return to > from ? static_cast<float>(std::clamp((position - from) / (to - from), 0.0, 1.0))
                     : 0;
}

}  // namespace

void Interpolator::add(Tick tick, const Scene& scene, std::span<const Tick> entity_ticks,
                       Slot watched, Time now) {
    const auto position = static_cast<double>(tick);
    if (empty()) {
        playback_.start(tick - 2, now, now);
        position_ = position;
    } else {
        // Playback needed this snapshot from the moment that it reached the one before.
        lateness_.add(playback_.shift_for(std::max(newest_, tick - max_bridged_ticks), now), now);
    }

    if (!scene.entities.empty() && scene.entities.back().id >= tracks_.size()) {
        tracks_.resize(scene.entities.back().id + std::size_t{1});
    }
    std::size_t next = 0;
    for (std::size_t id = 0; id < tracks_.size(); ++id) {
        Track& track = tracks_[id];
        if (track.size() >= max_history) track.erase(track.begin());
        if (next < scene.entities.size() && scene.entities[next].id == id) {
            add_state(track, scene.entities[next], entity_ticks[next]);
            ++next;
        } else if (!track.empty() && track.back().present) {
            track.push_back({std::max(position, track.back().position), tick, false, {}});
        }
    }

    if (moments_.size() >= max_history) moments_.pop_front();
    const PlayerView* view = scene.player(watched);
    moments_.push_back({position, watched, view != nullptr ? camera_take(scene, *view) : -1,
                        Scene{{}, scene.players, scene.phase, scene.seconds_left}});
    newest_ = tick;
}

void Interpolator::add_state(Track& track, const Entity& entity, Tick tick) const {
    auto position = static_cast<double>(tick);
    if (!track.empty()) {
        Key& last = track.back();
        if (last.present && tick <= last.tick) return;
        if (last.present) {
            // An entity that subsets pass over is played further behind, by as long as it had to
            // wait, and so glides from update to update. It makes up that lag at double speed.
            const Tick passed_over = std::clamp(newest_ - last.tick, Tick{0}, max_bridged_ticks);
            const Tick elapsed = std::min(tick - last.tick, max_bridged_ticks);
            last.position = std::max(last.position, position_);
            position = std::max(position + static_cast<double>(passed_over),
                                last.position + (static_cast<double>(elapsed) / 2));
        }
        position = std::max(position, last.position);
    }
    track.push_back({position, tick, true, entity});
}

void Interpolator::advance(Time now) {
    const Duration target =
        lateness_.empty() ? playback_.shift() : lateness_.get() + playback_margin;
    playback_.steer(target, now, playback_catch_up, playback_hold_back);
    const auto newest = static_cast<double>(newest_);
    position_ = std::clamp(newest + playback_.ticks_since(newest_, now), position_, newest);
    delay_ += (std::chrono::round<Duration>(tick_duration * (newest - position_)) - delay_) / 16;
}

void Interpolator::draw_entities(Scene& scene) {
    for (Track& track : tracks_) {
        if (track.empty()) continue;
        drop_passed(track, position_);
        const Key& from = track.front();
        if (!from.present || from.position > position_) continue;
        Entity& drawn = scene.entities.emplace_back(from.entity);
        if (track.size() > 1 && track[1].present) {
            blend(drawn, track[1].entity,
                  share_between(from.position, track[1].position, position_));
        }
    }
}

Slot Interpolator::draw(Time now, Scene& scene) {
    advance(now);
    drop_passed(moments_, position_);
    const Moment& from = moments_.front();
    scene = from.scene;
    draw_entities(scene);

    if (moments_.size() > 1 && moments_[1].camera_take == from.camera_take) {
        const Moment& to = moments_[1];
        const auto drawn = std::ranges::find(scene.players, from.watched, &PlayerView::slot);
        const PlayerView* other = to.scene.player(from.watched);
        if (drawn != scene.players.end() && other != nullptr) {
            blend(*drawn, *other, share_between(from.position, to.position, position_));
        }
    }
    return from.watched;
}

}  // namespace tickline
