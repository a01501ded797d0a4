#include "recording/writer.hpp"

namespace tickline {

RecordingHeader header_for(const GameType& game) {
    RecordingHeader header;
    header.game = game.name;
    header.rules_version = game.rules_version;
    header.buttons = game.input.buttons;
    for (const Axis& axis : game.input.axes) header.axes.push_back(axis.name);
    return header;
}

void RecordingWriter::start(ChunkEncoder& out, Tick tick, const RecordingHeader& header,
                            const FileFormat& format) {
    *this = {};
    tick_ = tick;
    out.start_file(format);
    add(out, RecordKind::header, pack(header));
}

void RecordingWriter::level(ChunkEncoder& out, const std::string& name, const std::string& text) {
    const std::vector<std::uint8_t> payload = pack(LevelRecord{name, text});
    const std::uint64_t hash = hash_bytes(payload);
    if (level_offset_ != 0 && hash == level_hash_) return;
    level_offset_ = out.end();
    level_hash_ = hash;
    add(out, RecordKind::level, payload);
}

void RecordingWriter::checkpoint(ChunkEncoder& out, Tick tick, Checkpoint checkpoint) {
    tick_ = tick;
    checkpoint_offset_ = out.end();
    checkpoint.level_offset = level_offset_;
    add(out, RecordKind::checkpoint, pack(checkpoint));
}

void RecordingWriter::ticks(ChunkEncoder& out, Tick last, Bytes encoded) {
    if (encoded.empty()) return;
    add(out, RecordKind::ticks, encoded);
    tick_ = last;
}

void RecordingWriter::join(ChunkEncoder& out, const RecordedPlayer& player) const {
    add(out, RecordKind::join, pack(player));
}

void RecordingWriter::end(ChunkEncoder& out, RecordingEnd reason) const {
    add(out, RecordKind::end, pack(reason));
}

void RecordingWriter::add(ChunkEncoder& out, RecordKind kind, Bytes payload) const {
    out.add({static_cast<std::uint8_t>(kind), tick_, checkpoint_offset_}, payload);
}

}  // namespace tickline
