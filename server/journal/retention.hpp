#pragma once

#include "server/journal/disk.hpp"
#include "server/journal/settings.hpp"

namespace tickline {

// How long the ledgers of rooms that have moved away or been set aside are kept, if age counts.
inline constexpr std::chrono::days idle_ledger_age{7};

struct Sweep {
    struct Deleted {
        std::uint64_t count = 0;
        std::string first = {};
        std::string last = {};
    };

    std::uint64_t bytes_kept = 0;
    Deleted too_old = {};
    Deleted too_many = {};
    std::chrono::seconds next_expiry{};  // No recording gets too old sooner than this.
};

// Deletes only files that the journal has named, and no recording that a ledger still claims.
// It may run while the writer does.
Sweep apply_retention(Disk& disk, const Retention& retention, const WarningSink& warn);

}  // namespace tickline
