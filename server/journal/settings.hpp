#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "base/counter.hpp"

namespace tickline {

// Recordings past either limit are deleted, oldest first, unless recovery needs them.
struct Retention {
    std::uint64_t max_bytes = std::uint64_t{2} << 30;
    // None by default: a clock that is wrong must not cost a recording.
    std::optional<std::chrono::seconds> max_age = {};
};

struct JournalStats {
    Counter bytes_written;
    Counter write_errors;  // Of a full or failing disk.
    Counter slow_writes;   // Times that a slow disk kept play from it for over half a second.
    Counter gaps;          // These two count once the recording has resumed.
    Counter ticks_lost;
    Counter events_lost;  // Past the limit of those that wait for the disk.
    Counter sync_errors;  // This and the next are the housekeeper's.
    Counter files_deleted;
};

// So many events of one room may wait for the disk.
inline constexpr std::size_t max_waiting_events = 4096;

// Takes a line for the log, safe to print, from any of the journal's threads.
using WarningSink = std::function<void(const std::string&)>;

}  // namespace tickline
