#include "client/cue_queue.hpp"

#include <cstdlib>

namespace tickline {
namespace {

constexpr std::size_t max_queued_cues = 1024;  // Beyond it, the oldest go unheard.
constexpr Tick max_cue_offset = 30;            // Further apart, two cues are not one event.
constexpr Tick max_cue_age = 30;
constexpr Tick max_pairing_wait = 300;

template <class T>
void push_bounded(std::deque<T>& queue, const T& item) {
    if (queue.size() >= max_queued_cues) queue.pop_front();
    queue.push_back(item);
}

}  // namespace

void CueQueue::add_remote(const TimedCue& cue) {
    push_bounded(remote_, cue);
}

void CueQueue::add_own(const TimedCue& cue, Source source) {
    std::erase_if(unpaired_,
                  [&](const Unpaired& old) { return old.cue.tick < cue.tick - max_pairing_wait; });
    auto twin = unpaired_.end();
    Tick nearest = max_cue_offset + 1;
    for (auto other = unpaired_.begin(); other != unpaired_.end(); ++other) {
        const Tick offset = std::abs(other->cue.tick - cue.tick);
        if (other->source != source && other->cue.cue == cue.cue && offset < nearest) {
            twin = other;
            nearest = offset;
        }
    }

    if (twin == unpaired_.end()) {
        push_bounded(unpaired_, {cue, source});
        push_bounded(own_, cue);
    } else if (twin->source == Source::doubted && source == Source::predicted) {
        *twin = {cue, source};
    } else {
        unpaired_.erase(twin);
    }
}

void CueQueue::doubt_predictions() {
    for (Unpaired& played : unpaired_) {
        if (played.source == Source::predicted) played.source = Source::doubted;
    }
}

void CueQueue::take(Tick drawn_tick, std::vector<Cue>& cues) {
    const auto play_first = [&](std::deque<TimedCue>& queue) {
        if (queue.front().tick >= drawn_tick - max_cue_age) cues.push_back(queue.front().cue);
        queue.pop_front();
    };
    while (!own_.empty()) play_first(own_);
    while (!remote_.empty() && remote_.front().tick <= drawn_tick) play_first(remote_);
}

}  // namespace tickline
