#include "tests/net/exchange.hpp"

namespace tickline {
namespace {

constexpr Ip loopback = Ip::v4(127, 0, 0, 1);

void check_echo(ServerSocket& server, const Ip& asked) {
    ClientSocket client{{asked, server.local_address().port}};
    client.send(Payload{1, 2, 3});
    const Arrival arrival = await_arrivals(server, 1).at(0);
    CHECK(arrival.route.remote.port == client.local_port());
    queue_reply(server, arrival.bytes, arrival.route);
    server.flush();
    CHECK(await_reply(client) == Payload{1, 2, 3});
}

bool has_ipv6_loopback(const Ip& ip) {
    try {
        return !listen_udp({.address = {ip, 0}}).empty();
    } catch (const std::runtime_error&) {
        return false;
    }
}

}  // namespace

TEST_CASE("more than a batch goes both ways, past a send that fails") {
    const auto server = std::move(listen_udp({.address = {loopback, 0}})[0]);
    CHECK(server->receive().datagrams.empty());
    ClientSocket client{server->local_address()};
    ClientSocket other{server->local_address()};  // One's default buffer would not hold them all.
    constexpr std::size_t count = ServerSocket::batch_size + 20;
    const auto sender = [&](std::size_t i) -> ClientSocket& { return i % 2 == 0 ? client : other; };
    const auto payload = [](std::size_t i) { return Payload(i + 1, static_cast<std::uint8_t>(i)); };
    for (std::size_t i = 0; i < count; ++i) sender(i).send(payload(i));
    for (const Arrival& arrival : await_arrivals(*server, count)) {
        if (arrival.bytes.size() == 10) queue_reply(*server, {0}, {{loopback, 0}});
        queue_reply(*server, arrival.bytes, arrival.route);
    }
    server->flush();
    for (std::size_t i = 0; i < count; ++i) REQUIRE(await_reply(sender(i)) == payload(i));
    CHECK(server->stats().send_errors.get() == 1);
}

TEST_CASE("a datagram that is too long is counted, not cut") {
    const auto server = std::move(listen_udp({.address = {loopback, 0}})[0]);
    ClientSocket client{server->local_address()};
    client.send(Payload(max_datagram_bytes + 1, 1));
    client.send(Payload(max_datagram_bytes, 2));
    CHECK(await_arrivals(*server, 1).at(0).bytes == Payload(max_datagram_bytes, 2));
    CHECK(server->stats().oversized.get() == 1);
}

TEST_CASE("one socket serves IPv4 and IPv6") {
    const auto server = std::move(listen_udp({})[0]);
    check_echo(*server, loopback);
    Ip loopback6;
    loopback6.bytes.back() = 1;
    if (has_ipv6_loopback(loopback6)) check_echo(*server, loopback6);
}

TEST_CASE("a port that is taken is refused in plain words") {
    const auto first = listen_udp({.address = {loopback, 0}});
    CHECK_THROWS_WITH(listen_udp({.address = first[0]->local_address()}),
                      ContainsSubstring("in use"));
    CHECK_THROWS_WITH(listen_udp({.count = 0}), ContainsSubstring("threads"));
}

TEST_CASE("a client goes on after a refusal, and hears its server alone") {
    auto server = listen_udp({.address = {loopback, 0}});
    const Address address = server[0]->local_address();
    ClientSocket client{address};
    server.clear();
    client.send(Payload{1});
    server = listen_udp({.address = address});
    client.send(Payload{2});
    const Arrival arrival = await_arrivals(*server[0], 1).at(0);

    const auto stranger = listen_udp({.address = {loopback, 0}});
    queue_reply(*stranger[0], {3}, arrival.route);
    stranger[0]->flush();
    queue_reply(*server[0], {4}, arrival.route);
    server[0]->flush();
    CHECK(await_reply(client) == Payload{4});
}

TEST_CASE("a wildcard socket answers from the address that was asked") {
    const auto server =
        std::move(listen_udp({.address = {GENERATE(Ip{}, Ip::v4(0, 0, 0, 0)), 0}})[0]);
    check_echo(*server, Ip::v4(127, 0, 0, 2));
    check_echo(*server, Ip::v4(127, 0, 0, 3));
}

TEST_CASE("the kernel's drops are reported") {
    const auto server =
        std::move(listen_udp({.address = {loopback, 0}, .receive_buffer_bytes = 4096})[0]);
    CHECK(server->receive_buffer_bytes() == 8192);
    CHECK(server->kernel_drops() == 0);
    ClientSocket client{server->local_address()};
    for (int i = 0; i < 100; ++i) client.send(Payload(1000));
    CHECK(test::eventually([&] { return server->kernel_drops() > 50; }));
}

TEST_CASE("sockets share a port by connection id, and with no other server") {
    const auto group = listen_udp({.address = {GENERATE(Ip{}, loopback), 0}, .count = 3});
    const Address address = group[0]->local_address();
    ClientSocket client{{loopback, address.port}};
    for (std::uint8_t worker = 0; worker < 3; ++worker) {
        const Payload sealed{static_cast<std::uint8_t>(sealed_bit | worker), 7};
        client.send(sealed);
        CHECK(await_arrivals(*group[worker], 1).at(0).bytes == sealed);
    }
    for (const std::size_t count : {1U, 3U}) {
        CHECK_THROWS_WITH(listen_udp({.address = address, .count = count}),
                          ContainsSubstring("in use"));
    }
}

}  // namespace tickline
