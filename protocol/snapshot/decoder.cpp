#include "protocol/snapshot/decoder.hpp"

#include "protocol/snapshot/quantise.hpp"
#include "protocol/wire.hpp"

namespace tickline {

void SnapshotDecoder::start(std::uint32_t epoch) {
    epoch_ = epoch;
    tick_ = -1;
    acks_ = {};
    held_count_ = 0;
    new_cues_.clear();
    full_reader_.clear();
    halves_.clear();
}

Decoded SnapshotDecoder::decode(Bytes message) {
    if (is_delta(message))
        return snapshot::is_half(message) ? decode_half(message) : decode_delta(message);
    const wire::Message* verified = verify_message(message);
    const auto* part = verified != nullptr ? verified->body_as_FullSnapshot() : nullptr;
    return part != nullptr ? decode(*part) : Decoded::malformed;
}

Decoded SnapshotDecoder::decode(const wire::FullSnapshot& part) {
    if (part.tick() < 0 || part.tick() >= snapshot::tick_limit) return Decoded::malformed;
    if (part.epoch() != epoch_ || part.tick() <= tick_) return Decoded::stale;
    using Progress = snapshot::FullReader::Progress;
    const Progress progress = full_reader_.add(part);
    if (progress == Progress::malformed) return Decoded::malformed;
    if (progress == Progress::stale) return Decoded::stale;
    // No delta builds on a full snapshot. Acknowledging one only asks for deltas, so any part does.
    acknowledge(part.tick());
    if (progress == Progress::partial) return Decoded::partial;

    Held& draft = begin_draft(part.tick());
    full_reader_.read(draft.frame, draft_cues_);
    draft.personal = full_reader_.personal();
    draft.frame.round = draft.personal.round;
    draft.whole = !full_reader_.is_subset();
    if (!draft.frame.well_formed()) return Decoded::malformed;
    if (!draft.whole) merge(draft.frame, full_reader_.replaced(draft.frame));
    accept_draft(part.tick());
    return Decoded::fresh;
}

Decoded SnapshotDecoder::decode_half(Bytes message) {
    using Progress = snapshot::HalfJoiner::Progress;
    if ((message[0] >> 1) != snapshot::low_bits(epoch_, snapshot::epoch_bits))
        return Decoded::stale;
    const Progress progress = halves_.add(message, tick_);
    if (progress == Progress::complete) return decode_delta(halves_.delta());
    return progress == Progress::partial ? Decoded::partial : Decoded::stale;
}

Decoded SnapshotDecoder::decode_delta(Bytes message) {
    snapshot::BitReader in(message);
    const snapshot::DeltaHeader header = read_header(in, tick_);
    if (!in.ok() || header.tick >= snapshot::tick_limit) return Decoded::malformed;
    if (header.epoch != snapshot::low_bits(epoch_, snapshot::epoch_bits)) return Decoded::stale;
    if (header.age > 0 && held_count_ == 0) return Decoded::missing_baseline;
    if (header.tick <= tick_) return Decoded::stale;

    Held& draft = begin_draft(header.tick);
    const Held* base = baseline(header.tick, header.age);
    if (base == nullptr || !(header.subset || base->whole)) return Decoded::missing_baseline;
    draft.personal = read_personal(in, base->personal, header.tick);
    draft.frame.round = draft.personal.round;
    read_cues(in, draft_cues_, header.tick);
    std::uint32_t digest = 0;
    if (header.subset) {
        const Decoded outcome = read_subset_body(in, header.age, draft, digest);
        if (outcome != Decoded::fresh) return outcome;
    } else {
        read_whole(in, base->frame, draft.frame, header.age);
        in.require(draft.frame.well_formed());
        digest = draft.frame.digest();
    }
    const std::uint64_t checksum = in.field(snapshot::checksum_bits);
    if (!in.finished()) return Decoded::malformed;
    if (checksum != checksum_of(epoch_, header.tick, draft.personal, digest)) {
        return Decoded::checksum_mismatch;
    }
    // Once the server has built on a whole scene, it never goes back to anything older.
    const bool on_whole = !header.subset && header.age > 0;
    accept_draft(header.tick - (on_whole ? header.age : snapshot::max_age - 1));
    acknowledge(header.tick);
    return Decoded::fresh;
}

Decoded SnapshotDecoder::read_subset_body(snapshot::BitReader& in, unsigned age, Held& draft,
                                          std::uint32_t& digest) {
    const auto frame_aged = [&](unsigned ticks) {
        const Held* held = baseline(draft.frame.tick, ticks);
        return held != nullptr ? &held->frame : nullptr;
    };
    const snapshot::SubsetRead subset = read_subset(in, frame_aged, age, draft.frame);
    if (!subset.has_baselines) return Decoded::missing_baseline;
    if (!in.ok() || !draft.frame.well_formed()) return Decoded::malformed;
    merge(draft.frame, subset.replaced);
    draft.whole = subset.closes;
    if (subset.closes) draft.frame = draft_merged_.frame;
    digest = draft.frame.digest();
    return Decoded::fresh;
}

const SnapshotDecoder::Held& SnapshotDecoder::newest() const {
    return held_count_ > 0 ? held_[held_count_ - 1] : *baseline(0, 0);
}

const SnapshotDecoder::Held* SnapshotDecoder::baseline(Tick tick, unsigned age) const {
    static const Held nothing{};
    if (age == 0) return &nothing;
    const auto held = std::span{held_}.first(held_count_);
    // Unless a snapshot has been lost since, it lies `age` places back.
    if (age <= held.size() && held[held.size() - age].frame.tick == tick - age) {
        return &held[held.size() - age];
    }
    const auto tick_of = [](const Held& one) { return one.frame.tick; };
    const auto found = std::ranges::lower_bound(held, tick - age, {}, tick_of);
    return found != held.end() && tick_of(*found) == tick - age ? &*found : nullptr;
}

SnapshotDecoder::Held& SnapshotDecoder::begin_draft(Tick tick) {
    if (held_.size() == held_count_) held_.emplace_back();
    Held& draft = held_[held_count_];
    draft.frame.tick = tick;
    draft.frame.entities.clear();
    draft.frame.rows.clear();
    draft.whole = true;
    draft_cues_.clear();
    return draft;
}

void SnapshotDecoder::merge(const snapshot::Frame& subset, const snapshot::KeySet& replaced) {
    if (is_subset()) {
        draft_merged_.merge(merged_.frame, merged_.ticks, subset, replaced);
    } else {
        draft_merged_.merge(newest().frame, {}, subset, replaced);
    }
}

void SnapshotDecoder::accept_draft(Tick oldest_needed) {
    const auto held = std::span{held_}.first(++held_count_);
    if (!held.back().whole) std::swap(merged_, draft_merged_);
    std::erase_if(draft_cues_, [&](const TimedCue& timed) { return timed.tick <= tick_; });
    std::swap(new_cues_, draft_cues_);
    tick_ = held.back().frame.tick;

    // The frames let go move to the back, where the next drafts reuse their memory.
    const auto needed = std::ranges::find_if(
        held, [&](const Held& one) { return one.frame.tick >= oldest_needed; });
    std::rotate(held.begin(), needed, held.end());
    held_count_ = static_cast<std::size_t>(held.end() - needed);
}

void SnapshotDecoder::acknowledge(Tick tick) {
    const Tick passed = tick - acks_.tick;
    if (passed <= 0) return;
    const bool in_reach = acks_.tick >= 0 && passed <= 32;
    const std::uint64_t decoded = (std::uint64_t{acks_.bits} << 1) | 1;
    acks_ = {tick, in_reach ? static_cast<std::uint32_t>(decoded << (passed - 1)) : 0};
}

void SnapshotDecoder::read_scene(Scene& scene) const {
    const Held& held = newest();
    unpack(held.whole ? held.frame : merged_.frame, watched(), held.personal.view, scene);
}

void SnapshotDecoder::read_scene(Scene& scene, std::vector<Tick>& entity_ticks) const {
    read_scene(scene);
    if (is_subset()) {
        entity_ticks = merged_.ticks;
    } else {
        entity_ticks.assign(scene.entities.size(), tick_);
    }
}

}  // namespace tickline
