#pragma once

#include <algorithm>

#include "protocol/snapshot/trail.hpp"

namespace tickline::snapshot {

struct RecordedFrame : Frame {
    std::vector<View> views;  // One for each row.
    std::uint32_t whole_digest = 0;

    [[nodiscard]] View view(Slot slot) const;  // Zero if the slot is empty.
};

// Which cues a snapshot is to carry.
struct CueRequest {
    Tick known = -1;  // The client has all cues up to this tick.
    Tick sent = -1;   // Those up to this one have had their first chance.
    Slot watched = no_slot;
    std::size_t limit = 0;
};

struct CueChoice {
    std::span<const TimedCue> cues;  // Oldest first.
    std::size_t dropped = 0;         // Left out without ever having been sent.
};

// A room's cues of the last history_ticks, and as many of those frames as its clients build on.
class History {
public:
    void record(Tick tick, const Scene& scene, std::span<const Cue> cues);
    void clear();
    // Asks that the frame of this age, and all later ones, outlast the next record().
    void keep(unsigned age) { kept_ = std::max(kept_, std::min(age + 1, max_age)); }

    [[nodiscard]] Tick tick() const { return tick_; }  // -1 while empty.
    [[nodiscard]] const RecordedFrame& newest() const { return frames_[ring_index(tick_)]; }
    [[nodiscard]] const RecordedFrame& previous() const;     // Empty if there is none.
    [[nodiscard]] Trails trails() const { return trails_; }  // Of the newest frame.
    // 0 if that tick's frame is not held.
    [[nodiscard]] unsigned age_of(Tick tick) const;
    // For an age from age_of(). 0 gives an empty frame.
    [[nodiscard]] const RecordedFrame& baseline(unsigned age) const {
        return age == 0 ? empty_ : frames_[ring_index(tick_ - age)];
    }
    // Every unit that a client may have heard of.
    [[nodiscard]] const KeySet& keys_used() const { return keys_used_; }

    // Past the limit, the watched player's cues go first, then the newest. Valid until the next
    // call.
    CueChoice choose_cues(const CueRequest& request);

private:
    // Enough for a round trip of 200 ms, so that most rooms never allocate a frame.
    static constexpr unsigned min_reach = 16;

    void recycle_frames();
    void reserve_for(const Scene& scene);
    void record_entities(const Scene& scene, const Frame& before, Frame& frame);
    void record_cues(std::span<const Cue> cues);

    Tick tick_ = -1;
    Tick previous_tick_ = -1;
    Tick oldest_ = 0;  // No frame before it is held.
    // The oldest ages asked for, in this period and the one before.
    unsigned kept_ = min_reach;
    unsigned kept_before_ = min_reach;
    std::vector<Trail> trails_;
    std::vector<Trail> former_trails_;
    std::vector<TimedCue> cues_;
    std::vector<TimedCue> chosen_cues_;
    RecordedFrame empty_;
    std::array<RecordedFrame, history_ticks> frames_;
    KeySet keys_used_;
};

}  // namespace tickline::snapshot
