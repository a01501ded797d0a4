#include <algorithm>

#include "protocol/channel/gate.hpp"
#include "tests/protocol/channel/heap.hpp"
#include "tests/protocol/channel/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using channel::bytes_of;

namespace {

// Any 32 bytes are a key, and these cost nothing to make.
PublicKey nth_key(std::size_t n) {
    PublicKey key{};
    key.fill(0x42);
    std::memcpy(key.data(), &n, sizeof n);
    return key;
}

}  // namespace

TEST_CASE("a client joins with either cipher, and its join is never in the clear") {
    const bool server_aes = GENERATE(false, true);
    const bool client_aes = GENERATE(false, true);
    Rig rig{{.offer_aes = server_aes}};
    std::string overheard;
    rig.pass = [&](Packet& packet) { return overheard += packet.bytes, true; };
    RigClient& client = rig.connect("my password", {.offer_aes = client_aes});
    rig.run_for(5 * rig.latency);
    CHECK(rig.handler().joins == Strings{"my password"});
    CHECK(rig.link().peer() == client.address);
    CHECK(client.connector->state() == Connector::State::connected);
    CHECK(client.connector->server_key() == rig.key.public_key);
    CHECK(client.connector->round_trip() == 2 * rig.latency);
    CHECK(overheard.find("password") == std::string::npos);
}

TEST_CASE("a pinned client sends nothing to a server with another key") {
    Rig rig;
    RigClient& right = rig.connect("right", {.pin = fingerprint_of(rig.key.public_key)});
    RigClient& wrong = rig.connect("wrong", {.pin = fingerprint_of(nth_key(0))});
    rig.run_for(1s);
    CHECK(right.connector->state() == Connector::State::connected);
    CHECK(wrong.connector->ending() == Connector::Ending::wrong_key);
    CHECK_THAT(wrong.connector->ending_text(),
               ContainsSubstring(to_string(fingerprint_of(rig.key.public_key))));
    CHECK(wrong.connector->stats().datagrams_sent.get() == 2);
    CHECK(rig.handler().joins == Strings{"right"});
}

TEST_CASE("a fingerprint is read back however it was copied") {
    const Fingerprint zeros = fingerprint_of(PublicKey{});
    CHECK(to_string(zeros) == "66687aadf862bd776c8fc18b8e9f8e20");
    CHECK(parse_fingerprint(" 66:68:7A:AD-F862BD77 6c8fc18b8e9f8e20\r\n") == zeros);
    for (const char* bad :
         {"", "6668", "66687aadf862bd776c8fc18b8e9f8e2000", "66687aadf862bd776c8fc18b8e9f8e2g",
          "66687aadf862bd776c8fc18b8e9f8e20x"}) {
        CHECK_FALSE(parse_fingerprint(bad));
    }
}

TEST_CASE("a changed offer of ciphers fails the handshake") {
    const bool to_server = GENERATE(false, true);
    Rig rig;
    rig.pass = [&](Packet& packet) {
        const auto type = static_cast<channel::Clear>(packet.bytes[0]);
        if (to_server && type == channel::Clear::hello)
            packet.bytes[offsetof(channel::Hello, ciphers)] ^= 4;
        if (!to_server && type == channel::Clear::cookie)
            packet.bytes[offsetof(channel::CookieReply, ciphers)] ^= 4;
        return true;
    };
    RigClient& client = rig.connect();
    rig.run_for(handshake_timeout);
    CHECK(client.connector->ending() == Connector::Ending::no_answer);
    CHECK(client.connector->stats().dropped(Drop::forged) > 0);
    CHECK(rig.handler().joins.empty());
}

TEST_CASE("a server that is down gives a plain message") {
    Rig rig;
    rig.loss_percent = 100;
    RigClient& client = rig.connect();
    rig.run_for(handshake_timeout);
    CHECK(client.connector->ending_text() == "the server does not answer");
    CHECK(client.connector->deadline() == never);
}

TEST_CASE("a client of another version is told the server's") {
    Rig rig;
    rig.pass = [](Packet& packet) {
        if (packet.to_server) packet.bytes[offsetof(channel::Hello, version)] = 9;
        return true;
    };
    RigClient& client = rig.connect();
    rig.run_for(2 * rig.latency);
    CHECK(client.connector->ending() == Connector::Ending::wrong_version);
    CHECK_THAT(client.connector->ending_text(),
               ContainsSubstring("server speaks protocol version 1"));
    CHECK(rig.stats().dropped(Drop::wrong_version) == 1);
}

TEST_CASE("an unproven address gets no more than it sent, and costs no state") {
    Rig rig;
    for (const std::uint8_t version : {protocol_version, std::uint8_t{200}}) {
        const std::string hello = as_text(bytes_of(channel::Hello{.version = version})) + "extra";
        for (std::size_t size = 0; size <= hello.size(); ++size) {
            const auto replies = rig.inject(as_bytes(hello).first(size), nth_address(0));
            REQUIRE(replies.size() <= 1);
            for (const Packet& reply : replies) CHECK(reply.bytes.size() <= size);
        }
    }
    CHECK(rig.stats().datagrams_sent.get() > 1);
    CHECK(rig.stats().dropped(Drop::malformed) > 0);
    CHECK(rig.acceptor().deadline() == never);
}

