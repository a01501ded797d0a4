#pragma once

#include "recording/replay.hpp"

namespace tickline {

struct ExcerptArguments {
    std::string file;
    std::string from;  // Empty for the start, and for the end.
    std::string to;
};

// A stretch of a recording file.
struct Excerpt {
    std::unique_ptr<ByteSource> file;
    Tick recording_start = 0;
    Tick from = 0;
    Tick to = max_recorded_tick;
};

// Makes sure that the stretch can be replayed from its start. Throws a message for the user. It
// begins `lead` ticks ahead of --from, as far as the recording has them.
Excerpt open_excerpt(const ExcerptArguments& arguments, const Games& games, Tick lead = 0);

}  // namespace tickline
