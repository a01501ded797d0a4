#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

namespace tickline {

// How a thread has fared over a short while. Loads are shares of one core.
struct LoadSample {
    double load = 0;
    double handshake_load = 0;  // The part of that which ends with a rush.
    double mean_clients = 0;
    double clients = 0;   // At its end.
    bool behind = false;  // Ticks were skipped, or are overdue.
};

// How many more clients the thread can take, if each costs what those that it has do. Nothing while
// the load is too light to tell: it is then mostly wake-ups, which do not grow with the clients.
inline std::optional<std::size_t> headroom(const LoadSample& sample, double max_load) {
    // Ticks that were not run have cost nothing, so the load would flatter.
    if (sample.behind && sample.load > max_load) return 0;
    const double lasting_load = sample.load - sample.handshake_load;
    if (lasting_load < max_load / 4) return std::nullopt;
    if (lasting_load > max_load) return 0;
    const double capacity = std::max(sample.mean_clients, 1.0) * max_load / lasting_load;
    return static_cast<std::size_t>(std::max(std::ceil(capacity - sample.clients), 0.0));
}

}  // namespace tickline