TEST_CASE("a cookie is good for one address, port and key, and not for long") {
    Rig rig;
    Address from = nth_address(0);
    channel::Hello hello = rig.proven_hello(nth_key(0), from);
    SECTION("another address") {
        from = nth_address(1);
    }
    SECTION("another port") {
        ++from.port;
    }
    SECTION("another key") {
        hello.ephemeral[20] ^= 1U;
    }
    SECTION("later") {
        rig.run_for(handshake_timeout);
    }
    CHECK(rig.inject(bytes_of(hello), from).at(0).bytes.size() == sizeof(channel::CookieReply));
    CHECK(rig.stats().dropped(Drop::bad_cookie) == 1);
    CHECK(rig.stats().connections.get() == 0);
}

TEST_CASE("a repeated hello gets the same answer and makes no second connection") {
    Rig rig;
    std::string hello;
    std::string answer;
    rig.pass = [&](Packet& packet) {
        if (packet.bytes[0] == static_cast<char>(channel::Clear::hello)) hello = packet.bytes;
        if (packet.bytes[0] == static_cast<char>(channel::Clear::answer)) answer = packet.bytes;
        return true;
    };
    RigClient& client = rig.join();
    CHECK(rig.inject(as_bytes(hello), client.address).at(0).bytes == answer);
    client.connector->close(rig.now);
    for (int i = 0; i < 100; ++i) {
        rig.run_for(100ms);
        rig.inject(as_bytes(hello), client.address);
    }
    CHECK(rig.stats().handshakes.get() == 1);
}

TEST_CASE("a key of low order is refused") {
    Rig rig;
    CHECK(rig.inject(bytes_of(rig.proven_hello(PublicKey{}, nth_address(0))), nth_address(0))
              .empty());
    CHECK(rig.stats().dropped(Drop::bad_key) == 1);
    CHECK(rig.stats().connections.get() == 0);
}

TEST_CASE("one source has a budget of handshakes, unless it is loopback") {
    const bool exempt = GENERATE(false, true);
    Rig rig{{.limits = {.per_source_per_second = 2, .exempt_loopback = exempt}}};
    const auto handshakes_from = [&](const std::function<Ip(std::uint8_t)>& ip) {
        const std::uint64_t before = rig.stats().handshakes.get();
        for (std::uint8_t i = 0; i < 20; ++i) {
            const Address from{ip(i), i};
            rig.inject(bytes_of(rig.proven_hello(nth_key(i), from)), from);
        }
        rig.run_for(50ms);
        return rig.stats().handshakes.get() - before;
    };
    CHECK(handshakes_from([](std::uint8_t) { return Ip::v4(192, 0, 2, 1); }) == 8);
    CHECK(rig.stats().dropped(Drop::source_budget) == 12);
    CHECK(handshakes_from(
              [](std::uint8_t i) { return Ip{{0x20, 1, 0x0D, 0xB8, 0, 0, 0, 0, i}}; }) == 8);
    CHECK(handshakes_from([](std::uint8_t) { return Ip::v4(127, 0, 0, 1); }) == (exempt ? 20 : 8));
}

TEST_CASE("500 clients that come at once are in within a second, a few in each tick") {
    Rig rig;
    for (std::uint16_t port = 1; port <= 500; ++port) {
        rig.connect("0", {}, Address{Ip::v4(127, 0, 0, 1), port});
    }
    for (int tick = 0; tick < 30; ++tick) {
        const std::uint64_t before = rig.stats().handshakes.get();
        rig.run_for(tick_duration);
        REQUIRE(rig.stats().handshakes.get() - before <= 28);
    }
    CHECK(rig.handler().links.size() == 500);
}

TEST_CASE("first contacts past their budget get no reply") {
    Rig rig;
    for (std::size_t i = 0; i < 3000; ++i) rig.inject(bytes_of(channel::Hello{}), nth_address(i));
    CHECK(rig.stats().datagrams_sent.get() == 2048);
    CHECK(rig.stats().dropped(Drop::reply_budget) == 3000 - 2048);
}

