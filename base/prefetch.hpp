#pragma once

// With a thousand clients, each one's state has left the cache by the time that its turn comes
// again. Asking for it a little ahead lets the misses overlap with the work on the client before.

#include <cstddef>
#include <span>

namespace tickline {

inline void prefetch(const void* start, std::size_t bytes = 1) {
    constexpr std::size_t cache_line_bytes = 64;
    const auto* first = static_cast<const char*>(start);
    for (std::size_t at = 0; at < bytes; at += cache_line_bytes) __builtin_prefetch(first + at);
    if (bytes > 1) __builtin_prefetch(first + bytes - 1);  // `start` may lie late in its line.
    asm volatile("");  // Or g++ finds that the call has no effect, and drops it.
}

template <class Items>
void prefetch_all(const Items& items) {
    prefetch(items.data(), std::span{items}.size_bytes());
}

}  // namespace tickline
