// Handshakes that never become a join are the channel's: see its handshake_test.cpp.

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
    Churn() { enter(resident, "lobby", wire::Role::player); }

    // In waves that stay for a tick. Each has players, spectators and rooms of its own, and some
    // leave while the others just vanish.
    void visit(std::uint32_t count) {
        const std::vector<std::uint8_t> leave = encode_message(wire::LeaveT{});
        for (const std::uint32_t end = sockets_ + count; sockets_ < end;) {
            std::list<CountingLink> wave;
            for (int i = 0; i < 20; ++i) {
                CountingLink& link = wave.emplace_back(++sockets_);
                enter(link, i == 0 ? std::to_string(sockets_) : "lobby",
                      i % 4 == 3 ? wire::Role::spectator : wire::Role::player);
            }
            run(1);
            for (CountingLink& link : wave) {
                link.number % 3 == 0 ? host.on_reliable(link, leave, now_)
                                     : host.on_lost(link, now_);
            }
        }
        run(5 * ticks_per_second);
    }

    void run(Tick ticks) {
        const Time end = now_ + duration_of(ticks);
        for (Time next = now_; next <= end;) next = host.advance(now_ = std::max(now_, next));
        now_ = end;
    }

    CountingLink resident{0};
    RoomService host{{}, {std::make_shared<LevelSet>(bundled_levels()), Entropy::from_seed(1)}};

private:
    void enter(CountingLink& link, std::string room, wire::Role role) {
        wire::JoinT join;
        join.room = std::move(room);
        join.level = "arena";
        join.role = role;
        host.on_open(link, encode_message(join), now_);
    }

    Time now_{1h};
    std::uint32_t sockets_ = 0;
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
