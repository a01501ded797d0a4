#include "recording/replay.hpp"

#include <fmt/format.h>

#include "sim/level/load.hpp"

namespace tickline {
namespace {

const GameType& recorded_game(const RecordingHeader& header, const Games& games) {
    const GameType* game = games.find(header.game, header.rules_version);
    if (game == nullptr) {
        const GameType* other = games.newest(header.game);
        throw RecordingError(
            RecordingError::Kind::unsupported,
            fmt::format("needs the game {} with rules version {}; this program {}",
                        quoted_text(header.game), header.rules_version,
                        other != nullptr ? fmt::format("has version {}", other->rules_version)
                                         : "lacks that game"));
    }
    return *game;
}

[[noreturn]] void reject_as_diverged(Tick tick, std::string_view how) {
    throw RecordingError(RecordingError::Kind::diverged,
                         fmt::format("diverges at tick {}: {}", tick, how));
}

}  // namespace

Replay::Replay(const ByteSource& source, const Games& games, std::shared_ptr<const Level> known,
               std::optional<Tick> tick)
    : reader_(source), game_(recorded_game(reader_.header(), games)), level_(std::move(known)) {
    if (reader_.header().axes.size() != game_.input.axes.size()) {
        throw RecordingError(RecordingError::Kind::damaged, "its input is not that of its game");
    }
    if (tick) reader_.rewind_to(*tick);
    reader_.next();
    restore_checkpoint();
}

RecordingReader::Item Replay::next() {
    const RecordingReader::Item item = reader_.next();
    if (item == RecordingReader::Item::tick) {
        step();
    } else if (item == RecordingReader::Item::checkpoint) {
        const CheckpointCause cause = reader_.checkpoint().cause;
        if (cause == CheckpointCause::gap || cause == CheckpointCause::restart) {
            restore_checkpoint();
        } else {
            confirm_checkpoint();
        }
    }
    return item;
}

bool Replay::advance() {
    for (const Tick from = tick(); tick() == from;) {
        if (next() == RecordingReader::Item::end) return false;
    }
    return true;
}

void Replay::rewind_to(Tick tick) {
    reader_.rewind_to(tick);
    reader_.next();
    restore_checkpoint();
}

void Replay::seek(Tick tick) {
    rewind_to(tick);
    advance_to(tick);
}

void Replay::advance_to(Tick tick) {
    while (reader_.tick() < tick && advance()) {
    }
}

void Replay::step() {
    const std::span<const PlayerInput> inputs = reader_.decoded().inputs();
    for (const PlayerInput& player : inputs) {
        if (game_.input.limit(player.input) != player.input) {
            reject_as_diverged(tick(), "an input lies outside the game's declared range");
        }
    }
    try {
        simulation_->step(inputs, reader_.decoded().requests(), events_);
    } catch (const std::exception& error) {
        reject_as_diverged(tick(), "the game failed: " + quoted_text(error.what()));
    }
    if (events_.round_over) ++rounds_;
    save_state();
    if (!reader_.decoded().matches(state_.hash())) {
        reject_as_diverged(tick(), "the state's hash is not the recorded one");
    }
}

void Replay::restore_checkpoint() {
    simulation_ = current_level().start(reader_.header().seed);
    if (!simulation_->load(reader_.checkpoint().state)) {
        throw RecordingError(RecordingError::Kind::damaged,
                             fmt::format("the game refuses the checkpoint of tick {}", tick()));
    }
    save_state();
    events_.clear();
    rounds_ = reader_.checkpoint().rounds;
    ++jumps_;
}

void Replay::confirm_checkpoint() {
    if (reader_.checkpoint().cause == CheckpointCause::level_change) {
        simulation_->enter_level(current_level());
        save_state();
        ++jumps_;
    }
    events_.clear();
    if (!std::ranges::equal(state_.bytes(), reader_.checkpoint().state)) {
        reject_as_diverged(tick(), "the state is not that of the checkpoint");
    }
}

const Level& Replay::current_level() {
    const LevelRecord& record = reader_.level();
    if (!level_ || &level_->game() != &game_ || level_->text() != record.text) {
        level_ = load_level(game_, record.text).level;
    }
    if (!level_) {
        throw RecordingError(
            RecordingError::Kind::unsupported,
            fmt::format("this program cannot read its level {}", quoted_text(record.name)));
    }
    return *level_;
}

void Replay::save_state() {
    state_.clear();
    simulation_->save(state_);
}

}  // namespace tickline
