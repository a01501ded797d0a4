#include "server/workers/worker_pool.hpp"

#include <atomic>
#include <future>
#include <list>
#include <numeric>
#include <set>
#include <thread>

#include "net/client/client_socket.hpp"
#include "protocol/channel/connector.hpp"
#include "server/workers/drain_pace.hpp"
#include "tests/protocol/channel/heap.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;
using Note = std::vector<std::uint8_t>;

constexpr std::uint8_t notice = 0xFF;

// Greets a join with its own number, and echoes what is unreliable.
struct EchoService final : Service {
    void on_open(Link& link, Bytes /*join*/, Time /*now*/) override {
        links.insert(&link);
        link.send_reliable(Note{number});
    }
    void on_reliable(Link& /*link*/, Bytes /*message*/, Time /*now*/) override {}
    void on_unreliable(Link& link, Bytes message, Time /*now*/) override {
        link.send_unreliable(message);
    }
    void on_lost(Link& link, Time /*now*/) override { links.erase(&link); }

    Time advance(Time now) override {
        if (now >= next_tick) {
            next_tick = now + 1ms;
            allocations = test::thread_allocations();
            ++ticks;
        }
        return next_tick;
    }

    void stop(Time /*now*/) override {
        for (Link* link : std::exchange(links, {})) {
            link->send_reliable(Note{notice});
            link->close();
        }
    }

    std::uint8_t number = 0;
    std::set<Link*> links;
    Time next_tick = never;
    std::atomic<int> ticks = 0;
    std::atomic<std::uint64_t> allocations = 0;
};

struct EchoServer {
    explicit EchoServer(std::size_t workers = 1)
        : services(workers),
          pool{{.listen = {.address = {Ip::v4(127, 0, 0, 1), 0}, .count = workers},
                .key = KeyPair::from_secret({1}),
                .worker_for = [](Bytes join) { return JoinDestination{join[0]}; }}} {
        std::vector<Service*> pointers;
        for (EchoService& service : services) {
            service.number = static_cast<std::uint8_t>(pointers.size());
            pointers.push_back(&service);
        }
        pool.start(pointers);
    }

    std::vector<EchoService> services;
    WorkerPool pool;
};

struct SocketClient {
    SocketClient(const Address& server, std::uint8_t join)
        : socket(server),
          connector(
              {}, Entropy::from_system(), [this](Bytes bytes) { socket.send(bytes); }, now()) {
        connector.send_reliable(Note{join}, now());
    }

    ~SocketClient() { connector.close(now()); }
    SocketClient(const SocketClient&) = delete;
    SocketClient& operator=(const SocketClient&) = delete;

    static Time now() { return std::chrono::steady_clock::now(); }

    void pump() {
        std::array<std::uint8_t, max_datagram_bytes> buffer{};
        while (const auto datagram = socket.receive(buffer)) {
            connector.receive(*datagram, now());
            while (const auto message = connector.next_message()) {
                if (message->reliable) reliable.push_back(message->bytes[0]);
                if (!message->reliable) ++echoes;
            }
        }
        connector.advance(now());
    }

    bool await_reliable(std::size_t count) {
        return test::eventually([&] { return pump(), reliable.size() >= count; });
    }

    ClientSocket socket;
    Connector connector;
    Note reliable;
    int echoes = 0;
};

}  // namespace

TEST_CASE("a server with nothing to do sleeps, until a client comes") {
    EchoServer server;
    REQUIRE(test::eventually([&] { return server.pool.wake_ups(0) > 0; }));
    std::this_thread::sleep_for(250ms);
    CHECK(server.pool.wake_ups(0) == 1);
    SocketClient client{server.pool.address(), 0};
    CHECK(client.await_reliable(1));
}

