#pragma once

#include <atomic>
#include <cstdint>

namespace tickline {

// A figure that one thread writes and any may read. With one writer no locked instruction is
// needed.
class Counter {
public:
    void add(std::uint64_t amount = 1) { set(get() + amount); }
    void set(std::uint64_t value) { value_.store(value, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t get() const { return value_.load(std::memory_order_relaxed); }

private:
    std::atomic<std::uint64_t> value_{0};
};

}  // namespace tickline