TEST_CASE("100,000 abandoned handshakes leave memory flat and a running link alone") {
    // A low budget keeps the test quick: most are turned away before any key agreement.
    Rig rig{{.limits = {.per_second = 100, .max_waiting = 64, .max_half_open = 128}}};
    RigClient& player = rig.join();
    const std::int64_t at_rest = heap_bytes();
    std::int64_t half_way = 0;
    for (std::size_t i = 1; i <= 100'000; ++i) {
        rig.inject(bytes_of(rig.proven_hello(nth_key(i), nth_address(i))), nth_address(i));
        if (i % 50 == 0) rig.run_for(10ms);
        if (i == 50'000) half_way = heap_bytes();
    }
    CHECK(heap_bytes() - half_way < 4096);
    CHECK(rig.stats().half_open.get() == 128);
    CHECK(rig.stats().dropped(Drop::handshake_budget) > 90'000);

    rig.run_for(2 * handshake_timeout);
    CHECK(heap_bytes() - at_rest < 16'384);
    CHECK(rig.stats().connections.get() == 1);
    CHECK(rig.stats().dropped(Drop::abandoned) == rig.stats().handshakes.get() - 1);
    CHECK(player.connector->state() == Connector::State::connected);
}

// The server has never seen these clients, as after a restart or a change of their address.
TEST_CASE("a flood from 40 addresses delays nobody else's handshake") {
    Rig rig{{.limits = {.per_second = 300, .max_waiting = 512}}};
    std::size_t sent = 0;
    const auto flood_for = [&](Duration length) {
        for (const Time end = rig.now + length; rig.now < end; rig.run_for(10ms)) {
            for (std::size_t i = 0; i < 400; ++i) {
                const Address from = nth_address(10'000 + (i % 40));
                channel::Hello hello{.ephemeral = nth_key(++sent)};
                for (const Packet& packet : rig.inject(bytes_of(hello), from)) {
                    const auto reply =
                        channel::read_as<channel::CookieReply>(as_bytes(packet.bytes));
                    if (reply->type != channel::Clear::cookie) continue;
                    hello.cookie = reply->cookie;
                    rig.inject(bytes_of(hello), from);
                }
            }
        }
    };
    flood_for(500ms);
    REQUIRE(rig.stats().dropped(Drop::reply_budget) > 0);
    REQUIRE(rig.stats().dropped(Drop::handshake_budget) > 0);

    for (std::size_t players = 10; players <= 30; players += 10) {
        for (int i = 0; i < 10; ++i) rig.connect();
        flood_for(400ms);
        CHECK(rig.handler().links.size() == players);
    }
}

TEST_CASE("40 addresses cannot spend the replies that a newcomer needs") {
    Rig rig;
    const channel::Hello hello;
    for (int round = 0; round < 10; ++round) {
        rig.run_for(100ms);
        for (std::size_t i = 0; i < 4000; ++i) rig.inject(bytes_of(hello), nth_address(i % 40));
    }
    CHECK(rig.inject(bytes_of(hello), nth_address(0)).empty());
    CHECK(rig.inject(bytes_of(hello), nth_address(40)).size() == 1);
}

TEST_CASE("no source pays for the 40 that have spent their budgets") {
    Entropy entropy = Entropy::from_seed(1);
    channel::SourceBudgets budgets{entropy};
    for (std::size_t i = 0; i < 40; ++i) {
        int taken = 0;
        while (budgets.take(nth_address(i).ip, Time{1h}, 32)) ++taken;
        REQUIRE(taken == 128);
    }
    int refused = 0;
    for (std::size_t i = 40; i < 5000; ++i) {
        refused += budgets.take(nth_address(i).ip, Time{1h}, 32) ? 0 : 1;
    }
    CHECK(refused == 0);
}

TEST_CASE("a server that is stopping takes nobody new and keeps its links") {
    Rig rig;
    rig.join();
    rig.inject(bytes_of(rig.proven_hello(nth_key(1), nth_address(9))), nth_address(9));
    rig.acceptor().stop_accepting();
    RigClient& late = rig.connect();
    rig.run_for(1s);
    CHECK(late.connector->state() == Connector::State::connecting);
    CHECK(rig.stats().connections.get() == 1);
    CHECK(rig.handler().lost == 0);
}

TEST_CASE("a connection moves to its join's worker, with what followed the join") {
    const std::uint64_t seed = GENERATE(range(0U, 20U));
    CAPTURE(seed);
    Rig rig{{.seed = seed, .workers = 3}};
    rig.loss_percent = 20;
    rig.jitter = 20ms;
    const std::string welcome = pattern(100'000);
    rig.handler(2).when_opened = [&](Link& link) { link.send_reliable(as_bytes(welcome)); };
    const std::string join = "2" + pattern(3000);
    RigClient& client = rig.connect(join);
    client.connector->send_reliable(as_bytes("second"), rig.now);
    REQUIRE(rig.run_until(
        [&] { return !client.reliable.empty() && !rig.handler(2).reliable.empty(); }, 10s));
    CHECK((client.reliable == Strings{welcome}));
    CHECK((rig.handler(2).joins == Strings{join}));
    CHECK(rig.handler(2).reliable == Strings{"second"});
    CHECK(rig.handler(0).joins.empty());
    CHECK(rig.acceptor(2).stats().connections.get() == 1);
}

}  // namespace tickline::test