TEST_CASE("posted work runs in order on the worker, and what it sends goes out") {
    EchoServer server;
    std::array<std::vector<int>, 3> seen;
    std::vector<std::thread> senders;
    senders.reserve(seen.size());
    for (std::vector<int>& numbers : seen) {
        senders.emplace_back([&] {
            for (int i = 0; i < 2000; ++i)
                server.pool.post(0, [&numbers, i](Time) { numbers.push_back(i); });
        });
    }
    for (std::thread& sender : senders) sender.join();

    SocketClient client{server.pool.address(), 0};
    REQUIRE(client.await_reliable(1));
    server.pool.post(0,
                     [&](Time) { (*server.services[0].links.begin())->send_reliable(Note{42}); });
    REQUIRE(client.await_reliable(2));
    CHECK(client.reliable == Note{0, 42});

    client.connector.close(SocketClient::now());
    server.pool.stop();
    std::vector<int> expected(2000);
    std::iota(expected.begin(), expected.end(), 0);
    for (const std::vector<int>& numbers : seen) CHECK((numbers == expected));
}

TEST_CASE("stopping tells clients why, and does not wait long for one that is gone") {
    EchoServer server;
    SocketClient gone{server.pool.address(), 0};
    SocketClient client{server.pool.address(), 0};
    REQUIRE(test::eventually([&] {
        gone.pump();
        client.pump();
        return !gone.reliable.empty() && !client.reliable.empty();
    }));
    const auto stopped = std::async(std::launch::async, [&] { server.pool.stop(); });
    REQUIRE(client.await_reliable(2));
    CHECK(client.reliable == Note{0, notice});
    CHECK(stopped.wait_for(test::patience) == std::future_status::ready);
    CHECK(server.pool.channel_stats(0).dropped(Drop::timed_out) == 0);
}

TEST_CASE("ticks go on through junk without allocating, and a client joins after it") {
    EchoServer server;
    EchoService& service = server.services[0];
    server.pool.post(0, [&](Time now) { service.next_tick = now; });
    ClientSocket junk{server.pool.address()};
    const auto run_ticks = [&](int count, int junk_per_pause) {
        for (const int end = service.ticks + count; service.ticks < end;) {
            for (int i = 0; i < junk_per_pause; ++i) junk.send(Note(40, 0xA5));
            std::this_thread::sleep_for(500us);
        }
    };
    const auto flood_then_calm = [&] {
        run_ticks(50, 20);
        run_ticks(250, 0);
    };
    flood_then_calm();
    const std::uint64_t warm = service.allocations;
    flood_then_calm();
    CHECK(service.allocations == warm);
    CHECK(server.pool.channel_stats(0).dropped(Drop::unknown_connection) > 0);
    CHECK(SocketClient{server.pool.address(), 0}.await_reliable(1));
}

TEST_CASE("a worker polls under load, as often as its buffer needs") {
    DrainPace small{208 << 10};
    DrainPace large{8 << 20};
    Time now{1s};
    const auto run = [&](std::size_t per_millisecond) {
        for (int i = 0; i < 500; ++i, now += 1ms) {
            small.observe(per_millisecond, now);
            large.observe(per_millisecond, now);
        }
    };
    run(1);
    CHECK(small.next_wake(never, now) == never);
    run(60);
    CHECK(small.next_wake(never, now) - now < 1ms);
    CHECK(large.next_wake(now + tick_duration / 4, now) == now + tick_duration / 4);
    CHECK(large.next_wake(now + 6ms, now) == now + 3ms);
    run(1);
    CHECK(large.polling());
    run(0);
    CHECK(large.next_wake(never, now) == never);
}

#ifdef TICKLINE_LINUX_UDP

TEST_CASE("behind one port, each client ends on the worker that its join names") {
    EchoServer server{3};
    std::list<SocketClient> clients;
    for (std::uint8_t i = 0; i < 30; ++i) clients.emplace_back(server.pool.address(), i);
    REQUIRE(test::eventually([&] {
        bool done = true;
        for (SocketClient& client : clients) {
            client.connector.send_unreliable(Note{1}, SocketClient::now());
            client.pump();
            done = done && client.echoes >= 5 && !client.reliable.empty();
        }
        return done;
    }));
    std::uint8_t join = 0;
    for (const SocketClient& client : clients) {
        CHECK(client.reliable == Note{static_cast<std::uint8_t>(join++ % 3)});
    }
}

#endif

}  // namespace tickline
