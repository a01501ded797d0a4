#include "server/rooms/view_sync.hpp"

#include "sim/limits.hpp"
#include "sim/visibility.hpp"
#include "tickline/expect.hpp"

namespace tickline {
namespace {

// Hashes go on differing until the view has made the round trip, so views need a pace of their own.
constexpr Tick ticks_between_views = 6;
// Views take at most one in so many of a narrow link's bytes, lest they crowd snapshots out.
constexpr std::size_t link_shares = 8;
// A client whose inputs all come late is never compared, and is certainly wrong.
constexpr Tick max_ticks_unchecked = 30;
constexpr std::size_t view_part_bytes = max_unreliable_bytes - 80;  // Less the envelope.

}  // namespace

std::size_t ViewSync::check(const Simulation& world, Slot slot, Tick tick,
                            std::uint32_t expected_hash, std::size_t link_rate, Link& link,
                            Scratch& scratch) {
    const Tick waited = tick - sent_at_;
    const bool paid_off = static_cast<std::size_t>(waited) * link_rate >=
                          sent_bytes_ * ticks_per_second * link_shares;
    const bool may_send =
        link_rate > 0 && (sent_at_ < 0 || (waited >= ticks_between_views && paid_off));
    const bool recently_agreed = agreed_at_ >= 0 && tick - agreed_at_ < max_ticks_unchecked;
    if (expected_hash == 0 && (recently_agreed || !may_send)) return 0;

    scratch.view.clear();
    world.save_view(slot, scratch.view);
    if (expected_hash == (static_cast<std::uint32_t>(scratch.view.hash()) | 1)) {
        agreed_at_ = tick;
        return 0;
    }
    if (!may_send) return 0;
    withheld_ = world.level().game().has_secrets && gives_away(scratch.view.bytes(), world, slot);
    if (withheld_) return 0;
    send(scratch.view.bytes(), tick, link, scratch.builder);
    sent_at_ = tick;
    sent_bytes_ = scratch.view.bytes().size();
    return sent_bytes_;
}

void ViewSync::send(Bytes view, Tick tick, Link& link,
                    flatbuffers::FlatBufferBuilder& builder) const {
    const std::size_t parts = (view.size() + view_part_bytes - 1) / view_part_bytes;
    expect(view.size() <= max_view_bytes, "an exact view takes at most 32 KiB");
    for (std::size_t part = 0; part < parts; ++part) {
        const Bytes rest = view.subspan(part * view_part_bytes);
        builder.Clear();
        const auto bytes =
            builder.CreateVector(rest.data(), std::min(rest.size(), view_part_bytes));
        link.send_unreliable(finish_message(
            builder, wire::CreateExactView(builder, epoch_, tick, static_cast<std::uint8_t>(part),
                                           static_cast<std::uint8_t>(parts), bytes)));
    }
}

}  // namespace tickline
