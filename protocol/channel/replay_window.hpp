#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace tickline::channel {

// Remembers which of the latest counters were seen, and restores a counter from its low bits.
class ReplayWindow {
public:
    static constexpr std::uint64_t wire_mask = 0x7FFF;
    static constexpr std::size_t size = 128;

    explicit ReplayWindow(std::uint64_t first) : next_(first) { seen_.set(); }

    // The whole counter, unless it was seen or is too old to tell.
    [[nodiscard]] std::optional<std::uint64_t> expand(std::uint64_t low_bits) const {
        const std::uint64_t age = (next_ - 1 - low_bits) & wire_mask;
        if (age >= look_back) return next_ + ((low_bits - next_) & wire_mask);
        if (age >= size || seen_[age]) return std::nullopt;
        return next_ - 1 - age;
    }

    // For a counter from expand() whose datagram was authentic. True if it is the newest.
    bool accept(std::uint64_t counter) {
        if (const std::uint64_t age = next_ - 1 - counter; age < size) {
            seen_[age] = true;
            return false;
        }
        seen_ <<= counter + 1 - next_;
        seen_[0] = true;
        next_ = counter + 1;
        return true;
    }

    // The share of the window that never came, but for the newest, which may only be late.
    [[nodiscard]] float loss() const {
        constexpr std::size_t late = 16;
        return static_cast<float>((~seen_ >> late).count()) / (size - late);
    }

private:
    // Most of the range lies ahead, where it has to span the longest outage.
    static constexpr std::uint64_t look_back = 1024;

    std::uint64_t next_;
    std::bitset<size> seen_;  // Bit n: counter next_ - 1 - n.
};

}  // namespace tickline::channel
