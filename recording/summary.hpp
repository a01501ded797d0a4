#pragma once

#include <optional>

#include "recording/records.hpp"
#include "tickline/games.hpp"

namespace tickline {

struct RecordingSummary {
    static constexpr std::size_t max_listed = 64;  // Of each list; the counts go on.

    struct Gap {
        Tick after = 0;
        Tick resumed = 0;
    };

    RecordingHeader header;
    std::uint32_t version = 0;  // Of the format.
    Tick first_tick = 0;        // That of the first checkpoint.
    Tick last_tick = 0;
    Tick missing_ticks = 0;
    Tick held_ticks = 0;  // Without a step, while the room gathered or counted down.
    std::size_t checkpoints = 0;
    std::size_t restarts = 0;
    std::size_t commands = 0;
    std::size_t gap_count = 0;
    std::size_t most_players = 0;
    std::vector<Gap> gaps;
    std::vector<std::string> levels;   // Each once, in order of appearance.
    std::vector<std::string> players;  // Likewise, without the bots.
    std::vector<std::string> bots;
    std::vector<std::string> teams;  // Only verify_recording knows them.
    std::optional<RecordingEnd> end;
    std::uint64_t torn_bytes = 0;
};

// Both read the whole file and throw RecordingError. Only the second needs the game.
RecordingSummary summarise_recording(const ByteSource& source);
RecordingSummary verify_recording(const ByteSource& source, const Games& games);

}  // namespace tickline
