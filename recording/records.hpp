#pragma once

// What a recording (.tlr) holds, one record a chunk: a header, a level and a checkpoint, then any
// mix of ticks, joins, levels and checkpoints, and an end unless the writer was interrupted.

#include <string>
#include <vector>

#include "recording/chunk.hpp"

namespace tickline {

inline constexpr FileFormat recording_format{"recording", {0x89, 'T', 'L', 'R'}, 2};
// The same for a browser's module, which has no zstd.
inline constexpr FileFormat plain_recording_format{
    "recording", {0x89, 'T', 'L', 'P'}, recording_format.version, false};

// Bounds the re-simulation that a seek or a recovery needs.
inline constexpr Tick checkpoint_interval_ticks = Tick{10} * ticks_per_second;

enum class RecordKind : std::uint8_t {
    header = 1,  // RecordingHeader
    level,       // LevelRecord. It has no effect until a checkpoint points to it.
    checkpoint,  // Checkpoint
    ticks,       // See ticks.hpp.
    join,        // RecordedPlayer, ahead of the tick on which that player joins.
    end,         // RecordingEnd
};

struct RecordingHeader {
    std::string game;
    std::uint32_t rules_version = 0;
    std::vector<std::string> buttons;
    std::vector<std::string> axes;
    std::string room;
    std::uint32_t seed = 0;
    std::int64_t started_unix = 0;  // Seconds, at the first checkpoint.

    void fields(auto& visit) {
        visit(game, rules_version, buttons, axes, room, seed, started_unix);
    }
};

struct LevelRecord {
    std::string name;
    std::string text;

    void fields(auto& visit) { visit(name, text); }
};

struct RecordedPlayer {
    Slot slot = 0;
    std::string name;
    std::uint64_t join_id = 0;   // Tells this player from others who have had the slot.
    bool bot = false;            // These two are new in version 2.
    std::uint32_t commands = 0;  // Taken so far.

    bool operator==(const RecordedPlayer&) const = default;
    void fields(auto& visit) { visit(slot, name, join_id, bot, commands); }
};

enum class CheckpointCause : std::uint8_t {
    start,
    periodic,      // The state is the one that the ticks before it give.
    level_change,  // The same, once the level has been entered.
    gap,           // Ticks before it may be missing.
    restart,       // The room has begun another world, which no tick leads to.
};

struct Checkpoint {
    CheckpointCause cause = CheckpointCause::start;
    std::uint32_t level_offset = 0;
    std::uint32_t rounds = 0;             // Finished so far.
    std::vector<RecordedPlayer> players;  // By ascending slot.
    std::vector<std::uint8_t> state;      // From Simulation::save.

    void fields(auto& visit) { visit(cause, level_offset, rounds, players, state); }
};

enum class RecordingEnd : std::uint8_t { room_closed, server_stopped, continued, moved, clip };

}  // namespace tickline
