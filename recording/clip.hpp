#pragma once

#include <functional>

#include "recording/replay.hpp"

namespace tickline {

// Writes a recording of its own, piece by piece, that starts where `replay` stands and ends at
// `last` or before. Returns its last tick.
Tick write_clip(Replay& replay, const RecordingHeader& header, Tick last,
                const std::function<void(Bytes)>& write,
                const FileFormat& format = recording_format);

}  // namespace tickline
