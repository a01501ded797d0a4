#pragma once

// How records become bytes. A struct lists its fields() as game state does. Integers and enums are
// varints, signed ones zigzagged first. Text and vectors follow their length; arrays have none.

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "tickline/state.hpp"

namespace tickline {

class Packer {
public:
    explicit Packer(std::vector<std::uint8_t>& out) : out_(out) {}

    void operator()(const auto&... fields) { (put(fields), ...); }

private:
    template <class T>
    void put(const T& value) {
        if constexpr (std::is_enum_v<T> || std::is_unsigned_v<T>) {
            put_varint(static_cast<std::uint64_t>(value));
        } else if constexpr (std::is_integral_v<T>) {
            const auto doubled = static_cast<std::uint64_t>(value) << 1;
            put_varint(value < 0 ? ~doubled : doubled);
        } else {
            // fields() is not const because unpacking shares it.
            const_cast<T&>(value).fields(*this);
        }
    }
    template <std::size_t Size>
    void put(const std::array<std::uint8_t, Size>& bytes) {
        for (const std::uint8_t byte : bytes) out_.push_back(byte);
    }
    template <class T>
    void put(const std::vector<T>& items) {
        put(items.size());
        for (const T& item : items) put(item);
    }
    void put(const std::string& text) { put_run(text); }
    void put(const std::vector<std::uint8_t>& bytes) { put_run(bytes); }
    void put(Bytes bytes) { put_run(bytes); }

    void put_run(const auto& run) {
        put(run.size());
        out_.insert(out_.end(), run.begin(), run.end());
    }
    void put_varint(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7) out_.push_back(static_cast<std::uint8_t>(value | 0x80));
        out_.push_back(static_cast<std::uint8_t>(value));
    }

    std::vector<std::uint8_t>& out_;
};

std::vector<std::uint8_t> pack(const auto&... fields) {
    std::vector<std::uint8_t> bytes;
    Packer{bytes}(fields...);
    return bytes;
}

// Reads what a Packer wrote. Bytes that run out or do not fit their field only clear ok().
class Unpacker {
public:
    static constexpr std::size_t max_items = 4096;  // Of a vector of anything but bytes.

    explicit Unpacker(Bytes bytes = {}) : rest_(bytes) {}

    void operator()(auto&... fields) { (get(fields), ...); }

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] bool empty() const { return rest_.empty(); }

private:
    template <class T>
    void get(T& value) {
        if constexpr (std::is_enum_v<T>) {
            std::underlying_type_t<T> number{};
            get(number);
            value = static_cast<T>(number);
        } else if constexpr (std::is_unsigned_v<T>) {
            value = static_cast<T>(get_varint(std::numeric_limits<T>::max()));
        } else if constexpr (std::is_integral_v<T>) {
            const auto zigzag = get_varint(std::numeric_limits<std::make_unsigned_t<T>>::max());
            value = static_cast<T>((zigzag & 1) != 0 ? ~(zigzag >> 1) : zigzag >> 1);
        } else {
            value.fields(*this);
        }
    }
    template <std::size_t Size>
    void get(std::array<std::uint8_t, Size>& bytes) {
        std::ranges::copy(take(Size), bytes.begin());
    }
    template <class T>
    void get(std::vector<T>& items) {
        items.resize(get_varint(max_items));
        for (T& item : items) get(item);
    }
    void get(std::string& text) { get_run(text); }
    void get(std::vector<std::uint8_t>& bytes) { get_run(bytes); }

    void get_run(auto& run) {
        const Bytes bytes = take(get_varint(rest_.size()));
        run.assign(bytes.begin(), bytes.end());
    }
    std::uint64_t get_varint(std::uint64_t max) {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const std::uint8_t byte = take(1)[0];
            value |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte >= 0x80) continue;
            if (value <= max) return value;
            break;
        }
        ok_ = false;
        return 0;
    }
    Bytes take(std::size_t count) {
        if (count > rest_.size()) {
            ok_ = false;
            return {};
        }
        const Bytes taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    Bytes rest_;
    bool ok_ = true;
};

}  // namespace tickline
