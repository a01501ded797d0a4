#include "protocol/snapshot/stream.hpp"

#include "tickline/expect.hpp"

namespace tickline {
namespace {

// Below this a subset is mostly overhead, so a smaller budget gets fewer instead.
constexpr std::size_t min_delta_limit_bytes = 256;
constexpr std::size_t delta_bytes_per_cue = 16;
// Full snapshots come less often, down to this rate, before they turn into subsets.
constexpr std::size_t min_fulls_per_second = 15;
constexpr std::size_t max_full_bytes = 6 * snapshot::full_part_bytes;
constexpr Tick full_cue_ticks = 30;

// Nothing is known of the link before the first acknowledgement, or while they are overdue, and
// snapshots without a baseline are large.
constexpr Tick opening_ticks = 30;
constexpr std::int32_t opening_rate = 32'000;
constexpr std::int32_t unheard_rate = 16'000;

constexpr Tick max_ledger_idle_ticks = Tick{5} * ticks_per_second;

}  // namespace

void SnapshotStream::start(std::uint32_t epoch, std::uint32_t max_bytes_per_second,
                           std::uint8_t client_format) {
    *this = {};
    reads_deltas_ = client_format == delta_format;
    epoch_ = epoch;
    pacer_ = snapshot::Pacer(max_bytes_per_second);
}

void SnapshotStream::restart() {
    SnapshotStream fresh;
    fresh.epoch_ = epoch_;
    fresh.reads_deltas_ = reads_deltas_;
    fresh.pacer_ = pacer_;
    *this = std::move(fresh);
}

void SnapshotStream::acknowledge(Tick ack_tick, std::uint32_t ack_bits, Time now) {
    if (ack_tick < 0 || ack_tick < first_tick_ || ack_tick > last_sent_) return;
    const std::uint64_t decoded = (std::uint64_t{ack_bits} << 1) | 1;
    const Tick age = tick_ - ack_tick;
    if (ack_tick > acked_) {
        const auto news = static_cast<unsigned>(std::min<Tick>(ack_tick - acked_, 33));
        const auto count = static_cast<unsigned>(std::popcount(snapshot::low_bits(decoded, news)));
        pacer_.on_acknowledged(ack_tick, count, duration_of(age) + (now - time_), now);
        acked_ = ack_tick;
    }
    if (age > snapshot::max_age) return;

    const std::uint64_t acked = decoded << age;
    if (const std::uint64_t whole = acked & sent_whole_; whole != 0) {
        usable_ |= whole;
        whole_base_ = std::max(whole_base_, tick_ - std::countr_zero(whole));
        delta_base_ = std::max(delta_base_, whole_base_);
    }
    for (std::uint64_t subsets = acked & unacked_subsets_; subsets != 0; subsets &= subsets - 1) {
        const Tick tick = tick_ - std::countr_zero(subsets);
        ledger_->acknowledge(tick);
        delta_base_ = std::max(delta_base_, tick);
    }
    unacked_subsets_ &= ~acked;
}

SnapshotSent SnapshotStream::send(SnapshotSource& source, Slot watched, const InputReport& report,
                                  Link& link, Time now) {
    const Tick tick = source.history_.tick();
    if (tick <= tick_) return {};
    age_to(tick);
    source.history_.keep(oldest_baseline());
    time_ = now;
    if (watched != watched_) {
        watched_ = watched;
        watched_since_ = tick;
    }
    if (!pacer_.may_send(rate_cap()) || link.backed_up()) return {};

    const snapshot::RecordedFrame& frame = source.history_.newest();
    const snapshot::Personal personal{report, watched, frame.view(watched), frame.round};
    const SnapshotSent sent = acked_ < 0 || !reads_deltas_ ? send_full(source, personal, link)
                                                           : send_delta(source, personal, link);
    pacer_.on_sent(tick, sent.bytes, sent.messages);
    last_sent_ = tick;
    return sent;
}

std::int32_t SnapshotStream::rate_cap() const {
    if (acked_ < 0) {
        return tick_ - first_tick_ < opening_ticks ? opening_rate : snapshot::Pacer::unlimited;
    }
    const bool in_touch =
        (delta_base_ >= 0 || !reads_deltas_) && !pacer_.is_overdue(duration_of(tick_ - acked_));
    return in_touch ? snapshot::Pacer::unlimited : unheard_rate;
}

// The age of the oldest frame that a later delta may build on.
unsigned SnapshotStream::oldest_baseline() const {
    if (whole_base_ >= 0 && tick_ - whole_base_ <= snapshot::max_age) {
        return static_cast<unsigned>(tick_ - whole_base_);
    }
    if (ledger_ != nullptr) return snapshot::max_age;
    return static_cast<unsigned>(std::bit_width(sent_whole_));
}

void SnapshotStream::age_to(Tick tick) {
    if (first_tick_ < 0) first_tick_ = tick;
    const Tick passed = tick - tick_;
    sent_whole_ = passed > snapshot::max_age ? 0 : sent_whole_ << passed;
    usable_ = passed > snapshot::max_age ? 0 : usable_ << passed;
    unacked_subsets_ = passed > snapshot::max_age ? 0 : unacked_subsets_ << passed;
    tick_ = tick;
    if (delta_base_ >= 0 && tick - delta_base_ > snapshot::max_age) forget_baselines();
    if (ledger_ == nullptr) return;
    if (tick - last_subset_ > max_ledger_idle_ticks || ledger_->is_worn_out(tick)) {
        ledger_.reset();
        unacked_subsets_ = 0;
    }
}

// A client may have fallen silent because it lacks what it claimed to have. Starting from nothing
// mends that too.
void SnapshotStream::forget_baselines() {
    delta_base_ = whole_base_ = -1;
    usable_ = 0;
    if (ledger_ != nullptr) ledger_->forget();
}

SnapshotSent SnapshotStream::send_full(SnapshotSource& source, const snapshot::Personal& personal,
                                       Link& link) {
    snapshot::History& history = source.history_;
    snapshot::FullWriter& writer = source.full_writer();
    const std::size_t limit = std::clamp(pacer_.bytes_per_second() / min_fulls_per_second,
                                         snapshot::full_part_bytes, max_full_bytes);
    std::size_t deferred = 0;
    if (full_bytes(history.newest()) <= limit) {
        writer.choose_all(history.newest());
    } else {
        deferred = writer.choose_subset(history, source.catalogue(), {watched_, last_sent_}, limit);
    }
    const Tick known = std::max(first_tick_ - 1, std::min(last_sent_, tick_ - full_cue_ticks));
    const auto cues = history.choose_cues({known, last_sent_, watched_, snapshot::max_full_cues});
    const snapshot::MessagesSent sent = writer.send(link, epoch_, tick_, personal, cues.cues);
    return {SnapshotKind::full, sent.messages, deferred, cues.dropped, sent.bytes};
}

SnapshotSent SnapshotStream::send_delta(SnapshotSource& source, const snapshot::Personal& personal,
                                        Link& link) {
    snapshot::History& history = source.history_;
    const std::size_t limit = std::clamp(pacer_.bytes_per_second() / ticks_per_second,
                                         min_delta_limit_bytes, snapshot::max_delta_bytes);
    const auto cues =
        history.choose_cues({std::max(first_tick_ - 1, delta_base_), last_sent_, watched_,
                             std::min(limit / delta_bytes_per_cue, snapshot::max_delta_cues)});
    SnapshotSent sent{SnapshotKind::delta, 1, 0, cues.dropped};
    snapshot::BitBuffer buffer;  // NOLINT(*-member-init): only what is written is read.
    snapshot::BitWriter out(buffer.data());
    std::uint32_t digest = history.newest().whole_digest;

    unsigned whole_age = history.age_of(whole_base_);
    if (whole_age > 0 && limit >= max_unreliable_bytes) {
        whole_age = source.shared_age(whole_age, usable_);
    }
    const auto whole = source.whole_delta(whole_age, limit * 8);
    if (whole) {
        write_front(out, history, {epoch_, tick_, whole_age, false}, personal);
        write_cues(out, cues.cues, tick_);
    }
    if (whole && out.bits() + whole->bits + snapshot::checksum_bits <= limit * 8) {
        out.append(*whole);
        if (whole_age > 0) {
            // The client lets go of all that is older than this baseline.
            const std::uint64_t held = ~std::uint64_t{0} >> (snapshot::max_age - whole_age);
            sent_whole_ &= held;
            usable_ &= held;
        }
        sent_whole_ |= 1;
    } else {
        out = snapshot::BitWriter(buffer.data());
        const unsigned age = history.age_of(delta_base_);
        write_front(out, history, {epoch_, tick_, age, true}, personal);
        write_cues(out, cues.cues, tick_);
        if (ledger_ == nullptr) ledger_ = std::make_unique<snapshot::SubsetLedger>(tick_);
        const snapshot::SubsetWritten subset =
            ledger_->write(out, subset_limit(source, limit) * 8, history, source.catalogue(),
                           {watched_, last_sent_}, whole_base_, age);
        (subset.closes ? sent_whole_ : unacked_subsets_) |= 1;
        last_subset_ = tick_;
        digest = subset.digest;
        sent.kind = SnapshotKind::subset;
        sent.entities_deferred = subset.entities_deferred;
    }
    out.field(checksum_of(epoch_, tick_, personal, digest), snapshot::checksum_bits);
    expect(!out.overflowed(), "a delta fits in two datagrams");
    const snapshot::MessagesSent halves = snapshot::send_in_halves(link, out.bytes(), tick_);
    sent.messages = halves.messages;
    sent.bytes = halves.bytes;
    return sent;
}

// A subset takes a second message only to catch up, where whole deltas would then do.
std::size_t SnapshotStream::subset_limit(SnapshotSource& source, std::size_t limit) const {
    if (limit <= max_unreliable_bytes) return limit;
    constexpr std::size_t whole_bits_per_subset_byte = 5;  // The rest names units and their ages.
    const unsigned age = source.history_.age_of(delta_base_);
    const bool may_close = age > 0 && source.whole_delta(age, limit * whole_bits_per_subset_byte);
    return may_close ? limit : max_unreliable_bytes;
}

void SnapshotStream::write_front(snapshot::BitWriter& out, const snapshot::History& history,
                                 const snapshot::DeltaHeader& header,
                                 const snapshot::Personal& personal) const {
    const snapshot::RecordedFrame& frame = history.baseline(header.age);
    const Slot watched = frame.tick >= watched_since_ ? watched_ : no_slot;
    write_header(out, header);
    write_personal(out, {{}, watched, frame.view(watched), frame.round}, personal, tick_);
}

}  // namespace tickline
