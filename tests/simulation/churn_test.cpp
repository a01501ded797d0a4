// Handshakes that never become a join are the channel's: see its handshake_test.cpp.

#include <fmt/format.h>

#include <list>

#include "tests/protocol/channel/heap.hpp"
#include "tests/simulation/common.hpp"

namespace tickline::simulation {
namespace {

struct CountingLink final : Link {
    explicit CountingLink(std::uint32_t address_number) : number(address_number) {}

    void send_reliable(Bytes /*message*/) override {}
    void send_unreliable(Bytes /*message*/) override { ++snapshots; }
    void close() override { closed = true; }
    [[nodiscard]] Address peer() const override {
        const auto byte = [&](int shift) { return static_cast<std::uint8_t>(number >> shift); };
        return {Ip::v4(10, byte(16), byte(8), byte(0)), 1000};
    }

    std::uint32_t number;
    std::uint64_t snapshots = 0;
    bool closed = false;
};

class Churn {
public:
    Churn() { enter(resident); }

    // In waves that stay for a tick. Each has players, spectators and rooms of its own, and some
    // leave while the others vanish. Those come back to leave, but for the last wave's, whose seats
    // run out.
    void visit(std::uint32_t count) {
        const std::vector<std::uint8_t> leave = encode_message(wire::LeaveT{});
        for (const std::uint32_t end = visitors_ + count; visitors_ < end;) {
            std::list<CountingLink> wave;
            for (int i = 0; i < 20; ++i) enter(wave.emplace_back(++visitors_));
            run(1);
            for (CountingLink& link : wave) {
                if (link.closed) FAIL("visitor " << link.number << " was sent away");
                if (link.number % 3 != 0) {
                    host.on_lost(link, now_);
                    if (visitors_ == end || watches(link)) continue;
                    enter(link);
                }
                host.on_reliable(link, leave, now_);
            }
        }
        run(Room::resume_ticks + (5 * ticks_per_second));
    }

    void run(Tick ticks) {
        const Time end = now_ + duration_of(ticks);
        for (Time next = now_; next <= end;) next = host.advance(now_ = std::max(now_, next));
        now_ = end;
    }

    CountingLink resident{0};
    RoomService host{{}, {std::make_shared<LevelSet>(bundled_levels()), Entropy::from_seed(1)}};

private:
    static bool watches(const CountingLink& link) { return link.number % 4 == 3; }

    void enter(CountingLink& link) {
        wire::JoinT join;
        join.room = link.number % 20 == 1 ? std::to_string(link.number) : "lobby";
        join.level = "arena";
        join.role = watches(link) ? wire::Role::spectator : wire::Role::player;
        const std::string key = fmt::format("{:016}", link.number);
        join.retry_key.assign(key.begin(), key.end());
        host.on_open(link, encode_message(join), now_);
    }

    Time now_{1h};
    std::uint32_t visitors_ = 0;
};

}  // namespace

TEST_CASE("100,000 joins leave memory and the work of a tick as they were") {
    Churn churn;
    churn.visit(10'000);
    const std::int64_t early = test::heap_bytes();
    churn.visit(90'000 / thrift);
    // Less than a byte for each visitor. Buffers may still grow with the game's own busiest tick.
    CHECK(test::heap_bytes() - early < 65'536);

    const RoomStats& stats = churn.host.stats();
    CHECK(stats.joins.get() == 10'001 + (90'000 / thrift));
    CHECK(stats.rooms.get() == 1);
    CHECK(stats.clients.get() == 1);
    CHECK(churn.host.room("lobby")->players().size() == 1);
    CHECK(churn.host.room("lobby")->spectators() == 0);

    const std::uint64_t snapshots = churn.resident.snapshots;
    const std::uint64_t allocations = test::thread_allocations();
    churn.run(600);
    CHECK(test::thread_allocations() == allocations);
    CHECK(churn.resident.snapshots > snapshots);
}

}  // namespace tickline::simulation
