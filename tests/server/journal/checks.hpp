#pragma once

#include "recording/summary.hpp"
#include "tests/journal_rig/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using namespace std::chrono_literals;

inline constexpr Tick second = ticks_per_second;

inline RecordingSummary verify_on(FakeDisk& disk, const std::string& path) {
    return verify_recording(MemorySource{disk.bytes(path)}, drift_games());
}

// Leaves the disk as kill -9 does, `ticks` into a match in each of the rooms.
inline void crash_with(FakeDisk& disk, const std::vector<std::string>& rooms, Tick ticks = 100) {
    DriftServer server{disk};
    for (const std::string& name : rooms) server.open(name, 2);
    server.run(ticks);
}

inline std::string path_with(const FakeDisk& disk, std::string_view part, std::string_view ending) {
    for (const std::string& path : disk.paths(ending)) {
        if (path.find(part) != std::string::npos) return path;
    }
    throw std::runtime_error("no such file");
}

inline std::string all_warnings(const DriftServer& server) {
    std::string text;
    for (const std::string& line : server.store.warnings) text += line + '\n';
    return text;
}

}  // namespace tickline::test
