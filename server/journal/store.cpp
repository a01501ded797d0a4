#include "server/journal/store.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/job_thread.hpp"
#include "server/journal/crash_handler.hpp"
#include "server/journal/posix_disk.hpp"

namespace tickline {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds final_sync_time{3};

void lift_process_limits() {
    // Each room keeps a file open.
    rlimit files{};
    if (::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
    // A limit on file size is then a full disk like any other, rather than the end of the process.
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace

struct JournalStore::Machinery {
    explicit Machinery(const StoreOptions& options)
        : record(options.record),
          folder(options.data_dir),
          lock(options.data_dir),
          crash_handler(options.data_dir / crash_list_path),
          disk(options.data_dir),
          housekeeper(disk, record ? options.retention : Retention{.max_bytes = UINT64_MAX}, stats,
                      options.warn, [this] { housekeeper_thread.wake(); }),
          writer(disk, housekeeper, options.retention, stats, options.warn, [this] {
              writer_thread.wake();
              housekeeper_thread.wake();
          }) {}

    bool record;
    std::filesystem::path folder;
    FolderLock lock;
    CrashHandler crash_handler;
    PosixDisk disk;
    JournalStats stats;
    JobThread housekeeper_thread;
    JobThread writer_thread;
    Housekeeper housekeeper;
    JournalWriter writer;
};

JournalStore::JournalStore(const StoreOptions& options)
    : own_(std::make_unique<Machinery>(options)) {
    lift_process_limits();
}

JournalStore::~JournalStore() {
    stop();
}

Recovered JournalStore::start(const Games& games) {
    Recovered recovered = own_->record ? own_->writer.recover(games) : Recovered{};
    own_->writer_thread.start([this](Time now) { return own_->writer.run(now); });
    own_->housekeeper_thread.start([this](Time now) {
        const Time next_look = own_->writer.watch(now);
        return std::min(next_look, own_->housekeeper.run(now));
    });
    return recovered;
}

std::string JournalStore::stop() {
    if (!own_->writer_thread.stop()) return {};
    const std::size_t behind = own_->writer.drain(Clock::now());
    own_->housekeeper_thread.stop();
    Housekeeper& housekeeper = own_->housekeeper;
    const std::uint64_t errors_before = own_->stats.sync_errors.get();
    const Time deadline = Clock::now() + final_sync_time;
    while (housekeeper.run_commits(Clock::now()) && housekeeper.waiting_commits() > 0) {
    }
    while (housekeeper.has_syncs() && Clock::now() < deadline) housekeeper.run(Clock::now());

    if (behind > 0) {
        return fmt::format(
            "the disk has refused the last play of {} rooms; they come back as they "
            "were before the trouble began",
            behind);
    }
    return own_->stats.sync_errors.get() == errors_before
               ? ""
               : "the disk has refused the last syncs or events";
}

bool JournalStore::records() const {
    return own_->record;
}

Disk& JournalStore::disk() {
    return own_->disk;
}

const Feed& JournalStore::feed() const {
    return own_->housekeeper.feed();
}

void JournalStore::tell(const RoomEvent& event) {
    if (!event.is_for_feed()) return;
    if (own_->housekeeper.waiting_commits() >= Feed::max_events)
        return own_->stats.events_lost.add();
    own_->housekeeper.commit({.events = {event}}, Clock::now());
}

std::string JournalStore::trouble() const {
    std::string known{own_->housekeeper.health().trouble(Clock::now())};
    if (!known.empty()) return known;
    // A server without rooms writes nothing, and so has no failure to go by.
    struct statvfs disk{};
    if (::statvfs(own_->folder.c_str(), &disk) != 0) return "the data folder is gone";
    if ((disk.f_flag & ST_RDONLY) != 0) return "the disk is read-only";
    const bool no_blocks =
        disk.f_blocks != 0 && (::geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0;
    return no_blocks || (disk.f_files != 0 && disk.f_ffree == 0) ? "the disk is full" : "";
}

Journal& JournalStore::journal() {
    return own_->writer.intake();
}

JournalWriter& JournalStore::writer() {
    return own_->writer;
}

const JournalStats& JournalStore::stats() const {
    return own_->stats;
}

}  // namespace tickline
