#include "server/agones/lifecycle.hpp"

#include <random>

#include "tests/server/agones/fake_cluster.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;

// A Lifecycle and its cluster, on simulated time.
struct Pod {
    enum class Answers : std::uint8_t { given, refused, lost };

    void run_for(Duration time) {
        for (const Time end = now + time; now < end; now += 100ms) {
            cluster.advance(now);
            // Updates that fall due together arrive as one, as they do after a dropped watch.
            const std::size_t before = seen;
            while (watching && seen < cluster.history.size() &&
                   cluster.history[seen].time + watch_delay <= now) {
                ++seen;
            }
            if (seen != before) show(seen - 1);
            for (const agones::Request& request : lifecycle.advance(local, now)) {
                if (answers != Answers::refused && cluster.take(request, now) != 200)
                    ++bad_requests;
                if (answers != Answers::given) lifecycle.failed(request, now);
                if (answers == Answers::given && request == agones::describe()) {
                    lifecycle.see_answer(agones::read_description(cluster.description()).value(),
                                         now, now);
                }
            }
            local.draining = local.draining || lifecycle.should_drain();
        }
    }

    void show(std::size_t update) {
        lifecycle.see(agones::read_watch_line(cluster.history.at(update).line).value(), now);
    }

    void host_rooms(int count) {
        run_for(10s);
        for (int i = 0; i < count; ++i) REQUIRE(cluster.allocate(now));
        local.rooms += count;
        run_for(10s);
    }

    [[nodiscard]] bool is_in_pool() const {
        return cluster.state == "Ready" && cluster.rooms == 0 && cluster.accepting();
    }

    FakeCluster cluster;
    agones::Lifecycle lifecycle;
    agones::LocalState local;
    Time now{1h};
    Duration watch_delay{};
    bool watching = true;
    Answers answers = Answers::given;
    std::size_t seen = 0;
    int bad_requests = 0;
};

TEST_CASE("a watch line gives the game's port, and anything else gives nothing") {
    const auto server = agones::read_watch_line(FakeCluster{}.history[0].line + "\r").value();
    CHECK(server.address == "192.0.2.7");
    CHECK(server.port == 7654);
    CHECK(server.web_port == 7001);
    CHECK(server.rooms == 0);
    CHECK(!agones::read_watch_line(R"({"result":{"status":{"state":"Ready"}}})").value().rooms);
    for (const char* line : {"", "{", "[]", R"({"error":{"code":14}})", R"({"result":null})",
                             R"({"result":{"status":{"state":7}}})"}) {
        CHECK(!agones::read_watch_line(line));
    }
}

TEST_CASE("the server is ready and pings only while it ticks") {
    Pod pod;
    pod.local.ticking = false;
    pod.run_for(10s);
    CHECK(pod.cluster.pings == 0);
    CHECK(pod.cluster.state == "Scheduled");
    pod.local.ticking = true;
    pod.run_for(10s);
    CHECK(pod.cluster.pings == 10);
    CHECK(pod.is_in_pool());
}

TEST_CASE("each room that ends is released once, however the sidecar answers") {
    Pod pod;
    pod.cluster.apply_delay = 1s;
    pod.watch_delay = 2s;
    pod.host_rooms(3);
    pod.answers = GENERATE(Pod::Answers::given, Pod::Answers::refused, Pod::Answers::lost);
    pod.local.rooms = 2;
    pod.run_for(5s);
    pod.answers = Pod::Answers::given;
    pod.run_for(3min);
    CHECK(pod.cluster.rooms == 2);
    CHECK(pod.cluster.state == "Allocated");
}

TEST_CASE("a release is not repeated while the watch is down, nor for an old view") {
    Pod pod;
    pod.host_rooms(3);
    const std::size_t three_rooms = pod.seen - 1;
    pod.watching = false;
    pod.local.rooms = 2;
    pod.run_for(5min);
    CHECK(pod.cluster.rooms == 2);
    pod.watching = true;
    pod.run_for(1s);
    pod.watching = false;
    pod.show(three_rooms);
    pod.run_for(5min);
    CHECK(pod.cluster.rooms == 2);
}

TEST_CASE("an allocation that makes no room is given back after a minute") {
    Pod pod;
    pod.run_for(5s);
    REQUIRE(pod.cluster.allocate(pod.now));
    pod.run_for(59s);
    CHECK(pod.cluster.rooms == 1);
    pod.run_for(5s);
    CHECK(pod.is_in_pool());
}

TEST_CASE("an allocation at any moment around the last room's end keeps its place") {
    const int tenths = GENERATE(range(0, 120, 3));
    const bool outdated = GENERATE(false, true);
    CAPTURE(tenths, outdated);
    Pod pod;
    pod.cluster.apply_delay = 1s;
    pod.watch_delay = 1500ms;
    pod.host_rooms(1);
    pod.local.rooms = 0;
    if (outdated) pod.cluster.mark_outdated(pod.now);
    pod.run_for(tenths * 100ms);
    const bool allocated = pod.cluster.allocate(pod.now);
    if (tenths < 20) CHECK(allocated);
    pod.run_for(20s);
    if (allocated) {
        CHECK(pod.cluster.state == "Allocated");
        CHECK(pod.cluster.rooms == 1);
        CHECK(!pod.local.draining);
        CHECK(pod.cluster.free_places() == (outdated ? 0 : 7));
    } else {
        CHECK(pod.cluster.state == (outdated ? "Shutdown" : "Ready"));
    }
}

