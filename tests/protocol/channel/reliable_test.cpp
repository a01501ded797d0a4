#include "tests/protocol/channel/heap.hpp"
#include "tests/protocol/channel/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

TEST_CASE("reliable messages arrive once and in order on a bad link, across every wrap") {
    const unsigned seed = GENERATE(range(0U, 24U));
    CAPTURE(seed);
    const std::array<std::uint64_t, 4> starts{0, 0x7FF0, 0xFFF0, 0xFFFF'FFF0};
    Rig rig{{.seed = seed, .counters = {starts[seed % 4], 0xFFF0}}};
    rig.loss_percent = 25;
    rig.duplicate_percent = 10;
    rig.jitter = 60ms;
    RigClient& client = rig.join();

    const std::array<std::size_t, 8> sizes{0, 1, 1165, 1166, 1167, 2332, 4096, 40};
    Strings sent;
    for (unsigned i = 0; i < 40; ++i) {
        sent.push_back(pattern(sizes[(i + seed) % sizes.size()], i));
        rig.link().send_reliable(as_bytes(sent.back()));
        client.connector->send_reliable(as_bytes(sent.back()), rig.now);
        rig.run_for(100ms);
    }
    rig.run_for(10s);
    CHECK((client.reliable == sent));
    CHECK((rig.handler().reliable == sent));
    CHECK(rig.stats().retransmissions.get() > 0);
    CHECK(rig.stats().dropped(Drop::forged) + rig.stats().dropped(Drop::bad_frame) == 0);
}

TEST_CASE("the largest welcome crosses a lossy link, and the memory is given back") {
    Rig rig;
    rig.latency = 50ms;
    RigClient& client = rig.join();
    rig.loss_percent = 10;
    rig.jitter = 10ms;
    const std::string welcome = pattern(max_server_message_bytes);
    const std::int64_t at_rest = heap_bytes();

    rig.link().send_reliable(as_bytes(welcome));
    CHECK(rig.link().backed_up());
    REQUIRE(rig.run_until([&] { return !client.reliable.empty(); }, 70s));
    CHECK((client.reliable[0] == welcome));
    CHECK(rig.stats().bytes_sent.get() < welcome.size() * 3 / 2);

    client.reliable.clear();
    rig.run_for(1s);
    CHECK_FALSE(rig.link().backed_up());
    CHECK(heap_bytes() - at_rest < 4096);
}

TEST_CASE("a clean link needs no repeats, and a slow one soon stops making them") {
    Rig rig;
    rig.latency = GENERATE(Duration{1ms}, Duration{300ms});
    RigClient& client = rig.join();
    rig.link().send_reliable(as_bytes("first"));
    rig.run_for(1s);
    const std::uint64_t before = rig.stats().retransmissions.get();
    rig.link().send_reliable(as_bytes(pattern(300'000)));
    REQUIRE(rig.run_until([&] { return client.reliable.size() == 2; }, 10 * rig.latency));
    CHECK(rig.stats().retransmissions.get() == before);
}

TEST_CASE("a link whose queue overflows is lost, but not inside the call") {
    Rig rig;
    RigClient& client = rig.join();
    const auto [size, count] = GENERATE(table<std::size_t, int>(
        {{max_server_message_bytes + 1, 1}, {max_server_message_bytes, 4}, {0, 50'000}}));
    const std::string message = pattern(size);
    for (int i = 0; i < count; ++i) rig.link().send_reliable(as_bytes(message));
    CHECK(rig.handler().lost == 0);
    rig.run_for(100ms);
    CHECK(rig.handler().lost == 1);
    CHECK(rig.stats().dropped(Drop::overflowed) == 1);
    CHECK(client.connector->ending() == Connector::Ending::closed_by_server);
}

TEST_CASE("a client refuses to send a message past the server's limit") {
    Rig rig;
    RigClient& client = rig.connect(pattern(max_client_message_bytes + 1));
    CHECK(client.connector->ending() == Connector::Ending::overflowed);
}

TEST_CASE("a link that is heard but takes no fragments is lost") {
    Rig rig;
    rig.join();
    rig.pass = [](Packet& packet) { return packet.bytes.size() < 1000; };
    rig.link().send_reliable(as_bytes(pattern(1100)));
    rig.run_for(9s);
    CHECK(rig.handler().lost == 0);
    rig.run_for(2s);
    CHECK(rig.handler().lost == 1);
}

TEST_CASE("a refusal's reason reaches the client before the close") {
    const unsigned seed = GENERATE(range(0U, 10U));
    CAPTURE(seed);
    Rig rig{{.seed = seed}};
    rig.loss_percent = 20;
    rig.handler().when_opened = [](Link& link) {
        link.send_reliable(as_bytes("full"));
        link.close();
    };
    RigClient& client = rig.connect();
    client.connector->send_reliable(as_bytes("too late"), rig.now);
    rig.run_for(15s);
    CHECK(client.reliable == Strings{"full"});
    CHECK(client.connector->state() == Connector::State::ended);
    CHECK(rig.handler().reliable.empty());
    CHECK(rig.handler().lost == 0);
    CHECK(rig.acceptor().deadline() == never);
}

TEST_CASE("a closing link gives up after a second") {
    Rig rig;
    rig.join().frozen = true;
    rig.link().send_reliable(as_bytes("goodbye"));
    rig.link().close();
    rig.run_for(closing_timeout - 1ms);
    CHECK(rig.stats().connections.get() == 1);
    rig.run_for(1ms);
    CHECK(rig.stats().connections.get() == 0);
    CHECK(rig.handler().lost == 0);
}

TEST_CASE("a client that closes delivers its last message, and the server knows at once") {
    Rig rig;
    RigClient& client = rig.join();
    client.connector->send_reliable(as_bytes("leave"), rig.now);
    client.connector->close(rig.now);
    rig.run_for(3 * rig.latency);
    CHECK(rig.handler().reliable == Strings{"leave"});
    CHECK(rig.handler().lost == 1);
    CHECK(client.connector->ending() == Connector::Ending::closed);
}

}  // namespace tickline::test
