#pragma once

#include <deque>
#include <vector>

#include "protocol/snapshot/decoder.hpp"

namespace tickline {

// Decides when each cue plays. The own player's come twice, first predicted and then from the
// server, perhaps a few ticks apart; whichever is first plays at once and the other is dropped.
class CueQueue {
public:
    // A cue that the prediction cannot know of waits until its tick is drawn.
    void add_remote(const TimedCue& cue);
    void add_predicted(const TimedCue& cue) { add_own(cue, Source::predicted); }
    void add_confirmed(const TimedCue& cue) { add_own(cue, Source::confirmed); }
    // After a correction, what was predicted may be predicted again, on another tick.
    void doubt_predictions();

    // Appends what is to start now. Cues that have waited too long are dropped, not played late.
    void take(Tick drawn_tick, std::vector<Cue>& cues);

private:
    enum class Source : std::uint8_t { predicted, doubted, confirmed };
    struct Unpaired {
        TimedCue cue;
        Source source = Source::predicted;
    };

    void add_own(const TimedCue& cue, Source source);

    std::deque<Unpaired> unpaired_;
    std::deque<TimedCue> own_;
    std::deque<TimedCue> remote_;
};

}  // namespace tickline
