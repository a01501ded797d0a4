#include "server/journal/retention.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "server/journal/layout.hpp"

namespace tickline {
namespace {

struct StoredRecording {
    std::string stem;
    std::uint64_t size = 0;
    std::int64_t modified_unix = 0;
};

// Oldest first. The folders of past days go once they are empty.
std::vector<StoredRecording> list_recordings(Disk& disk) {
    const std::string today = recording_folder(make_stem(disk.unix_time(), "", 0));
    std::vector<StoredRecording> recordings;
    for (const FolderEntry& day : disk.list(recordings_folder)) {
        if (!day.is_folder) continue;
        const std::string folder = std::string(recordings_folder) + '/' + day.name;
        const std::vector<FolderEntry> files = disk.list(folder);
        if (files.empty() && folder < today && folder.size() == today.size()) disk.remove(folder);
        for (const FolderEntry& file : files) {
            std::optional<std::string> stem = recording_stem(file.name);
            if (!stem || file.is_folder || recording_folder(*stem) != folder) continue;
            recordings.push_back({std::move(*stem), file.size, file.modified_unix});
        }
    }
    std::ranges::sort(recordings, {}, [](const StoredRecording& recording) {
        return std::tie(recording.modified_unix, recording.stem);
    });
    return recordings;
}

void expire_idle_ledgers(Disk& disk, const WarningSink& warn) {
    for (const FolderEntry& file : disk.list(ledger_folder)) {
        const std::optional<LedgerName> name = parse_ledger_path(file.name);
        const bool idle =
            name && (name->state == LedgerState::moved || name->state == LedgerState::aside);
        if (idle && std::chrono::seconds{disk.unix_time() - file.modified_unix} > idle_ledger_age) {
            disk.remove(ledger_path(name->stem, name->state));
            warn("retention: deleted the old ledger " + file.name);
        }
    }
}

// In the order of a ledger's renames, so that none slips between two looks.
bool is_claimed(Disk& disk, const std::string& stem) {
    return std::ranges::any_of(
        std::array{LedgerState::staged, LedgerState::room, LedgerState::aside},
        [&](LedgerState state) { return disk.exists(ledger_path(stem, state)); });
}

}  // namespace

Sweep apply_retention(Disk& disk, const Retention& retention, const WarningSink& warn) {
    if (retention.max_age) expire_idle_ledgers(disk, warn);
    const std::vector<StoredRecording> recordings = list_recordings(disk);
    Sweep sweep{.next_expiry = retention.max_age.value_or(std::chrono::seconds::max())};
    for (const StoredRecording& recording : recordings) sweep.bytes_kept += recording.size;
    // Going a tenth below the limit spares a sweep for every new file.
    const std::uint64_t goal = sweep.bytes_kept > retention.max_bytes
                                   ? retention.max_bytes - (retention.max_bytes / 10)
                                   : retention.max_bytes;
    for (const StoredRecording& recording : recordings) {
        const std::chrono::seconds left =
            retention.max_age ? *retention.max_age -
                                    std::chrono::seconds{disk.unix_time() - recording.modified_unix}
                              : std::chrono::seconds::max();
        if (left.count() > 0 && sweep.bytes_kept <= goal) {
            sweep.next_expiry = std::min(sweep.next_expiry, left);
            break;
        }
        if (is_claimed(disk, recording.stem)) {
            // It may be released at any time.
            sweep.next_expiry =
                std::min<std::chrono::seconds>(sweep.next_expiry, std::chrono::minutes{10});
            continue;
        }
        disk.remove(recording_path(recording.stem));
        sweep.bytes_kept -= recording.size;
        Sweep::Deleted& deleted = left.count() > 0 ? sweep.too_many : sweep.too_old;
        if (deleted.count++ == 0) deleted.first = recording.stem;
        deleted.last = recording.stem;
    }
    return sweep;
}

}  // namespace tickline
