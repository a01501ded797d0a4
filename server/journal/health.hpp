#pragma once

#include <atomic>
#include <string_view>

#include "base/time.hpp"

namespace tickline {

// Whether the journal can keep what it is given. Its threads write this, and any may read it.
struct JournalHealth {
    static constexpr Duration max_wait = std::chrono::seconds{10};

    std::atomic<bool> writes_fail{false};
    std::atomic<bool> commits_fail{false};
    std::atomic<Time> written_up_to{never};
    std::atomic<Time> oldest_commit{never};  // When the one that has waited longest was asked for.

    // Empty if all is well.
    [[nodiscard]] std::string_view trouble(Time now) const {
        if (writes_fail) return "the disk refuses writes";
        if (commits_fail) return "the disk refuses syncs or the feed";
        const Time long_ago = now - max_wait;
        const bool stuck = written_up_to.load() < long_ago || oldest_commit.load() < long_ago;
        return stuck ? "the disk does not answer" : "";
    }
};

}  // namespace tickline
