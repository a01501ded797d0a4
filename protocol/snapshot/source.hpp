#pragma once

#include <span>

#include "tickline/events.hpp"
#include "tickline/scene.hpp"

namespace tickline {

// A room's recent scenes, and the encoding work that its clients share.
class SnapshotSource {
public:
    // Once for each tick, before the streams send. `scene` is in order (see put_in_order).
    void record(Tick tick, const Scene& scene, std::span<const Cue> cues);
    // Forgets the history, as at a change of level. Every stream has to start again.
    void reset();
};

}  // namespace tickline
