#include "recording/reader.hpp"

#include <algorithm>

namespace tickline {
namespace {

constexpr std::size_t max_recorded_name_bytes = 1024;

[[noreturn]] void reject_as_empty() {
    throw RecordingError(RecordingError::Kind::empty, "the file stops before its first checkpoint");
}

bool is_kind(const Chunk& chunk, RecordKind kind) {
    return chunk.kind == static_cast<std::uint8_t>(kind);
}

bool is_sensible(const RecordedPlayer& player) {
    return player.slot < max_players && player.name.size() <= max_recorded_name_bytes;
}

struct PlayerOfVersion1 : RecordedPlayer {
    void fields(auto& visit) { visit(slot, name, join_id); }
};

RecordedPlayer unpack_player(ChunkReader& chunks, const Chunk& chunk) {
    PlayerOfVersion1 player;
    RecordedPlayer& whole = player;
    chunks.version() == 1 ? chunks.unpack(chunk, player) : chunks.unpack(chunk, whole);
    return whole;
}

void unpack_checkpoint(ChunkReader& chunks, const Chunk& chunk, Checkpoint& into) {
    if (chunks.version() > 1) return chunks.unpack(chunk, into);
    std::vector<PlayerOfVersion1> players;
    chunks.unpack(chunk, into.cause, into.level_offset, into.rounds, players, into.state);
    into.players.assign(players.begin(), players.end());
}

const FileFormat& format_of(const ByteSource& source) {
    decltype(FileFormat::signature) signature{};
    if (source.size() >= signature.size()) source.read(0, signature);
    return signature == plain_recording_format.signature ? plain_recording_format
                                                         : recording_format;
}

RecordingHeader read_header(ChunkReader& chunks) {
    const std::optional<Chunk> chunk = chunks.next();
    if (!chunk) reject_as_empty();
    RecordingHeader header;
    chunks.unpack(*chunk, header);
    if (!is_kind(*chunk, RecordKind::header) || header.buttons.size() > max_buttons ||
        header.axes.size() > max_axes) {
        ChunkReader::reject(chunk->offset, "a malformed header");
    }
    return header;
}

}  // namespace

RecordingReader::RecordingReader(const ByteSource& source)
    : chunks_(source, format_of(source)),
      header_(read_header(chunks_)),
      decoder_(header_.axes.size()),
      announced_(max_players) {}

RecordingReader::Item RecordingReader::next() {
    while (ticks_.empty()) {
        const std::optional<Chunk> chunk = chunks_.next();
        if (!chunk) {
            if (!started_) reject_as_empty();
            return Item::end;
        }
        if (const std::optional<Item> item = take(*chunk)) return *item;
    }
    read_tick();
    return Item::tick;
}

void RecordingReader::rewind_to(Tick tick) {
    const std::optional<Chunk> chunk = chunks_.last_up_to(tick);
    chunks_.go_to(chunk && chunk->checkpoint != 0 ? chunk->checkpoint : preamble_bytes);
    ticks_ = Unpacker{};
    started_ = false;
    end_reason_.reset();
}

std::optional<RecordingReader::Item> RecordingReader::take(const Chunk& chunk) {
    offset_ = chunk.offset;
    if (end_reason_) ChunkReader::reject(offset_, "a record after the end");
    if (is_kind(chunk, RecordKind::level) || offset_ == preamble_bytes) return std::nullopt;
    if (is_kind(chunk, RecordKind::checkpoint)) {
        read_checkpoint(chunk);
        return Item::checkpoint;
    }
    if (!started_ || chunk.tick != tick_) ChunkReader::reject(offset_, "a record out of order");
    if (is_kind(chunk, RecordKind::ticks)) {
        ticks_ = Unpacker{chunks_.payload(chunk)};
        return std::nullopt;
    }
    if (is_kind(chunk, RecordKind::join)) {
        joiner_ = unpack_player(chunks_, chunk);
        if (!is_sensible(joiner_)) ChunkReader::reject(offset_, "a malformed player");
        announced_[joiner_.slot] = joiner_;
        return Item::join;
    }
    chunks_.unpack(chunk, end_reason_.emplace());
    if (!is_kind(chunk, RecordKind::end) || *end_reason_ > RecordingEnd::clip) {
        ChunkReader::reject(offset_, "a record of an unknown kind");
    }
    return std::nullopt;
}

void RecordingReader::read_checkpoint(const Chunk& chunk) {
    unpack_checkpoint(chunks_, chunk, checkpoint_);
    const CheckpointCause cause = checkpoint_.cause;
    const std::vector<RecordedPlayer>& players = checkpoint_.players;
    if (cause > CheckpointCause::restart || !std::ranges::all_of(players, is_sensible) ||
        std::ranges::adjacent_find(players, std::greater_equal{}, &RecordedPlayer::slot) !=
            players.end()) {
        ChunkReader::reject(offset_, "a malformed checkpoint");
    }
    const bool follows = cause == CheckpointCause::gap
                             ? chunk.tick >= tick_
                             : chunk.tick == tick_ && cause != CheckpointCause::start;
    if (started_ && !follows) ChunkReader::reject(offset_, "a checkpoint out of order");

    if (level_offset_ == 0 || level_offset_ != checkpoint_.level_offset) {
        const Chunk level = chunks_.at(checkpoint_.level_offset);
        if (!is_kind(level, RecordKind::level) ||
            (started_ && cause == CheckpointCause::periodic)) {
            ChunkReader::reject(offset_, "a checkpoint on the wrong level");
        }
        level_offset_ = 0;
        chunks_.unpack(level, level_);
        level_offset_ = level.offset;
    }
    started_ = true;
    tick_ = chunk.tick;
    players_ = players;
    decoder_.restart();
}

void RecordingReader::read_tick() {
    if (!decoder_.read(ticks_)) ChunkReader::reject(offset_, "a malformed tick");
    ++tick_;
    follow_presence();
    for (const Requests::Command& command : decoder_.requests().commands) {
        const auto player = std::ranges::find(players_, command.slot, &RecordedPlayer::slot);
        if (player != players_.end()) ++player->commands;
    }
}

// A game may rely on getting one input for each of its players, and joins only on free slots.
void RecordingReader::follow_presence() {
    auto player = players_.begin();
    for (const PlayerInput& input : decoder_.inputs()) {
        const bool present = player != players_.end() && player->slot == input.slot;
        if (present == (input.presence == Presence::joining)) {
            ChunkReader::reject(offset_, "an input that does not fit the list of players");
        }
        if (input.presence == Presence::joining) {
            player = players_.insert(player, announced_[input.slot]);
            player->slot = input.slot;
        }
        player = input.presence == Presence::leaving ? players_.erase(player) : player + 1;
    }
    if (player != players_.end()) ChunkReader::reject(offset_, "a player without an input");
}

}  // namespace tickline
