#pragma once

#include <deque>
#include <mutex>

#include "base/time.hpp"
#include "server/journal/disk.hpp"
#include "server/journal/settings.hpp"

namespace tickline {

// The slow work, syncing and retention, kept from the writer so that it cannot delay a write.
// The first two calls may come from another thread than run().
class Housekeeper {
public:
    static constexpr std::size_t max_waiting_syncs = 4096;

    Housekeeper(Disk& disk, Retention retention, JournalStats& stats, WarningSink warn,
                std::function<void()> wake);

    // Syncs `paths` in order and, if all goes well, removes `superseded`. Past the queue's limit,
    // paths that supersede nothing are left to the kernel's own write-back.
    void sync_later(std::vector<std::string> paths, std::vector<std::string> superseded = {});
    // The recordings have grown by `bytes`, or one of them is no longer needed.
    void note_change(std::uint64_t bytes);

    // Does one piece of work, and returns when it has the next.
    Time run(Time now);
    [[nodiscard]] bool has_syncs();

private:
    struct Chore {
        std::vector<std::string> paths;
        std::vector<std::string> superseded;
    };

    void perform(const Chore& chore, Time now);
    void sweep(Time now);
    void complain(const std::exception& error, Time now);

    Disk& disk_;
    Retention retention_;
    JournalStats& stats_;
    WarningSink warn_;
    std::function<void()> wake_;
    Time next_complaint_ = Time::min();
    Time next_expiry_ = Time::min();
    Time earliest_sweep_ = Time::min();

    std::mutex mutex_;  // Never held during I/O.
    std::deque<Chore> chores_;
    std::uint64_t stored_bytes_ = 0;  // At the last sweep, plus what has been written since.
    bool over_limit_ = false;
};

}  // namespace tickline
