#include "server/journal/housekeeper.hpp"

#include <algorithm>
#include <system_error>

#include "server/journal/retention.hpp"

namespace tickline {

using namespace std::chrono_literals;

Housekeeper::Housekeeper(Disk& disk, Retention retention, JournalStats& stats, WarningSink warn,
                         std::function<void()> wake)
    : disk_(disk),
      retention_(retention),
      stats_(stats),
      warn_(std::move(warn)),
      wake_(std::move(wake)) {}

void Housekeeper::sync_later(std::vector<std::string> paths, std::vector<std::string> superseded) {
    const std::lock_guard lock{mutex_};
    if (chores_.size() >= max_waiting_syncs && superseded.empty()) return;
    chores_.push_back({std::move(paths), std::move(superseded)});
    if (chores_.size() == 1) wake_();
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
    return !chores_.empty();
}

Time Housekeeper::run(Time now) {
    std::unique_lock lock{mutex_};
    const Time sweep_at = over_limit_ ? earliest_sweep_ : next_expiry_;
    if (now >= sweep_at) {
        over_limit_ = false;
        stored_bytes_ = 0;
        lock.unlock();
        sweep(now);
    } else if (!chores_.empty()) {
        const Chore chore = std::move(chores_.front());
        chores_.pop_front();
        lock.unlock();
        perform(chore, now);
    } else {
        return sweep_at;
    }
    return now;
}

void Housekeeper::perform(const Chore& chore, Time now) {
    try {
        for (const std::string& path : chore.paths) disk_.sync(path);
        for (const std::string& path : chore.superseded) disk_.remove(path);
        if (!chore.superseded.empty()) note_change(0);
    } catch (const std::system_error& error) {
        // A file that has gone meanwhile belonged to a room that has ended or moved.
        if (error.code() != std::errc::no_such_file_or_directory) complain(error, now);
    }
}

void Housekeeper::sweep(Time now) {
    earliest_sweep_ = now + 2s;
    next_expiry_ = now + 1min;
    try {
        const Sweep result = apply_retention(disk_, retention_);
        stats_.files_deleted.add(result.files_deleted);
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
