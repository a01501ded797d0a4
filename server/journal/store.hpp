#pragma once

#include <filesystem>

#include "server/journal/writer.hpp"

namespace tickline {

struct StoreOptions {
    std::filesystem::path data_dir;
    Retention retention = {};
    WarningSink warn;
    bool record = true;  // Without it, the store keeps only the feed.
};

// A server's journal on a real disk, with its two threads:
//
//     JournalStore store{options};                   // Before anything else uses the folder.
//     Recovered recovered = store.start(games);
//     ... give store.journal() to each RoomService, have them adopt the rooms, serve, stop them ...
//     store.stop();
//
// It has to outlive the RoomServices.
class JournalStore {
public:
    // Takes the folder's lock. Throws a message for the user.
    explicit JournalStore(const StoreOptions& options);
    ~JournalStore();  // Stops.
    JournalStore(const JournalStore&) = delete;
    JournalStore& operator=(const JournalStore&) = delete;

    Recovered start(const Games& games);
    // Writes every tick and event that is left, however long the disk takes, and syncs for a few
    // seconds. Says what it could not keep, or nothing.
    std::string stop();

    Journal& journal();       // One serves all threads.
    JournalWriter& writer();  // For lag() and the steps of a move.
    [[nodiscard]] const JournalStats& stats() const;
    [[nodiscard]] const Feed& feed() const;
    [[nodiscard]] bool records() const;
    Disk& disk();
    void tell(const RoomEvent& event);  // For rooms that have no journal to do it.
    // Why no new room could be kept, or nothing. It asks the file system, so it may wait.
    [[nodiscard]] std::string trouble() const;

private:
    struct Machinery;
    std::unique_ptr<Machinery> own_;
};

}  // namespace tickline
