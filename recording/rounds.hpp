#pragma once

// Finds what there is to watch in recordings. Throws RecordingError.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "recording/replay.hpp"

namespace tickline {

using SourceOpener = std::function<std::unique_ptr<ByteSource>()>;

// The steps after the tick `from` up to the tick `to`, in one file. None is missing or held.
struct Stretch {
    SourceOpener open;
    Tick from = 0;
    Tick to = 0;
};

// Those of one file that lie within `from` and `to`, and ahead of any damage.
std::vector<Stretch> stretches_of(const SourceOpener& open, Tick from, Tick to);

// One of a room's recordings, as its first checkpoint describes it.
struct RecordedPart {
    explicit RecordedPart(SourceOpener opener);

    SourceOpener open;
    RecordingHeader header;
    Tick first_tick = 0;
    std::uint32_t rounds = 0;  // Finished before it.
};

struct RecordedRound {
    static constexpr std::size_t max_parts = 8;  // Of a round that has more, the last ones.

    const GameType* game = nullptr;
    // From the first step after the results before it, or after a restart, to the step that ends
    // it.
    std::vector<Stretch> stretches;
    // The room has since closed for good, or begun another world. Otherwise the state in this round
    // may still tell something about a round that runs, here or on another server.
    bool world_has_ended = false;
};

// `parts` are one room's, oldest first. Nothing unless they hold the step that ends the round.
std::optional<RecordedRound> find_round(std::span<const RecordedPart> parts, std::uint32_t round,
                                        const Games& games);

}  // namespace tickline
