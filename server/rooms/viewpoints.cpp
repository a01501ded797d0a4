#include "server/rooms/viewpoints.hpp"

#include <algorithm>

namespace tickline {

SnapshotSource& Viewpoints::Share::snapshots(const Simulation& world, std::span<const Cue> cues) {
    if (recorded_ == tick_) return *snapshots_;
    // A source needs every tick, and none is recorded while only bots look.
    if (snapshots_ && recorded_ != tick_ - 1) snapshots_->reset();
    recorded_ = tick_;
    cues_.clear();
    std::ranges::copy_if(cues, std::back_inserter(cues_),
                         [&](const Cue& cue) { return is_audible(cue, world, viewer_, scene_); });
    if (!snapshots_) snapshots_ = std::make_unique<SnapshotSource>();
    snapshots_->record(tick_, scene_, cues_);
    return *snapshots_;
}

Viewpoints::Share& Viewpoints::share(Viewer viewer, Tick tick, const Simulation& world,
                                     const Scene& whole) {
    const auto found =
        std::ranges::find_if(shares_, [&](const auto& each) { return each->viewer_ == viewer; });
    Share& share =
        found != shares_.end() ? **found : *shares_.emplace_back(std::make_unique<Share>(viewer));
    if (share.tick_ != tick) conceal(world, viewer, whole, share.scene_);
    share.tick_ = tick;
    return share;
}

void Viewpoints::forget_unused(Tick tick) {
    std::erase_if(shares_,
                  [&](const auto& share) { return tick - share->tick_ > ticks_per_second; });
}

}  // namespace tickline
