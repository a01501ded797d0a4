#include "protocol/snapshot/source.hpp"

namespace tickline {

void SnapshotSource::record(Tick tick, const Scene& scene, std::span<const Cue> cues) {
    history_.record(tick, scene, cues);
    ages_encoded_ = 0;
    store_.clear();
    if (catalogue_ == nullptr) return;
    constexpr Tick max_idle_ticks = Tick{5} * ticks_per_second;
    if (tick - catalogue_used_ > max_idle_ticks) {
        catalogue_.reset();
    } else {
        catalogue_->update();
    }
}

void SnapshotSource::reset() {
    history_.clear();
    catalogue_.reset();
}

snapshot::BitSpan SnapshotSource::whole_delta(unsigned age) {
    const std::uint64_t bit = std::uint64_t{1} << age;
    if ((ages_encoded_ & bit) == 0) {
        ages_encoded_ |= bit;
        whole_deltas_[age] = store_.add([&](snapshot::BitWriter& out) {
            write_whole(out, history_.baseline(age), history_.newest(), age);
        });
    }
    return store_[whole_deltas_[age]];
}

snapshot::Catalogue& SnapshotSource::catalogue() {
    if (catalogue_ == nullptr) catalogue_ = std::make_unique<snapshot::Catalogue>(history_);
    catalogue_used_ = history_.tick();
    return *catalogue_;
}

snapshot::FullWriter& SnapshotSource::full_writer() {
    if (full_writer_ == nullptr) full_writer_ = std::make_unique<snapshot::FullWriter>();
    return *full_writer_;
}

}  // namespace tickline
