// Snapshots of one tick: encoding for all of a room's clients, and decoding by one of them. The
// arguments are the number of players, and the ticks that an acknowledgement takes.

#include <benchmark/benchmark.h>

#include "protocol/snapshot/decoder.hpp"
#include "protocol/snapshot/stream.hpp"
#include "tests/bench/micro/played_room.hpp"

namespace tickline::bench {
namespace {

constexpr std::uint32_t bench_epoch = 1;

class Tap final : public Link {
public:
    void send_reliable(Bytes /*message*/) override {}
    void send_unreliable(Bytes message) override {
        bytes += message.size();
        if (keeps) kept.emplace_back(message.begin(), message.end());
    }
    void close() override {}
    [[nodiscard]] Address peer() const override { return {}; }

    bool keeps = false;
    std::size_t bytes = 0;
    std::vector<std::vector<std::uint8_t>> kept;
};

// Sends the room's whole play to `clients` clients. With `lag`, a third of them take a tick longer
// than that to acknowledge and a third a tick less, and one acknowledgement in 50 is lost.
void broadcast(const PlayedRoom& room, std::int64_t clients, Tick lag, Link& link) {
    SnapshotSource source;
    std::vector<SnapshotStream> streams(clients);
    std::vector<std::uint64_t> unacknowledged(clients);  // Bit n is for n ticks ago.
    for (SnapshotStream& stream : streams) stream.start(bench_epoch, 0);
    Random random{1};
    Tick tick = 0;
    for (const auto& moment : room.moments) {
        const Time now = Time{} + duration_of(++tick);
        source.record(tick, moment.scene, moment.cues);
        for (Slot slot = 0; slot < clients; ++slot) {
            const InputReport report{tick + 1, tick_duration, true};
            const bool went = streams[slot].send(source, slot, report, link, now).messages > 0;
            std::uint64_t& sent = unacknowledged[slot];
            sent = (sent << 1) | (went ? 1 : 0);
            const Tick age = lag == 0 ? 0 : lag - 2 + ((slot + 1) % 3);
            if (((sent >> age) & 1) == 0 || (lag > 0 && random.below(50) == 0)) continue;
            streams[slot].acknowledge(tick - age, static_cast<std::uint32_t>(sent >> (age + 1)),
                                      now);
        }
    }
}

void encode(benchmark::State& state, const char* level) {
    const PlayedRoom room{level, state.range(0)};
    Tap tap;
    while (state.KeepRunningBatch(std::ssize(room.moments))) {
        broadcast(room, state.range(0), state.range(1), tap);
    }
    state.counters["bytes"] =
        static_cast<double>(tap.bytes) / static_cast<double>(state.iterations() * state.range(0));
}
BENCHMARK_CAPTURE(encode, arena, "arena")->ArgsProduct({{16, 256}, {0, 7}});
BENCHMARK_CAPTURE(encode, caldera, "caldera")->Args({16, 7});
BENCHMARK_CAPTURE(encode, ship, "ship")->Args({256, 7});

void decode(benchmark::State& state, const char* level) {
    Tap tap;
    tap.keeps = true;
    broadcast(PlayedRoom{level, state.range(0)}, 1, state.range(1), tap);
    SnapshotDecoder decoder;
    while (state.KeepRunningBatch(std::ssize(tap.kept))) {
        decoder.start(bench_epoch);
        for (const auto& message : tap.kept) {
            if (decoder.decode(message) > Decoded::partial) {
                state.SkipWithError("a snapshot did not decode");
                return;
            }
        }
    }
}
BENCHMARK_CAPTURE(decode, arena, "arena")->ArgsProduct({{16, 256}, {0, 7}});

}  // namespace
}  // namespace tickline::bench
