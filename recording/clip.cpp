#include "recording/clip.hpp"

#include "recording/writer.hpp"

namespace tickline {

Tick write_clip(Replay& replay, const RecordingHeader& header, Tick last,
                const std::function<void(Bytes)>& write, const FileFormat& format) {
    // Large enough to compress well, small enough that a torn clip loses little.
    constexpr std::size_t chunk_bytes = 16384;
    using Item = RecordingReader::Item;
    const RecordingReader& reader = replay.reader();
    ChunkEncoder out;
    RecordingWriter writer;
    TickEncoder encoder{header.axes.size()};
    std::vector<std::uint8_t> ticks;
    Tick reached = replay.tick();

    const auto flush = [&] {
        writer.ticks(out, reached, ticks);
        ticks.clear();
        write(out.bytes());
        out.continue_file(out.end());
    };
    const auto add_checkpoint = [&](CheckpointCause cause) {
        const Bytes state = replay.state();
        writer.level(out, reader.level().name, reader.level().text);
        writer.checkpoint(
            out, replay.tick(),
            {cause, 0, replay.rounds(), reader.players(), {state.begin(), state.end()}});
        encoder.restart();
    };

    writer.start(out, reached, header, format);
    add_checkpoint(CheckpointCause::start);
    while (reached < last) {
        const Item item = replay.next();
        if (item == Item::end || replay.tick() > last) break;
        if (item != Item::tick || ticks.size() >= chunk_bytes) flush();
        if (item == Item::tick) {
            encoder.add(reader.decoded().inputs(), reader.decoded().requests(),
                        hash_bytes(replay.state()), ticks);
        } else if (item == Item::join) {
            writer.join(out, reader.joiner());
        } else {
            add_checkpoint(reader.checkpoint().cause);
        }
        reached = replay.tick();
    }
    flush();
    writer.end(out, RecordingEnd::clip);
    write(out.bytes());
    return reached;
}

}  // namespace tickline
