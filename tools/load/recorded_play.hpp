#pragma once

#include <string>
#include <vector>

#include "recording/source.hpp"
#include "sim/script/script.hpp"

namespace tickline::load {

inline constexpr std::size_t max_recording_bytes = std::size_t{256} << 20;

// What the players of a recording did, each from joining until leaving.
struct RecordedPlay {
    // Whatever a recording holds beyond either limit is not read.
    static constexpr std::size_t max_scripts = 4096;
    static constexpr std::size_t max_changes = 4'000'000;

    std::string game;
    std::vector<std::string> buttons;
    std::vector<Script> scripts;  // In order of joining. None is empty.
};

// Leaves out players who never touched a control. Throws RecordingError.
RecordedPlay read_recorded_play(const ByteSource& recording);

}  // namespace tickline::load
