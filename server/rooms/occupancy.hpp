#pragma once

#include <atomic>
#include <utility>

#include "protocol/address.hpp"
#include "tickline/state.hpp"

namespace tickline {

// One unit of something counted, given back when this is destroyed.
class Claim {
public:
    Claim() = default;
    explicit Claim(std::atomic<std::uint32_t>& count) : count_(&count), number_(++count) {}
    Claim(Claim&& other) noexcept { *this = std::move(other); }
    Claim& operator=(Claim&& other) noexcept {
        std::swap(count_, other.count_);
        std::swap(number_, other.number_);
        return *this;
    }
    ~Claim() {
        if (count_ != nullptr) --*count_;
    }

    // Claiming first and looking afterwards keeps a limit exact among threads.
    [[nodiscard]] bool within(std::size_t limit) const { return number_ <= limit; }

private:
    std::atomic<std::uint32_t>* count_ = nullptr;
    std::uint32_t number_ = 0;
};

// What all of a server's threads hold between them.
struct Occupancy {
    std::atomic<std::uint32_t> rooms{0};
    std::atomic<std::uint32_t> abandoned_rooms{0};  // Of those, the ones that would make way.
    std::atomic<std::uint32_t> reserved_rooms{0};   // Beside those: on their way here.
    std::atomic<std::uint32_t> clients{0};  // Spectators, and players who are or may be back.

    // Addresses are counted in a fixed table. The rare two that share a place share its limit.
    std::atomic<std::uint32_t>& clients_from(const Ip& ip) {
        return by_source_[hash_bytes(ip.source().bytes) % by_source_.size()];
    }

private:
    std::array<std::atomic<std::uint32_t>, 1 << 16> by_source_{};
};

}  // namespace tickline
