#include <poll.h>

#include <csignal>
#include <deque>

#include "net/host_port.hpp"
#include "tests/net/exchange.hpp"
#include "tests/net/xdp/veth_pair.hpp"

namespace tickline::test {
namespace {

Address at(const std::string& host, std::uint16_t port = default_port) {
    return resolve({host, port});
}

auto listen_on_veth(std::size_t workers = 1, const std::string& host = "") {
    return listen_udp({.address = at(host), .count = workers, .xdp_interface = "server0"});
}

bool bypassed(const Arrival& arrival) {
    return arrival.route.next_hop != MacAddress{};
}

// Of both families, where this thread is. The direction is "In" or "Out".
int datagrams_through_kernel(const std::string& direction) {
    return std::stoi(output_of("nstat -asz Udp" + direction + "Datagrams Udp6" + direction +
                               "Datagrams | awk '{n += $2} END {print n}'"));
}

bool has_xdp_program() {
    return output_of("ip link show server0").find("xdp") != std::string::npos;
}

bool knows_neighbour() {
    return output_of("ip -4 neighbour show").find("lladdr") != std::string::npos;
}

Arrival echo(ClientSocket& client, ServerSocket& server, const Payload& payload) {
    client.send(payload);
    pollfd readable{server.native_handle(), POLLIN, 0};
    REQUIRE(::poll(&readable, 1, std::chrono::milliseconds{patience}.count()) == 1);
    Arrival arrival = await_arrivals(server, 1).at(0);
    queue_reply(server, arrival.bytes, arrival.route);
    server.flush();
    REQUIRE(await_reply(client) == payload);
    return arrival;
}

}  // namespace

TEST_CASE("datagrams of both families pass the kernel by, with checksums that it accepts") {
    const VethPair pair{1};
    const auto server = std::move(listen_on_veth()[0]);
    pair.go_to_client();
    for (const std::string offload : {"on", "off"}) {
        output_of("ethtool -K client0 rx off tx " + offload);
        for (const char* host : {"192.0.2.1", "fd00::1", "fe80::1"}) {
            ClientSocket client{at(host)};
            for (const std::size_t size : {1U, 2U, 7U, 8U, 61U, 1199U, 1200U}) {
                CAPTURE(offload, host, size);
                const Arrival arrival = echo(client, *server, Payload(size, 0xF3));
                CHECK(arrival.route.local == at(host).ip);
                CHECK(arrival.route.remote.port == client.local_port());
            }
        }
    }
    pair.go_to_server();
    CHECK(datagrams_through_kernel("In") == 0);
    CHECK(datagrams_through_kernel("Out") == 0);
    pollfd readable{server->native_handle(), POLLIN, 0};
    CHECK(::poll(&readable, 1, 0) == 0);
}

TEST_CASE("each worker gets its connections from every queue, round after round of frames") {
    const auto [queues, workers] = GENERATE(table<int, std::size_t>({{4, 1}, {1, 2}, {2, 3}}));
    CAPTURE(queues, workers);
    const VethPair pair{queues};
    const auto group = listen_on_veth(workers);
    pair.go_to_client();
    std::deque<ClientSocket> clients;
    for (int i = 0; i < 60; ++i) clients.emplace_back(at(i % 2 == 0 ? "192.0.2.1" : "fd00::1"));
    for (std::size_t round = 0; round < 300; ++round) {
        ServerSocket& worker = *group[round % workers];
        const Payload sealed{static_cast<std::uint8_t>(sealed_bit | (round % workers)),
                             static_cast<std::uint8_t>(round)};
        for (ClientSocket& client : clients) client.send(sealed);
        for (const Arrival& arrival : await_arrivals(worker, clients.size())) {
            queue_reply(worker, arrival.bytes, arrival.route);
        }
        worker.flush();
        for (ClientSocket& client : clients) REQUIRE(await_reply(client) == sealed);
    }
    pair.go_to_server();
    CHECK(datagrams_through_kernel("In") == 0);
    CHECK(datagrams_through_kernel("Out") == 0);
}

TEST_CASE("one client's hellos reach one worker, and many clients' reach all") {
    const VethPair pair{2};
    const auto group = listen_on_veth(3);
    pair.go_to_client();
    std::deque<ClientSocket> clients;
    for (std::uint8_t i = 0; i < 100; ++i) {
        clients.emplace_back(at("192.0.2.1")).send(Payload{1, i});
        clients.back().send(Payload{2, i});
        // Until the server's Ethernet address is known, only a few datagrams can wait.
        if (i == 0) REQUIRE(eventually(knows_neighbour));
    }
    std::array<std::array<int, 100>, 3> hellos{};
    std::size_t count = 0;
    const auto all_arrived = [&] {
        for (std::size_t worker = 0; worker < group.size(); ++worker) {
            for (const Datagram& hello : group[worker]->receive().datagrams) {
                ++hellos[worker].at(hello.bytes[1]);
                ++count;
            }
        }
        return count == 2 * clients.size();
    };
    REQUIRE(eventually(all_arrived));
    for (const auto& by_client : hellos) {
        CHECK(std::ranges::count(by_client, 1) == 0);
        CHECK(std::ranges::count(by_client, 2) > 0);
    }
}

TEST_CASE("the kernel keeps other ports, other addresses and other interfaces") {
    const VethPair pair{1};
    output_of("ip address add 192.0.2.3/24 dev server0");
    const auto server = std::move(listen_on_veth(1, "192.0.2.1")[0]);
    const auto other_port = std::move(listen_udp({.address = at("192.0.2.1", 7778)})[0]);
    const auto other_address = std::move(listen_udp({.address = at("192.0.2.3")})[0]);
    ClientSocket local{at("192.0.2.1")};
    CHECK_FALSE(bypassed(echo(local, *server, {1})));
    CHECK(datagrams_through_kernel("In") == 2);
    CHECK(datagrams_through_kernel("Out") == 2);

    pair.go_to_client();
    for (ServerSocket* socket : {server.get(), other_port.get(), other_address.get()}) {
        ClientSocket client{socket->local_address()};
        CHECK(bypassed(echo(client, *socket, {2})) == (socket == server.get()));
    }
}

TEST_CASE("what is too long, or finds the rings full, is counted") {
    const VethPair pair{1};
    const auto server = std::move(listen_on_veth()[0]);
    pair.go_to_client();
    ClientSocket client{at("192.0.2.1")};
    client.send(Payload(max_datagram_bytes + 1));
    client.send(Payload(4000));  // In fragments, which are the kernel's.
    CHECK(eventually([&] {
        CHECK(server->receive().datagrams.empty());
        return server->stats().oversized.get() == 2;
    }));
    const auto overflows = [&] {
        for (int i = 0; i < 1000; ++i) client.send(Payload{1});
        return server->kernel_drops() > 0;
    };
    CHECK(eventually(overflows));
    CHECK(server->receive().more);
}

TEST_CASE("where XDP cannot work, the reason is given and nothing stays attached") {
    const VethPair pair{4};
    const auto refusal = [](const std::string& interface, const std::string& host = "",
                            std::size_t workers = 1) -> std::string {
        try {
            listen_udp({.address = at(host, 0), .count = workers, .xdp_interface = interface});
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return "";
    };
    CHECK_THAT(refusal("eht0"), ContainsSubstring("\"eht0\": there is no such interface"));
    CHECK_THAT(refusal("lo"), ContainsSubstring("not an Ethernet interface"));
    CHECK_THAT(refusal("server0", "127.0.0.1"), ContainsSubstring("no address"));
    CHECK_THAT(refusal("server0", "", 65), ContainsSubstring("more than 256 sockets"));
    {
        const auto first = listen_on_veth();
        CHECK_THAT(refusal("server0"), ContainsSubstring("has an XDP program already"));
    }
    output_of("ip link set server0 mtu 1200");
    CHECK_THAT(refusal("server0"), ContainsSubstring("its MTU is 1200"));
    CHECK_FALSE(has_xdp_program());
}

TEST_CASE("a server plays through XDP with the manual's rights, and kill -9 leaves nothing") {
    const VethPair pair{2};
    const TempDir data;
    const auto serve_with = [&](const std::string& rights) {
        pair.go_to_server();
        return Process{{"setpriv", "--inh-caps=-all", "--bounding-set=-all" + rights,
                        program("tickline"), "serve", "--xdp", "server0", "--threads", "3",
                        "--http", "off", "--data", (data / "data").string()}};
    };
    const auto play = [&](const std::string& address) {
        pair.go_to_client();
        Process bots{{program("tickline"), "load", address, "--clients", "6", "--room-size", "1",
                      "--duration", "0.5", "--threshold", "max_gap_ms<90000"}};
        const int status = bots.wait();
        INFO(bots.out() << bots.err());
        CHECK(status == 0);
        pair.go_to_server();
    };
    // The last is not for XDP: the build may lie in another user's folder.
    const std::string rights = ",+bpf,+perfmon,+net_admin,+net_raw,+ipc_lock,+dac_override";
    for (const char* address : {"192.0.2.1:7777", "[fd00::1]:7777"}) {
        Process server = serve_with(rights);
        server.await("Listening on UDP:");
        CHECK(has_xdp_program());
        play(address);
        CHECK(datagrams_through_kernel("In") == 0);
        server.signal(SIGKILL);
        server.wait();
        CHECK(eventually([] { return !has_xdp_program(); }));
    }

    Process refused = serve_with(",+dac_override");
    CHECK(refused.wait() == 1);
    CHECK_THAT(refused.err(), ContainsSubstring("CAP_NET_ADMIN"));
}

}  // namespace tickline::test
