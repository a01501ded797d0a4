#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "server/journal/feed.hpp"
#include "server/journal/health.hpp"
#include "server/journal/settings.hpp"

namespace tickline {

// Makes something safe from a power cut, and only then tells of it. The steps come in this order.
struct Commit {
    std::vector<std::string> sync = {};
    std::vector<RoomEvent> events = {};        // For the feed.
    std::vector<Feed::Entry> copies = {};      // For it too, from other feeds.
    std::vector<std::string> superseded = {};  // Files to remove.
    std::function<void()> done = {};
};

// The slow work, syncing and retention, kept from the writer so that it cannot delay a write.
// The first three calls may come from another thread than run().
class Housekeeper {
public:
    static constexpr std::size_t max_waiting_syncs = 4096;

    // Throws if the feed cannot be read.
    Housekeeper(Disk& disk, Retention retention, JournalStats& stats, WarningSink warn,
                std::function<void()> wake);

    // Commits go first, in order, and all that wait share their syncs. One that fails is tried
    // again, and holds up the later ones. It counts as waiting from `now`.
    void commit(Commit commit, Time now);
    // Past the queue's limit, the paths are left to the kernel's own write-back.
    void sync_later(std::vector<std::string> paths);
    // The recordings have grown by `bytes`, or one of them is no longer needed.
    void note_change(std::uint64_t bytes);

    // Does one piece of work, and returns when it has the next.
    Time run(Time now);
    // Tries at once. False if they fail.
    bool run_commits(Time now);
    [[nodiscard]] bool has_syncs();
    [[nodiscard]] std::size_t waiting_commits();

    [[nodiscard]] Feed& feed() { return feed_; }
    [[nodiscard]] JournalHealth& health() { return health_; }

private:
    void perform(const std::vector<Commit>& commits);
    void sync_all(const std::vector<std::string>& paths);
    void write_again(const std::string& path);
    void sweep(Time now);
    void complain(const std::exception& error, Time now);

    Disk& disk_;
    Retention retention_;
    JournalStats& stats_;
    WarningSink warn_;
    std::function<void()> wake_;
    Feed feed_;
    JournalHealth health_;
    std::vector<Commit> under_way_;
    std::set<std::string> refused_;  // Files whose last sync has failed.
    Time next_retry_ = Time::min();
    Time next_complaint_ = Time::min();
    Time next_expiry_ = Time::min();
    Time earliest_sweep_ = Time::min();

    std::mutex mutex_;  // Never held during I/O.
    std::vector<Commit> commits_;
    Time first_commit_at_ = never;
    std::deque<std::vector<std::string>> syncs_;
    std::uint64_t stored_bytes_ = 0;  // At the last sweep, plus what has been written since.
    bool over_limit_ = false;
};

}  // namespace tickline
