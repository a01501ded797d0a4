#pragma once

#include "server/journal/writer.hpp"
#include "tests/journal_rig/fake_disk.hpp"

namespace tickline::test {

// What a JournalStore is to a server, on the caller's thread and time. It has to outlive the rooms.
// Destroying it without stop() is kill -9; not calling run() for a while is a slow disk.
struct SimulatedStore {
    SimulatedStore(Disk& disk, const Games& games, Retention retention = {});

    void run(Time now);
    void stop(Time now);

    std::vector<std::string> warnings;
    JournalStats stats;
    Housekeeper housekeeper;
    JournalWriter writer;
    Recovered recovered;
};

}  // namespace tickline::test
