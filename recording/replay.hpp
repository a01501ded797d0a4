#pragma once

#include <memory>

#include "recording/reader.hpp"
#include "tickline/games.hpp"

namespace tickline {

// Re-simulates a recording, holding every tick to its hash and every checkpoint to the state.
// Throws RecordingError, after which only seek() is of use.
class Replay {
public:
    // Stands at the recording's first checkpoint, or at the last one up to `tick`. `known` is
    // shared if the recording has that level.
    Replay(const ByteSource& source, const Games& games, std::shared_ptr<const Level> known = {},
           std::optional<Tick> tick = {});

    // Applies one item of the recording.
    RecordingReader::Item next();
    // Goes on until tick() has changed. False at the end.
    bool advance();
    // Goes on until tick() is at least `tick`, or to the end.
    void advance_to(Tick tick);
    // Goes to `tick`, or as near as the recording allows: within a gap, to the gap's end.
    void seek(Tick tick);
    // Goes to the last checkpoint up to `tick`, or else to the first.
    void rewind_to(Tick tick);

    [[nodiscard]] const RecordingReader& reader() const { return reader_; }
    [[nodiscard]] Tick tick() const { return reader_.tick(); }
    [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
    [[nodiscard]] const Events& events() const { return events_; }  // Empty after a checkpoint.
    [[nodiscard]] Bytes state() const { return state_.bytes(); }
    [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
    // Rises whenever the picture jumps: with a seek, a gap or a change of level.
    [[nodiscard]] std::uint32_t jumps() const { return jumps_; }

private:
    void step();
    void restore_checkpoint();
    void confirm_checkpoint();
    const Level& current_level();
    void save_state();

    RecordingReader reader_;
    const GameType& game_;
    std::shared_ptr<const Level> level_;
    std::unique_ptr<Simulation> simulation_;
    Events events_;
    StateWriter state_;
    std::uint32_t rounds_ = 0;
    std::uint32_t jumps_ = 0;
};

}  // namespace tickline
