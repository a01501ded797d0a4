#pragma once

// Saving, loading and hashing of game state. A struct lists its fields once,
//
//     void fields(auto& visit) { visit(x, y, lives); }
//
// and that list serves all three. A field is a number, bool, enum, std::string, std::array,
// std::vector or another such struct. Numbers are stored little-endian at their own width, and
// padding never is.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// The same, and gives the fields' names to `replay trace` and check_determinism.
#define TICKLINE_FIELDS(...)                          \
    void fields(auto& visit) {                        \
        visit(__VA_ARGS__);                           \
    }                                                 \
    static constexpr std::string_view field_names() { \
        return #__VA_ARGS__;                          \
    }

namespace tickline {

static_assert(std::endian::native == std::endian::little, "big-endian machines are not supported");

using Bytes = std::span<const std::uint8_t>;

// These two are not public.
std::uint64_t hash_bytes(Bytes bytes);

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class StateWriter {
public:
    template <class... Fields>
    void operator()(const Fields&... fields) {
        if constexpr ((Scalar<Fields> && ...)) {
            // One size check for the whole list: the hash of every tick runs through here.
            [[maybe_unused]] std::uint8_t* at = extend((sizeof(Fields) + ... + 0));
            ((std::memcpy(at, &fields, sizeof(Fields)), at += sizeof(Fields)), ...);
        } else {
            (write(fields), ...);
        }
    }

    [[nodiscard]] Bytes bytes() const { return {buffer_.data(), size_}; }
    [[nodiscard]] std::uint64_t hash() const { return hash_bytes(bytes()); }
    void clear() { size_ = 0; }  // Keeps the capacity.

private:
    template <class T>
    void write(const T& value) {
        if constexpr (Scalar<T>) {
            (*this)(value);
        } else {
            static_assert(
                requires(T& other) { other.fields(*this); },
                "a field is a number, bool, enum, string, array, vector or has fields()");
            // fields() is not const because loading shares it; a writer only reads through it.
            const_cast<T&>(value).fields(*this);
        }
    }
    template <class T, std::size_t Size>
    void write(const std::array<T, Size>& items) {
        for (const T& item : items) write(item);
    }
    template <class T>
    void write(const std::vector<T>& items) {
        write(static_cast<std::uint32_t>(items.size()));
        for (const T& item : items) write(item);
    }
    void write(const std::string& text) {
        write(static_cast<std::uint32_t>(text.size()));
        std::memcpy(extend(text.size()), text.data(), text.size());
    }
    std::uint8_t* extend(std::size_t count) {
        if (size_ + count > buffer_.size()) [[unlikely]] {
            grow(count);
        }
        size_ += count;
        return buffer_.data() + (size_ - count);
    }
    void grow(std::size_t count);

    std::vector<std::uint8_t> buffer_;
    std::size_t size_ = 0;
};

// Reads what a StateWriter wrote. Bytes that run out or make no sense only clear ok().
class StateReader {
public:
    explicit StateReader(Bytes bytes) : rest_(bytes) {}

    void operator()(auto&... fields) { (read(fields), ...); }

    void fail() { ok_ = false; }
    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] bool finished() const { return ok_ && rest_.empty(); }

private:
    template <class T>
    void read(T& value) {
        if constexpr (!Scalar<T>) {
            value.fields(*this);
        } else if (rest_.size() < sizeof(T) || (std::is_same_v<T, bool> && rest_[0] > 1)) {
            fail();
        } else {
            std::memcpy(&value, rest_.data(), sizeof(T));
            rest_ = rest_.subspan(sizeof(T));
        }
    }
    template <class T, std::size_t Size>
    void read(std::array<T, Size>& items) {
        for (T& item : items) read(item);
    }
    template <class T>
    void read(std::vector<T>& items) {
        std::uint32_t count = 0;
        read(count);
        if (count > rest_.size()) fail();
        items.clear();
        // Grown item by item, so a false count cannot claim memory that no bytes back.
        while (ok_ && items.size() < count) read(items.emplace_back());
    }
    void read(std::string& text) {
        std::uint32_t size = 0;
        read(size);
        if (size > rest_.size()) return fail();
        text.assign(reinterpret_cast<const char*>(rest_.data()), size);
        rest_ = rest_.subspan(size);
    }

    Bytes rest_;
    bool ok_ = true;
};

}  // namespace tickline
