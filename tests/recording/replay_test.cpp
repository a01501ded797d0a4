#include "recording/replay.hpp"

#include "recording/clip.hpp"
#include "recording/summary.hpp"
#include "tests/journal_rig/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using FileBytes = std::vector<std::uint8_t>;

FileBytes eventful(Tick ticks) {
    return record([&](DriftServer& server, DriftRoom& room) {
        room.churns = true;
        server.run(ticks);
    });
}

FileBytes steady(Tick ticks, Slot players = 3) {
    return record([&](DriftServer& server, DriftRoom&) { server.run(ticks); }, players);
}

RecordingSummary verify(Bytes bytes, const Games& games = drift_games()) {
    return verify_recording(MemorySource{bytes}, games);
}

std::optional<RecordingError::Kind> failure_of(Bytes bytes) {
    try {
        verify(bytes);
    } catch (const RecordingError& error) {
        return error.kind();
    }
    return std::nullopt;
}

struct CountingSource : ByteSource {
    explicit CountingSource(Bytes bytes) : memory(bytes) {}
    [[nodiscard]] std::uint64_t size() const override { return memory.size(); }
    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        memory.read(offset, into);
        total += into.size();
        largest = std::max(largest, into.size());
    }

    MemorySource memory;
    mutable std::size_t total = 0;
    mutable std::size_t largest = 0;
};

}  // namespace

TEST_CASE("a match with joins, leaves and changes of level verifies") {
    const RecordingSummary summary = verify(eventful(2000));
    CHECK(summary.last_tick == 2000);
    CHECK(summary.header.room == "match");
    CHECK(summary.levels.size() == 4);
    CHECK(summary.players.size() > 10);
    CHECK(summary.gap_count == 0);
    CHECK(summary.end == RecordingEnd::room_closed);
}

TEST_CASE("verify names the first tick that diverges") {
    CHECK_THROWS_WITH(verify(steady(1000), drift_games_with_a_flaw()),
                      ContainsSubstring("diverges at tick 777"));
}

TEST_CASE("without the rules a recording can be described, and verify names the version") {
    const FileBytes bytes = steady(100);
    CHECK(summarise_recording(MemorySource{bytes}).last_tick == 100);
    CHECK_THROWS_WITH(verify(bytes, later_drift_games()),
                      ContainsSubstring("rules version 1; this program has version 2"));
    CHECK_THROWS_WITH(verify(bytes, Games{}), ContainsSubstring("\"drift\" with rules version 1"));
}

TEST_CASE("a later format and a foreign file are told apart") {
    FileBytes bytes = steady(10);
    bytes[4] = 3;
    CHECK_THROWS_WITH(verify(bytes), ContainsSubstring("format version 3"));
    bytes[0] = 'x';
    CHECK_THROWS_WITH(verify(bytes), ContainsSubstring("not a Tickline recording"));
}

TEST_CASE("a file cut at any byte gives everything before the cut") {
    const FileBytes bytes = steady(40);
    Tick reached = -1;
    std::size_t torn = 0;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CAPTURE(size);
        const Bytes head = Bytes(bytes).first(size);
        if (reached < 0 && failure_of(head) == RecordingError::Kind::empty) continue;
        const RecordingSummary summary = verify(head);
        REQUIRE(summary.last_tick >= reached);
        REQUIRE_FALSE(summary.end);
        reached = summary.last_tick;
        torn += summary.torn_bytes > 0 ? 1 : 0;
    }
    CHECK(reached == 40);
    CHECK(torn > bytes.size() / 2);
}

TEST_CASE("a flipped bit anywhere before the last chunk is an error") {
    FileBytes bytes = steady(40);
    const std::size_t end_chunk_bytes = verify(Bytes(bytes).first(bytes.size() - 1)).torn_bytes + 1;
    for (std::size_t at = 0; at < bytes.size() - end_chunk_bytes; ++at) {
        CAPTURE(at);
        bytes[at] ^= 0x10;
        REQUIRE(failure_of(bytes));
        bytes[at] ^= 0x10;
    }
}

TEST_CASE("the zeros that a power cut can leave are a torn tail") {
    FileBytes bytes = steady(100);
    std::fill(bytes.end() - 200, bytes.end(), 0);
    const RecordingSummary summary = verify(bytes);
    CHECK(summary.torn_bytes >= 200);
    CHECK(summary.last_tick > 50);
}

TEST_CASE("a seek to any tick gives the world that playing through gives") {
    const FileBytes bytes = eventful(1500);
    const MemorySource source{bytes};
    Replay through{source, drift_games()};
    Replay seeker{source, drift_games()};
    while (through.advance()) {
        if (through.events().change_level) continue;  // A seek goes on into the new level.
        seeker.seek(through.tick());
        REQUIRE(seeker.tick() == through.tick());
        REQUIRE(std::ranges::equal(seeker.state(), through.state()));
        REQUIRE(seeker.rounds() == through.rounds());
        REQUIRE(seeker.reader().players() == through.reader().players());
    }
    seeker.seek(max_recorded_tick);
    CHECK(seeker.tick() == 1500);
    seeker.seek(-5);
    CHECK(seeker.tick() == 0);
}

TEST_CASE("an hour of sixteen players is small, and neither seek nor verify takes it all in") {
    constexpr Tick hour = 3600 * ticks_per_second;
    const FileBytes bytes = steady(hour, 16);
    CHECK(bytes.size() < 16 * 500'000);

    const CountingSource source{bytes};
    Replay replay{source, drift_games()};
    replay.seek(hour - 1000);
    CHECK(replay.tick() == hour - 1000);
    CHECK(source.total < 200'000);
    CHECK(verify_recording(source, drift_games()).last_tick == hour);
    CHECK(source.largest <= 8192);
}

TEST_CASE("a clip from anywhere verifies and ends in the same world") {
    const FileBytes bytes = eventful(1500);
    const MemorySource source{bytes};
    const Tick from = GENERATE(0, 1, 599, 600, 601, 1234);
    const Tick to = std::min<Tick>(from + 700, 1500);
    Replay replay{source, drift_games()};
    replay.seek(from);
    FileBytes clip;
    write_clip(replay, replay.reader().header(), to,
               [&](Bytes piece) { clip.insert(clip.end(), piece.begin(), piece.end()); });

    const RecordingSummary summary = verify(clip);
    CHECK(summary.first_tick == from);
    CHECK(summary.last_tick == to);
    CHECK(summary.end == RecordingEnd::clip);
    const MemorySource clip_source{clip};
    Replay again{clip_source, drift_games()};
    again.seek(to);
    CHECK(std::ranges::equal(again.state(), replay.state()));
    CHECK(again.reader().players() == replay.reader().players());
}

}  // namespace tickline::test
