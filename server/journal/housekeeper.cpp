#include "server/journal/housekeeper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>

#include "server/journal/layout.hpp"
#include "server/journal/retention.hpp"

namespace tickline {

using namespace std::chrono_literals;

Housekeeper::Housekeeper(Disk& disk, Retention retention, JournalStats& stats, WarningSink warn,
                         std::function<void()> wake)
    : disk_(disk),
      retention_(retention),
      stats_(stats),
      warn_(std::move(warn)),
      wake_(std::move(wake)),
      feed_(disk) {}

void Housekeeper::commit(Commit commit, Time now) {
    const std::lock_guard lock{mutex_};
    commits_.push_back(std::move(commit));
    first_commit_at_ = commits_.size() == 1 ? now : std::min(first_commit_at_, now);
    health_.oldest_commit = std::min(health_.oldest_commit.load(), now);
    if (commits_.size() == 1) wake_();
}

void Housekeeper::sync_later(std::vector<std::string> paths) {
    const std::lock_guard lock{mutex_};
    if (syncs_.size() >= max_waiting_syncs) return;
    syncs_.push_back(std::move(paths));
    if (syncs_.size() == 1) wake_();
}

void Housekeeper::note_change(std::uint64_t bytes) {
    const std::lock_guard lock{mutex_};
    stored_bytes_ += bytes;
    if (stored_bytes_ <= retention_.max_bytes || over_limit_) return;
    over_limit_ = true;
    wake_();
}

bool Housekeeper::has_syncs() {
    const std::lock_guard lock{mutex_};
    return !syncs_.empty();
}

std::size_t Housekeeper::waiting_commits() {
    const std::lock_guard lock{mutex_};
    return commits_.size();
}

// A commit and then a sync, so that neither can starve the other.
Time Housekeeper::run(Time now) {
    if (now >= next_retry_) run_commits(now);
    std::unique_lock lock{mutex_};
    const Time sweep_at = over_limit_ ? earliest_sweep_ : next_expiry_;
    if (now >= sweep_at) {
        over_limit_ = false;
        stored_bytes_ = 0;
        lock.unlock();
        sweep(now);
    } else if (!syncs_.empty()) {
        const std::vector<std::string> paths = std::move(syncs_.front());
        syncs_.pop_front();
        lock.unlock();
        try {
            sync_all(paths);
        } catch (const std::system_error& error) {
            complain(error, now);
            health_.commits_fail = true;
            commit({.sync = paths}, now);
        }
    } else {
        const bool all_done = commits_.empty() && under_way_.empty();
        return all_done ? sweep_at : std::min(sweep_at, std::max(next_retry_, now));
    }
    return now;
}

bool Housekeeper::run_commits(Time now) {
    std::unique_lock lock{mutex_};
    if (under_way_.empty()) under_way_.swap(commits_);
    if (under_way_.empty()) return true;
    lock.unlock();
    try {
        perform(under_way_);
    } catch (const std::system_error& error) {
        complain(error, now);
        health_.commits_fail = true;
        next_retry_ = now + 1s;
        return false;
    }
    under_way_.clear();
    lock.lock();
    health_.oldest_commit = commits_.empty() ? never : first_commit_at_;
    health_.commits_fail = false;
    return true;
}

void Housekeeper::perform(const std::vector<Commit>& commits) {
    std::set<std::string> paths;
    for (const Commit& commit : commits) paths.insert(commit.sync.begin(), commit.sync.end());
    // Backwards, which puts files before the folders that name them.
    sync_all({paths.rbegin(), paths.rend()});
    for (const Commit& commit : commits) {
        for (const RoomEvent& event : commit.events) feed_.add(event);
        for (const Feed::Entry& entry : commit.copies) feed_.add_copy(entry);
    }
    feed_.store();
    for (const Commit& commit : commits) {
        for (const std::string& path : commit.superseded) disk_.remove(path);
        if (!commit.superseded.empty()) note_change(0);
        if (commit.done) commit.done();
    }
}

void Housekeeper::sync_all(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
        try {
            if (refused_.contains(path)) write_again(path);
            disk_.sync(path);
            refused_.erase(path);
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::no_such_file_or_directory) {
                if (path.ends_with(".tlr") || parse_ledger_path(path)) refused_.insert(path);
                throw;
            }
            refused_.erase(path);
            // Its room has closed or moved meanwhile, and that is what has to last.
            if (!disk_.list(ledger_folder).empty()) disk_.sync(ledger_folder);
        }
    }
}

// Linux takes what a failed sync has not written for clean, so a second one would only pretend.
void Housekeeper::write_again(const std::string& path) {
    const std::unique_ptr<File> file = disk_.open(path, Disk::Access::write);
    std::vector<std::uint8_t> bytes(file->size());
    file->read(0, bytes);
    file->write(0, bytes);
}

void Housekeeper::sweep(Time now) {
    earliest_sweep_ = now + 2s;
    next_expiry_ = now + 1min;
    try {
        const Sweep result = apply_retention(disk_, retention_, warn_);
        stats_.files_deleted.add(result.too_old.count + result.too_many.count);
        for (const auto& [deleted, flag] :
             {std::pair{result.too_old, "--keep-days"}, {result.too_many, "--keep-mb"}}) {
            if (deleted.count == 0) continue;
            warn_(fmt::format("retention: deleted {} recordings past {}, from {} to {}",
                              deleted.count, flag, deleted.first, deleted.last));
        }
        next_expiry_ = now + std::clamp<std::chrono::seconds>(result.next_expiry, 2s, 24h);
        const std::lock_guard lock{mutex_};
        stored_bytes_ += result.bytes_kept;
    } catch (const std::system_error& error) {
        complain(error, now);
    }
}

void Housekeeper::complain(const std::exception& error, Time now) {
    stats_.sync_errors.add();
    if (now < next_complaint_) return;
    next_complaint_ = now + 1min;
    warn_(std::string("journal: ") + error.what());
}

}  // namespace tickline
