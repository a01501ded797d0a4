#include "client/udp/udp_client.hpp"

#include <future>
#include <mutex>
#include <thread>

#include "net/host_port.hpp"
#include "net/server/server_socket.hpp"
#include "tests/simulation/harness/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

// A real server on a loopback port, run from the test's own thread.
class LoopbackServer {
public:
    // Servers with one seed have one key.
    explicit LoopbackServer(std::uint64_t seed)
        : socket_(std::move(listen_udp({.address = {Ip::v4(127, 0, 0, 1), 0}}).front())),
          core({.name = to_string(socket_->local_address())}, {levels(), Entropy::from_seed(seed)},
               [this](Bytes datagram, const Address& to) {
                   std::ranges::copy(datagram, socket_->buffer().begin());
                   socket_->commit(datagram.size(), {to});
               }) {}

    [[nodiscard]] Address address() const { return socket_->local_address(); }
    void poll(Time now) {
        for (const Datagram& datagram : socket_->receive().datagrams) {
            core.receive(datagram.bytes, datagram.route.remote, now);
        }
        core.advance(now);
        socket_->flush();
    }

private:
    static std::shared_ptr<const LevelSet> levels() {
        return std::make_shared<LevelSet>(LevelSet{simulation::bundled_levels().levels, "arena"});
    }

    std::unique_ptr<ServerSocket> socket_;

public:
    simulation::Server core;
};

struct Loopback {
    bool run_until(const std::function<bool()>& done) {
        const Time limit = std::chrono::steady_clock::now() + 30s;
        while (!done()) {
            const Time now = std::chrono::steady_clock::now();
            if (now > limit) return false;
            if (link) link->poll(now);
            first.poll(now);
            second.poll(now);
            first_elsewhere.poll(now);
            std::this_thread::sleep_for(1ms);
        }
        return true;
    }

    LoopbackServer first{1};
    LoopbackServer second{2};
    LoopbackServer first_elsewhere{1};
    std::optional<UdpClient> link;
};

// A name whose addresses the test sets. None is a failed lookup.
class Name {
public:
    void set(std::vector<Address> addresses) {
        const std::scoped_lock lock{record_->mutex};
        record_->addresses = std::move(addresses);
    }
    [[nodiscard]] Resolver resolver() const {
        return [record = record_](const HostPort&) {
            const std::scoped_lock lock{record->mutex};
            if (record->addresses.empty()) throw std::runtime_error("no such name");
            return record->addresses;
        };
    }

private:
    struct Record {
        std::mutex mutex;
        std::vector<Address> addresses;
    };
    std::shared_ptr<Record> record_ = std::make_shared<Record>();
};

}  // namespace

TEST_CASE_METHOD(Loopback, "a client plays over a socket, follows a move, and leaves as it ends") {
    const Impairment impairment = GENERATE(Impairment{}, Impairment{80ms, 10ms, 0.05});
    link.emplace(ClientOptions{.server = first.core.name(), .room = "room"}, impairment);
    const ClientStats& stats = link->client().stats();
    REQUIRE(run_until([&] { return stats.inputs_on_time >= 10; }));
    CHECK(stats.round_trip >= impairment.latency - impairment.jitter);

    const Time now = std::chrono::steady_clock::now();
    second.core.host().adopt(first.core.host().freeze("room", now).value(), now);
    first.core.host().hand_over("room", second.core.redirect(), now);
    REQUIRE(run_until([&] { return second.core.host().stats().inputs_on_time.get() >= 5; }));
    CHECK(stats.resumes >= 1);

    link.reset();
    CHECK(run_until([&] { return second.core.host().room_names().empty(); }));
}

TEST_CASE_METHOD(Loopback, "a client follows its server's name past dead and wrong addresses") {
    const auto deaf = listen_udp({.address = {Ip::v4(127, 0, 0, 1), 0}});
    const Address dead = deaf[0]->local_address();
    Name name;
    name.set({dead, second.address(), first.address()});
    link.emplace(ClientOptions{.server = "game.test",
                               .room = "room",
                               .pin = fingerprint_of(first.core.key().public_key)},
                 Impairment{}, name.resolver());
    const Client& client = link->client();
    REQUIRE(run_until([&] { return client.stats().inputs_on_time >= 5; }));
    CHECK(second.core.host().room_names().empty());

    const Time now = std::chrono::steady_clock::now();
    const RoomImage image = first.core.host().freeze("room", now).value();
    first.core.crash();
    name.set({});
    REQUIRE(run_until([&] { return client.state() == ClientState::reconnecting; }));
    first_elsewhere.core.host().adopt(image, std::chrono::steady_clock::now());
    name.set({dead, second.address(), first_elsewhere.address()});
    CHECK(run_until([&] { return first_elsewhere.core.host().stats().resumes.get() != 0; }));
}

TEST_CASE_METHOD(Loopback, "a lookup that hangs holds up neither a poll nor the client's end") {
    std::promise<void> release;
    const Resolver slow = [wait = release.get_future().share(), to = first.address()](auto&) {
        wait.wait();
        return std::vector{to};
    };
    UdpClient abandoned{{.server = "game.test"}, {}, slow};
    const Time start = std::chrono::steady_clock::now();
    for (Time now = start; now < start + 20s; now += 100ms) abandoned.poll(now);
    CHECK(abandoned.client().state() == ClientState::connecting);

    link.emplace(ClientOptions{.server = "game.test"}, Impairment{}, slow);
    link->poll(start);
    link.emplace(ClientOptions{.server = "game.test"}, Impairment{}, slow);
    link->poll(start);
    release.set_value();
    CHECK(run_until([&] { return link->client().state() == ClientState::joined; }));
}

TEST_CASE_METHOD(Loopback, "a first join says what is wrong with its name") {
    Name name;
    std::string why = "Cannot join game.test: no such name.";
    if (GENERATE(false, true)) {
        name.set({first.address(), second.address()});
        why = "fingerprint";
    }
    link.emplace(ClientOptions{.server = "game.test", .pin = Fingerprint{}}, Impairment{},
                 name.resolver());
    REQUIRE(run_until([&] { return link->client().state() == ClientState::closed; }));
    CHECK_THAT(link->client().reason(), ContainsSubstring(why));
}

TEST_CASE("an address that makes no sense closes the client with a reason") {
    UdpClient link{{.server = GENERATE("127.0.0.1:99999", "127.0.0.1:0", "[::1")}};
    link.poll(std::chrono::steady_clock::now());
    CHECK(link.client().state() == ClientState::closed);
    CHECK_FALSE(link.client().reason().empty());
}

}  // namespace tickline
