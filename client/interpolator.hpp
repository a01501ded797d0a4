#pragma once

#include <deque>
#include <span>
#include <vector>

#include "client/recent_peak.hpp"
#include "client/timeline.hpp"
#include "tickline/scene.hpp"

namespace tickline {

// Plays an epoch's snapshots back, just far enough behind that the next one is nearly always there.
// It never guesses ahead: when snapshots stop, so does the picture.
class Interpolator {
public:
    // Ticks ascend. `entity_ticks` says which tick each of the scene's entities is from.
    void add(Tick tick, const Scene& scene, std::span<const Tick> entity_ticks, Slot watched,
             Time now);
    [[nodiscard]] bool empty() const { return moments_.empty(); }

    // Returns the watched player. Not while empty.
    Slot draw(Time now, Scene& scene);
    [[nodiscard]] Tick drawn_tick() const { return static_cast<Tick>(position_); }
    [[nodiscard]] double position() const { return position_; }  // That tick, with its fraction.
    [[nodiscard]] Duration delay() const { return delay_; }      // Behind the newest snapshot.

private:
    // Positions on the timeline are ticks with a fraction.
    struct Key {
        double position = 0;
        Tick tick = 0;
        bool present = false;
        Entity entity;
    };
    using Track = std::vector<Key>;

    // All of a snapshot but its entities.
    struct Moment {
        double position = 0;
        Slot watched = no_slot;
        int camera_take = 0;
        Scene scene;
    };

    void add_state(Track& track, const Entity& entity, Tick tick) const;
    void advance(Time now);
    void draw_entities(Scene& scene);

    Timeline playback_;
    RecentPeak lateness_;  // As shifts of playback_.
    Tick newest_ = 0;
    double position_ = 0;
    Duration delay_{};
    std::vector<Track> tracks_;  // By entity id.
    std::deque<Moment> moments_;
};

}  // namespace tickline