TEST_CASE("an outdated server takes no allocation, pings on, and ends with its last room") {
    Pod pod;
    pod.host_rooms(2);
    pod.cluster.mark_outdated(pod.now);
    pod.cluster.pings = 0;
    pod.run_for(10s);
    CHECK(pod.local.draining);
    CHECK(!pod.cluster.allocate(pod.now));
    CHECK(pod.cluster.state == "Allocated");
    CHECK(pod.cluster.pings == 10);
    pod.local.rooms = 0;
    pod.run_for(1s);
    CHECK(pod.cluster.state == "Shutdown");
}

TEST_CASE("a retiring server shows the autoscaler no free place, as its rooms end one by one") {
    Pod pod;
    pod.cluster.apply_delay = 1s;
    pod.watch_delay = 1s;
    pod.host_rooms(3);
    REQUIRE(pod.cluster.free_places() == 5);
    if (GENERATE(true, false)) {
        pod.cluster.mark_outdated(pod.now);
    } else {
        pod.local.draining = true;
    }
    for (; pod.local.rooms > 0; --pod.local.rooms) {
        pod.run_for(6s);
        CHECK(pod.cluster.rooms == pod.local.rooms);
        CHECK(pod.cluster.free_places() == 0);
    }
    pod.run_for(6s);
    CHECK(pod.cluster.state == "Shutdown");
}

TEST_CASE("a drain that is cancelled at any moment gives the capacity back, and loses no room") {
    const int tenths = GENERATE(range(0, 80, 3));
    CAPTURE(tenths);
    Pod pod;
    pod.cluster.apply_delay = 1s;
    pod.watch_delay = 1s;
    pod.host_rooms(2);
    pod.local.draining = true;
    pod.run_for(tenths * 100ms);
    pod.local.draining = false;
    for (int tries = 0; tries < 200 && pod.local.rooms < 5; ++tries) {
        if (pod.cluster.allocate(pod.now)) ++pod.local.rooms;
        pod.run_for(700ms);
    }
    pod.run_for(20s);
    CHECK(pod.cluster.rooms == 5);
    CHECK(pod.cluster.capacity == 8);
    CHECK(pod.cluster.accepting());
}

TEST_CASE("a server whose watch has died in silence still learns that it is outdated") {
    Pod pod;
    pod.host_rooms(1);
    pod.watching = false;
    pod.cluster.mark_outdated(pod.now);
    pod.run_for(1min);
    CHECK(pod.local.draining);
}

TEST_CASE("an answer that the watch has overtaken is ignored") {
    agones::Lifecycle lifecycle;
    const Time asked{1h};
    lifecycle.see({.state = "Ready", .accepting = true}, asked + 1ms);
    lifecycle.see_answer({.state = "Ready", .accepting = false}, asked, asked + 2ms);
    CHECK(lifecycle.view()->accepting);
}

TEST_CASE("a room that came without an allocation is kept from scale-down") {
    Pod pod;
    pod.local.rooms = 1;
    pod.run_for(5s);
    CHECK(pod.cluster.state == "Allocated");
    pod.local.rooms = 0;
    pod.run_for(5s);
    CHECK(pod.is_in_pool());
}

TEST_CASE("rooms that a cluster brings are counted once, however the sidecar answers") {
    Pod pod;
    pod.local.clustered = true;
    pod.cluster.apply_delay = 1s;
    pod.watch_delay = 2s;
    const int allocated = GENERATE(0, 2);
    pod.host_rooms(allocated);
    pod.answers = GENERATE(Pod::Answers::given, Pod::Answers::refused, Pod::Answers::lost);
    pod.local.rooms += 3;
    pod.run_for(5s);
    pod.answers = Pod::Answers::given;
    pod.run_for(25s);
    CHECK(pod.cluster.rooms == allocated + 3);
    CHECK(pod.cluster.state == "Allocated");

    pod.local.rooms = pod.cluster.capacity + 2;
    pod.run_for(10s);
    CHECK(pod.cluster.free_places() == 0);
    pod.local.rooms = 0;
    pod.run_for(20s);
    CHECK(pod.is_in_pool());
}

TEST_CASE("under random faults the counter covers every room, and ends at zero") {
    const auto seed = GENERATE(range(0U, 30U));
    CAPTURE(seed);
    std::minstd_rand random{seed + 1};
    const auto one_in = [&](unsigned n) { return random() % n == 0; };
    Pod pod;
    pod.local.clustered = GENERATE(false, true);
    pod.cluster.apply_delay = (random() % 20) * 100ms;
    pod.watch_delay = (random() % 30) * 100ms;
    std::deque<Time> rooms_to_make;
    int allocations = 0;
    int uncovered = 0;
    for (int step = 0; step < 3000; ++step) {
        if (one_in(40) && pod.cluster.allocate(pod.now)) {
            ++allocations;
            if (!one_in(8)) rooms_to_make.push_back(pod.now + (random() % 50) * 100ms);
        }
        for (; !rooms_to_make.empty() && rooms_to_make[0] <= pod.now; rooms_to_make.pop_front()) {
            ++pod.local.rooms;
        }
        if (pod.local.rooms > 0 && one_in(25)) --pod.local.rooms;
        if (one_in(pod.watching ? 200 : 30)) pod.watching = !pod.watching;
        if (one_in(20)) pod.answers = static_cast<Pod::Answers>(one_in(3) ? random() % 3 : 0);
        pod.run_for(200ms);
        const std::int64_t owed = pod.local.rooms + std::ssize(rooms_to_make);
        if (pod.cluster.rooms < owed || (owed > 0 && pod.cluster.state != "Allocated")) ++uncovered;
    }
    CHECK(allocations > 20);
    CHECK(uncovered == 0);
    CHECK(pod.bad_requests == 0);
    pod.local.rooms = 0;
    pod.watching = true;
    pod.answers = Pod::Answers::given;
    pod.run_for(4min);
    CHECK(pod.is_in_pool());
}

}  // namespace
}  // namespace tickline::test
