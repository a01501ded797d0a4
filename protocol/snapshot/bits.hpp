#pragma once

// Bit streams. Bytes fill from their lowest bit, and a field's lowest bit comes first.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "protocol/link.hpp"

namespace tickline::snapshot {

// A delta that outgrows a message goes in two halves.
inline constexpr std::size_t half_header_bytes = 3;
inline constexpr std::size_t max_delta_bytes = 2 * (max_unreliable_bytes - half_header_bytes);
inline constexpr std::size_t max_delta_bits = max_delta_bytes * 8;
inline constexpr unsigned max_field_bits = 56;

// Bits move in whole words, so a buffer is one word longer than a delta.
inline constexpr std::size_t bit_buffer_bytes = max_delta_bytes + sizeof(std::uint64_t);
using BitBuffer = std::array<std::uint8_t, bit_buffer_bytes>;

constexpr std::uint64_t low_bits(std::uint64_t value, unsigned count) {
    return value & ((std::uint64_t{1} << count) - 1);
}

inline std::uint64_t load_word(const std::uint8_t* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

struct BitSpan {
    const std::uint8_t* data = nullptr;
    std::size_t bits = 0;
};

// Past the size of a delta it only counts.
class BitWriter {
public:
    explicit BitWriter(std::uint8_t* buffer) : buffer_(buffer) {}  // Of bit_buffer_bytes.

    // `value` fits in `count` bits, which are at most max_field_bits.
    void field(std::uint64_t value, unsigned count) {
        const std::size_t at = bits_;
        const std::uint64_t word = pending_ | (value << (at % 8));
        pending_ = word >> (((at % 8) + count) & ~std::size_t{7});
        bits_ = at + count;
        std::memcpy(buffer_ + std::min(at / 8, max_delta_bytes), &word, sizeof word);
    }
    bool flag(bool value) {
        field(value ? 1 : 0, 1);
        return value;
    }
    // Exponential Golomb: values below 2^order take order + 1 bits, and each doubling two more.
    [[gnu::always_inline]] void number(std::uint32_t value, unsigned order) {
        const std::uint64_t biased = value + (std::uint64_t{1} << order);
        const auto width = static_cast<unsigned>(63 - std::countl_zero(biased));
        const unsigned prefix = width - order + 1;
        const std::uint64_t stop = std::uint64_t{1} << (prefix - 1);
        if (prefix + width <= max_field_bits) [[likely]] {
            field(stop | (low_bits(biased, width) << prefix), prefix + width);
        } else {
            field(stop, prefix);
            field(low_bits(biased, width), width);
        }
    }
    // In the order 0, -1, 1, -2, 2...
    void signed_number(std::int32_t value, unsigned order) {
        number((static_cast<std::uint32_t>(value) << 1) ^ static_cast<std::uint32_t>(value >> 31),
               order);
    }
    // One of 0 to `last`, likeliest first: as many zeros, and a one unless it is the last.
    void choice(unsigned index, unsigned last) {
        const unsigned stop = index < last ? 1 : 0;
        field(std::uint64_t{stop} << index, index + stop);
    }
    // One of 0 to `last`, all as likely: its low bits, and the top one only where it could be set.
    void up_to(unsigned value, unsigned last) {
        const auto width = static_cast<unsigned>(std::bit_width(last | 1U)) - 1;
        field(value, width + ((value | (1U << width)) <= last ? 1 : 0));
    }
    void append(BitSpan span) {
        for (std::size_t at = 0; at < span.bits; at += max_field_bits) {
            const auto count =
                static_cast<unsigned>(std::min<std::size_t>(span.bits - at, max_field_bits));
            field(low_bits(load_word(span.data + (at / 8)), count), count);
        }
    }

    [[nodiscard]] std::size_t bits() const { return bits_; }
    [[nodiscard]] bool overflowed() const { return bits_ > max_delta_bits; }
    [[nodiscard]] Bytes bytes() const { return {buffer_, (bits_ + 7) / 8}; }

private:
    std::uint8_t* buffer_;
    std::size_t bits_ = 0;
    std::uint64_t pending_ = 0;  // The bits of the unfinished byte.
};

// Once it has failed it gives zeros, so a caller need check only in loops and at the end.
class BitReader {
public:
    // NOLINTNEXTLINE(*-member-init): no more of the buffer is read than is filled here.
    explicit BitReader(Bytes message) : size_(std::min(message.size(), max_delta_bytes)) {
        std::fill_n(std::copy_n(message.begin(), size_, buffer_.begin()), sizeof(std::uint64_t), 0);
        if (message.size() > size_) fail();
    }

    std::uint64_t field(unsigned count) {
        const std::uint64_t value = low_bits(peek(), count);
        bits_ += count;
        return value;
    }
    bool flag() { return field(1) != 0; }
    std::uint32_t number(unsigned order) {
        const auto zeros = static_cast<unsigned>(std::countr_zero(peek()));
        const unsigned width = zeros + order;
        if (width > 32) [[unlikely]] {
            fail();
            return 0;
        }
        bits_ += zeros + 1;
        return static_cast<std::uint32_t>(field(width) + (std::uint64_t{1} << width) -
                                          (std::uint64_t{1} << order));
    }
    std::int32_t signed_number(unsigned order) {
        const std::uint32_t folded = number(order);
        return static_cast<std::int32_t>((folded >> 1) ^ (0 - (folded & 1)));
    }

    unsigned choice(unsigned last) {
        const auto index = static_cast<unsigned>(std::countr_zero(peek() | (1U << last)));
        bits_ += index + (index < last ? 1 : 0);
        return index;
    }
    unsigned up_to(unsigned last) {
        const auto width = static_cast<unsigned>(std::bit_width(last | 1U)) - 1;
        const std::uint64_t with_top = low_bits(peek(), width) | (1U << width);
        return static_cast<unsigned>(field(width + (with_top <= last ? 1 : 0)));
    }

    void fail() { bits_ = (size_ * 8) + 1; }
    void require(bool holds) {
        if (!holds) fail();
    }
    [[nodiscard]] bool ok() const { return bits_ <= size_ * 8; }
    // Nothing is left but the zeros that fill the last byte.
    [[nodiscard]] bool finished() const { return ok() && (bits_ + 7) / 8 == size_ && peek() == 0; }

private:
    [[nodiscard]] std::uint64_t peek() const {
        return load_word(buffer_.data() + std::min(bits_ / 8, size_)) >> (bits_ % 8);
    }

    std::size_t size_;
    std::size_t bits_ = 0;
    BitBuffer buffer_;
};

// Holds what has been encoded during one tick, so that other clients need only a copy.
class BitStore {
public:
    struct Entry {
        std::uint32_t offset = 0;
        std::uint32_t bits = 0;  // Above max_delta_bits, the bits themselves are not kept.
    };

    void clear() { used_ = 0; }
    Entry add(const auto& write) {
        if (bytes_.size() < used_ + bit_buffer_bytes) bytes_.resize(2 * (used_ + bit_buffer_bytes));
        BitWriter out(bytes_.data() + used_);
        write(out);
        const Entry entry{static_cast<std::uint32_t>(used_),
                          static_cast<std::uint32_t>(out.bits())};
        if (!out.overflowed()) used_ += out.bytes().size();
        return entry;
    }
    // Valid until the next add().
    BitSpan operator[](Entry entry) const { return {bytes_.data() + entry.offset, entry.bits}; }

private:
    std::vector<std::uint8_t> bytes_;
    std::size_t used_ = 0;
};

}  // namespace tickline::snapshot
