#include "protocol/channel/reliable.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "protocol/channel/settings.hpp"

namespace tickline::channel {
namespace {

// Counted for each fragment, so that empty messages cannot fill memory either.
constexpr std::size_t bookkeeping_bytes = 96;

constexpr Duration first_patience = std::chrono::milliseconds{150};
constexpr Duration max_patience = std::chrono::seconds{1};
constexpr Duration ack_delay = std::chrono::milliseconds{20};  // A peer may look once a frame.

}  // namespace

bool Outbox::push(Bytes message) {
    if (message.size() > limits_.max_message_bytes) return false;
    const std::size_t count = (message.size() / max_fragment_bytes) + 1;
    largest_message_ = std::max(largest_message_, message.size());
    const std::size_t room = limits_.max_queued_bytes + (2 * largest_message_);
    if (queued_bytes_ + message.size() + (count * bookkeeping_bytes) > room) return false;
    for (bool last = false; !last;) {
        const Bytes piece = message.first(std::min(message.size(), max_fragment_bytes));
        message = message.subspan(piece.size());
        last = message.empty();

        const auto number = static_cast<std::uint16_t>(base_ + fragments_.size());
        std::vector<std::uint8_t> body(sizeof number + piece.size());
        std::memcpy(body.data(), &number, sizeof number);
        std::ranges::copy(piece, body.begin() + sizeof number);
        queued_bytes_ += body.size() + bookkeeping_bytes;
        fragments_.push_back({.body = std::move(body), .last = last});
    }
    return true;
}

void Outbox::transmit(Time now, const Transmit& send) {
    deadline_ = never;
    in_flight_ = 0;
    for (Fragment& fragment : fragments_) {
        if (in_flight_ == limits_.window) break;
        ++in_flight_;
        if (fragment.acknowledged) continue;
        if (fragment.due <= now) {
            if (fragment.transmissions == 0) fragment.first_sent = now;
            send(fragment.body, fragment.last, fragment.transmissions > 0);
            fragment.due = now + patience(++fragment.transmissions);
        }
        deadline_ = std::min(deadline_, fragment.due);
    }
}

bool Outbox::acknowledge(Ack ack, Time now) {
    const auto delivered = static_cast<std::uint8_t>(ack.next - base_);
    if (delivered == 0 && ack.held == 0) return true;
    if (delivered > in_flight_ || (ack.held & 1U) != 0) return false;

    std::optional<Duration> sample;
    auto fragment = fragments_.begin();
    for (int i = 0; i < in_flight_; ++i, ++fragment) {
        const bool arrived = i < delivered || ((ack.held >> (i - delivered)) & 1U) != 0;
        if (!arrived || std::exchange(fragment->acknowledged, true)) continue;
        // Karn's rule, but for a first estimate: on a slow path every fragment would be a repeat.
        if (fragment->transmissions == 1 || !round_trip_) sample = now - fragment->first_sent;
    }
    if (sample) measure_round_trip(*sample);

    for (int i = 0; i < delivered; ++i, ++base_, --in_flight_) {
        queued_bytes_ -= fragments_.front().body.size() + bookkeeping_bytes;
        fragments_.pop_front();
    }
    if (empty()) {
        deadline_ = never;
    } else if (delivered > 0 && backed_up()) {
        deadline_ = now;
    }
    return true;
}

bool Outbox::stalled(Time now) const {
    return in_flight_ > 0 && now - fragments_.front().first_sent > 2 * silence_timeout;
}

// RFC 6298.
void Outbox::measure_round_trip(Duration sample) {
    if (!round_trip_) {
        round_trip_ = sample;
        deviation_ = sample / 4;
        return;
    }
    deviation_ += (std::chrono::abs(*round_trip_ - sample) - deviation_) / 4;
    *round_trip_ += (sample - *round_trip_) / 8;
}

// It grows by half with each repeat. Doubling would take random loss for congestion.
Duration Outbox::patience(int transmissions) const {
    const Duration once = round_trip_ ? *round_trip_ + 4 * deviation_ + ack_delay : first_patience;
    return std::min(once * (transmissions + 1) / 2, max_patience);
}

bool Inbox::accept(std::uint16_t number, Bytes piece, bool last) {
    const auto ahead = static_cast<std::uint16_t>(number - next_);
    if (ahead >= limits_.window || ((held_ >> ahead) & 1U) != 0) return true;
    held_ |= std::uint64_t{1} << ahead;
    pieces_.push_back({number, last, {piece.begin(), piece.end()}});

    for (; (held_ & 1U) != 0; held_ >>= 1U, ++next_) {
        const auto next = std::ranges::find(pieces_, next_, &Piece::number);
        if (partial_.size() + next->bytes.size() > limits_.max_message_bytes) return false;
        partial_.insert(partial_.end(), next->bytes.begin(), next->bytes.end());
        if (next->last) messages_.push_back(std::exchange(partial_, {}));
        pieces_.erase(next);
    }
    return true;
}

std::vector<std::uint8_t> Inbox::take_message() {
    std::vector<std::uint8_t> message = std::move(messages_.front());
    messages_.pop_front();
    return message;
}

}  // namespace tickline::channel
