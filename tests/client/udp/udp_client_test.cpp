#include "client/udp/udp_client.hpp"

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
    LoopbackServer()
        : socket_(std::move(listen_udp({.address = {Ip::v4(127, 0, 0, 1), 0}}).front())),
          core({.name = to_string(socket_->local_address())}, {levels(), Entropy::from_system()},
               [this](Bytes datagram, const Address& to) {
                   std::ranges::copy(datagram, socket_->buffer().begin());
                   socket_->commit(datagram.size(), {to});
               }) {}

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
            std::this_thread::sleep_for(1ms);
        }
        return true;
    }

    LoopbackServer first;
    LoopbackServer second;
    std::optional<UdpClient> link;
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

TEST_CASE("an address that makes no sense closes the client with a reason") {
    UdpClient link{{.server = GENERATE("127.0.0.1:99999", "127.0.0.1:0", "[::1")}};
    link.poll(std::chrono::steady_clock::now());
    CHECK(link.client().state() == ClientState::closed);
    CHECK_FALSE(link.client().reason().empty());
}

}  // namespace tickline
