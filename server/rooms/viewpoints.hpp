#pragma once

#include <memory>
#include <vector>

#include "protocol/snapshot/source.hpp"
#include "sim/visibility.hpp"

namespace tickline {

// The scenes of a room whose game has secrets. Each is made from what one viewer may see before
// anything is encoded, so no encoder can give more away, and all who see the same share it.
class Viewpoints {
public:
    class Share {
    public:
        explicit Share(Viewer viewer) : viewer_(viewer) {}

        [[nodiscard]] const Scene& scene() const { return scene_; }
        // Made on demand, since a bot needs none.
        SnapshotSource& snapshots(const Simulation& world, std::span<const Cue> cues);

    private:
        friend Viewpoints;

        Viewer viewer_;
        Tick tick_ = -1;
        Tick recorded_ = -1;
        Scene scene_;
        std::vector<Cue> cues_;
        std::unique_ptr<SnapshotSource> snapshots_;
    };

    Share& share(Viewer viewer, Tick tick, const Simulation& world, const Scene& whole);
    void forget_unused(Tick tick);
    void clear() { shares_.clear(); }
    [[nodiscard]] std::size_t size() const { return shares_.size(); }

private:
    std::vector<std::unique_ptr<Share>> shares_;
};

}  // namespace tickline
