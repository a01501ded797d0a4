#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "base/time.hpp"

namespace tickline {

inline constexpr std::uint8_t protocol_version = 1;

inline constexpr Duration handshake_timeout = std::chrono::seconds{5};
inline constexpr Duration silence_timeout = std::chrono::seconds{5};
inline constexpr Duration keep_alive_interval = std::chrono::milliseconds{100};
inline constexpr Duration closing_timeout = std::chrono::seconds{1};

// What a flood may cost one worker.
struct HandshakeLimits {
    std::uint32_t cookies_per_second = 20'000;
    std::uint32_t per_second = 1200;           // Key agreements, each about 0.2 ms: 20 in a tick.
    std::uint32_t per_source_per_second = 32;  // In bursts of up to four seconds' worth.
    bool exempt_loopback = true;               // From the limit per source.
    std::size_t max_waiting = 1024;
    std::size_t max_half_open = 2048;  // Past it, the oldest makes way.
};

// What servers have in common if they take each other's passes.
struct PassSettings {
    std::string move_secret{};  // Without one, no pass is given or taken.
    std::function<std::int64_t()> unix_seconds{};
};

// Where the counters of a connection start, so that a test can reach their wrap. Both ends must
// agree.
struct CounterStart {
    std::uint64_t datagram = 0;
    std::uint16_t fragment = 0;
};

}  // namespace tickline
