#pragma once

#include "protocol/tick_time.hpp"

namespace tickline {

// What each snapshot tells its client about that client's inputs.
struct InputReport {
    Tick newest_tick = -1;  // Of the inputs received so far; -1 before the first.
    // How long before the step of newest_tick its input arrived. Negative if it came after.
    Duration lead = {};
    bool on_time = false;  // The snapshot's own tick was stepped with the input meant for it.

    bool operator==(const InputReport&) const = default;
};

}  // namespace tickline
