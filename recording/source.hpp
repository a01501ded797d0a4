#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "tickline/state.hpp"

namespace tickline {

// A file to read, wherever it lives.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    [[nodiscard]] virtual std::uint64_t size() const = 0;
    // Fills all of `into`, which lies within size(), or throws.
    virtual void read(std::uint64_t offset, std::span<std::uint8_t> into) const = 0;
};

class MemorySource final : public ByteSource {
public:
    explicit MemorySource(Bytes bytes) : bytes_(bytes) {}

    [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        std::ranges::copy(bytes_.subspan(offset, into.size()), into.begin());
    }

private:
    Bytes bytes_;
};

}  // namespace tickline
