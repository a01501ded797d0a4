#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "base/counter.hpp"

namespace tickline {

// Recordings past either limit are deleted, oldest first, unless recovery needs them.
struct Retention {
    std::uint64_t max_bytes = std::uint64_t{2} << 30;
    std::chrono::seconds max_age = std::chrono::days{30};
};

struct JournalStats {
    Counter bytes_written;
    Counter write_errors;  // Of a full or failing disk.
    Counter slow_writes;   // Times that a slow disk kept play from it for over half a second.
    Counter gaps;          // These two count once the recording has resumed.
    Counter ticks_lost;
    Counter sync_errors;  // This and the next are the housekeeper's.
    Counter files_deleted;
};

// Takes a line for the log, safe to print, from any of the journal's threads.
using WarningSink = std::function<void(const std::string&)>;

}  // namespace tickline
