#include "tests/journal_rig/simulated_store.hpp"

namespace tickline::test {
namespace {

WarningSink into(std::vector<std::string>& lines) {
    return [&lines](const std::string& line) { lines.push_back(line); };
}

}  // namespace

SimulatedStore::SimulatedStore(Disk& disk, const Games& games, Retention retention)
    : housekeeper(disk, retention, stats, into(warnings), [] {}),
      writer(disk, housekeeper, retention, stats, into(warnings), [] {}),
      recovered(writer.recover(games)) {}

void SimulatedStore::run(Time now) {
    while (writer.run(now) <= now) {
    }
    while (housekeeper.run(now) <= now) {
    }
}

void SimulatedStore::stop(Time now) {
    writer.drain(now);
    run(now);
}

}  // namespace tickline::test
