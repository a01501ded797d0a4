// Takes a committed recording apart, edits its records as the input says, and puts it together
// with valid checksums and compression, so that the edits reach the parsers and the games.
//
//     input  u8 recording, u8 place to seek to, then edits
//     edit   u8 kind, u8 record, u16 place, u8 count, `count` modulo 16 bytes

#include "recording/clip.hpp"
#include "recording/summary.hpp"
#include "tests/fuzz/games.hpp"
#include "tests/support/files.hpp"
#include "tickline/expect.hpp"

namespace {

using namespace tickline;
using Buffer = std::vector<std::uint8_t>;

struct Record {
    ChunkHead head;
    Buffer payload;
};

struct Edit {
    enum Kind : std::uint8_t {
        overwrite,
        insert,
        erase,
        retype,
        retime,
        copy,
        drop,
        raw,
        tear,
        kinds
    };

    std::uint8_t kind = 0;
    std::uint8_t record = 0;
    std::uint16_t place = 0;
    Buffer bytes;
};

// Half a second across a checkpoint: short, so that a run is quick.
std::vector<Record> records_of(const char* name) {
    const std::string text =
        test::read_file(test::source_dir() / "tests/fixtures/recordings" / name);
    const Buffer whole(text.begin(), text.end());
    const MemorySource whole_source{whole};
    Replay replay{whole_source, fuzzed_games()};
    replay.seek(checkpoint_interval_ticks - 15);
    Buffer clip;
    write_clip(replay, replay.reader().header(), replay.tick() + 30,
               [&](Bytes piece) { clip.insert(clip.end(), piece.begin(), piece.end()); });

    const MemorySource source{clip};
    ChunkReader chunks{source, recording_format};
    std::vector<Record> records;
    while (const std::optional<Chunk> chunk = chunks.next()) {
        const Bytes payload = chunks.payload(*chunk);
        records.push_back({*chunk, {payload.begin(), payload.end()}});
    }
    return records;
}

std::vector<Edit> read_edits(StateReader& in) {
    std::vector<Edit> edits;
    while (edits.size() < 16) {
        Edit edit;
        std::uint8_t count = 0;
        in(edit.kind, edit.record, edit.place, count);
        edit.kind %= Edit::kinds;
        edit.bytes.resize(count % 16);
        for (std::uint8_t& byte : edit.bytes) in(byte);
        if (!in.ok()) break;
        edits.push_back(std::move(edit));
    }
    return edits;
}

void splice(Buffer& bytes, std::size_t place, std::size_t removed, const Buffer& added) {
    place %= bytes.size() + 1;
    const auto at = bytes.begin() + static_cast<std::ptrdiff_t>(place);
    const auto count = static_cast<std::ptrdiff_t>(std::min(removed, bytes.size() - place));
    bytes.insert(bytes.erase(at, at + count), added.begin(), added.end());
}

void edit_records(std::vector<Record>& records, const Edit& edit) {
    if (records.empty()) return;
    const auto record = records.begin() + static_cast<std::ptrdiff_t>(edit.record % records.size());
    const std::size_t count = edit.bytes.size();
    if (edit.kind == Edit::overwrite) splice(record->payload, edit.place, count, edit.bytes);
    if (edit.kind == Edit::insert) splice(record->payload, edit.place, 0, edit.bytes);
    if (edit.kind == Edit::erase) splice(record->payload, edit.place, count, {});
    if (edit.kind == Edit::retype) record->head.kind = static_cast<std::uint8_t>(edit.place % 8);
    if (edit.kind == Edit::retime) record->head.tick += static_cast<std::int16_t>(edit.place);
    if (edit.kind == Edit::copy)
        records.insert(record, Record(records[edit.place % records.size()]));
    if (edit.kind == Edit::drop) records.erase(record);
}

Buffer assemble(std::vector<Record> records, const std::vector<Edit>& edits) {
    for (const Edit& edit : edits) edit_records(records, edit);
    static ChunkEncoder out;
    out.start_file(recording_format);
    std::uint32_t checkpoint = 0;
    for (const auto& [head, payload] : records) {
        if (head.kind == static_cast<std::uint8_t>(RecordKind::checkpoint)) checkpoint = out.end();
        out.add({head.kind, head.tick, checkpoint}, payload);
    }
    Buffer file(out.bytes().begin(), out.bytes().end());
    for (const Edit& edit : edits) {
        if (edit.kind == Edit::raw) splice(file, edit.place, edit.bytes.size(), edit.bytes);
        if (edit.kind == Edit::tear) splice(file, edit.place, file.size(), {});
    }
    return file;
}

// Empty if the file is refused. Any other exception is a finding.
Buffer seek_and_clip(const ByteSource& source, Tick distance) {
    Buffer clip;
    try {
        summarise_recording(source);
        Replay replay{source, fuzzed_games()};
        replay.seek(replay.tick() + distance);
        Scene scene;
        replay.simulation().pose(scene);
        write_clip(replay, replay.reader().header(), max_recorded_tick,
                   [&](Bytes piece) { clip.insert(clip.end(), piece.begin(), piece.end()); });
    } catch (const RecordingError&) {
        clip.clear();
    }
    return clip;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::array originals{records_of("platformer-1.tlr"), records_of("ship-1.tlr")};
    StateReader in{{data, size}};
    std::uint8_t original = 0;
    std::uint8_t distance = 0;
    in(original, distance);
    const Buffer file = assemble(originals[original % originals.size()], read_edits(in));
    const Buffer clip = seek_and_clip(MemorySource{file}, distance % 32);
    if (!clip.empty()) {
        expect(verify_recording(MemorySource{clip}, fuzzed_games()).end == RecordingEnd::clip,
               "a clip of whatever replays verifies");
    }
    return 0;
}
