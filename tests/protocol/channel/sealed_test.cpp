#include <sodium.h>

#include "protocol/channel/replay_window.hpp"
#include "tests/protocol/channel/heap.hpp"
#include "tests/protocol/channel/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

// Seals an input, and keeps it from the network.
std::string withheld_input(Rig& rig, RigClient& client, const std::string& input) {
    std::string datagram;
    rig.pass = [&](Packet& packet) { return datagram = packet.bytes, false; };
    client.connector->send_unreliable(as_bytes(input), rig.now);
    rig.pass = nullptr;
    return datagram;
}

std::string hex_of(const std::string& bytes) {
    std::vector<char> text((2 * bytes.size()) + 1);
    return sodium_bin2hex(text.data(), text.size(), as_bytes(bytes).data(), bytes.size());
}

}  // namespace

TEST_CASE("a whole connection has these bytes") {
    Rig rig{{.workers = 2, .offer_aes = false}};
    std::string transcript = "\n";
    rig.pass = [&](Packet& packet) {
        transcript += (packet.to_server ? "> " : "< ") + hex_of(packet.bytes) + "\n";
        return true;
    };
    rig.handler(1).when_opened = [](Link& link) { link.send_reliable(as_bytes("welcome")); };
    RigClient& client = rig.connect("1", {.offer_aes = false});
    rig.run_for(8 * rig.latency);
    client.connector->send_unreliable(as_bytes("input"), rig.now);
    rig.handler(1).links.at(0)->send_unreliable(as_bytes("snapshot"));
    client.connector->close(rig.now);
    CHECK(transcript ==
          "\n"
          "> 01544b4c4e01a6e3a57a11c2507fe825f1896a77350d10e55495c27848a8d4e32a128e414269"
          "0100000000000000000000000000000000\n"
          "< 03a6e3a57a11c2507f0103045d2ab32ce045d52cee4547aaad57\n"
          "> 01544b4c4e01a6e3a57a11c2507fe825f1896a77350d10e55495c27848a8d4e32a128e414269"
          "0103045d2ab32ce045d52cee4547aaad57\n"
          "< 04a6e3a57a11c2507fd38d531d7113219747dc284474a0d1e8e8cfc01ab13c8a4c251c65ba2e"
          "8ccc794745e1536205863895ac1d58c266a8a75e51a3a56c8d5fdc7af8925b4d7f3e686b7b52"
          "62aa78f39f458bef2db61e35fd89fa51eca37d3055331336385b4182c7dbf2f5c2\n"
          "> 8000000080001410dd8a73efad19e9a2b5c93d3b1b83c6d99bfb92\n"
          "< 800098d2e5836bab5e0fa05d924e6b77f7fdf5e96b30af952dcb2e2f3a857733e2\n"
          "> 810000008001b4530742024b4c7858945478cb91dbe18195\n"
          "> 81000000800206798c5c350a5ad5568a079ef381731d853967ed19ace8\n"
          "< 80013ee2dc5bafd9b563847e22b6f2a335e645e9883e2098cc0e5a48\n"
          "> 810000008003d2c39d86fa894592dff7dc3e569591d43b40\n");
}

TEST_CASE("a snapshot costs 20 bytes more than itself and an input 24") {
    Rig rig;
    RigClient& client = rig.join();
    std::vector<std::size_t> sizes;
    rig.pass = [&](Packet& packet) { return sizes.push_back(packet.bytes.size()), true; };
    const std::string message = pattern(max_unreliable_bytes);
    rig.link().send_unreliable(as_bytes(message));
    client.connector->send_unreliable(as_bytes(message), rig.now);
    CHECK(sizes == std::vector{max_unreliable_bytes + 20, max_unreliable_bytes + 24});
    rig.run_for(rig.latency);
    CHECK((client.unreliable == Strings{message}));
    CHECK((rig.handler().unreliable == Strings{message}));
}

TEST_CASE("the steady path allocates nothing") {
    struct Echo final : LinkHandler, DatagramSink {
        void on_open(Link&, Bytes, Time) override {}
        void on_reliable(Link&, Bytes, Time) override {}
        void on_unreliable(Link& link, Bytes message, Time) override {
            link.send_unreliable(message);
        }
        void on_lost(Link&, Time) override {}
        DatagramBuffer buffer() override { return bytes; }
        void commit(std::size_t length, const Route&) override { size = length; }

        std::array<std::uint8_t, max_datagram_bytes> bytes{};
        std::size_t size = 0;
    } server;
    Time now{};
    Entropy entropy = Entropy::from_seed(1);
    Acceptor acceptor{{KeyPair::generate(entropy)}, entropy.fork(), server, server};
    Connector client{
        {}, entropy.fork(), [&](Bytes bytes) { acceptor.receive({bytes, {}}, now); }, now};
    const std::string input = "input";
    client.send_reliable(as_bytes(input), now);
    const auto echoes_in = [&](int ticks) {
        int echoes = 0;
        for (int tick = 0; tick < ticks; ++tick, now += tick_duration) {
            client.send_unreliable(as_bytes(input), now);
            acceptor.advance(now);
            client.receive({server.bytes.data(), std::exchange(server.size, 0)}, now);
            while (client.next_message()) ++echoes;
            client.advance(now);
        }
        return echoes;
    };
    echoes_in(30);
    const std::uint64_t before = thread_allocations();
    const int echoes = echoes_in(600);
    const std::uint64_t after = thread_allocations();
    CHECK(after == before);
    CHECK(echoes == 600);
}

TEST_CASE("a changed, cut or replayed datagram is counted and disturbs nothing") {
    Rig rig{{.offer_aes = GENERATE(false, true)}};
    RigClient& client = rig.join();
    const std::string genuine = withheld_input(rig, client, "input");
    std::uint64_t attempts = 0;
    for (std::size_t i = 0; i < genuine.size(); ++i) {
        for (unsigned bit = 0; bit < 8; ++bit, ++attempts) {
            std::string changed = genuine;
            changed[i] = static_cast<char>(changed[i] ^ (1 << bit));
            CHECK(rig.inject(as_bytes(changed), nth_address(7)).empty());
        }
        rig.inject(as_bytes(genuine).first(i), client.address);
        ++attempts;
    }
    rig.inject(as_bytes(genuine + std::string(2000, 'x')), client.address);
    std::uint64_t drops = 0;
    for (const Counter& counter : rig.stats().drops) drops += counter.get();
    CHECK(drops == attempts + 1);
    CHECK(rig.handler().unreliable.empty());

    // The forged counters have not moved the window.
    const std::uint64_t replayed = rig.stats().dropped(Drop::replayed);
    rig.inject(as_bytes(genuine), client.address);
    CHECK(rig.inject(as_bytes(genuine), nth_address(7)).empty());
    CHECK(rig.handler().unreliable == Strings{"input"});
    CHECK(rig.stats().dropped(Drop::replayed) == replayed + 1);
    CHECK(rig.handler().lost == 0);
}

TEST_CASE("the replay window takes each counter once, late or far ahead") {
    const std::uint64_t first = GENERATE(0ULL, 0x7FFEULL, 0xFFFF'FFFEULL);
    channel::ReplayWindow window{first};
    const auto takes = [&](std::uint64_t offset) {
        const std::uint64_t counter = first + offset;
        if (window.expand(counter & 0xFFFFU) != counter) return false;
        window.accept(counter);
        return true;
    };
    CHECK(takes(1));
    CHECK(takes(0));
    CHECK_FALSE(takes(1));
    CHECK(takes(200));
    CHECK(takes(200 - 127));
    CHECK_FALSE(takes(200 - 127));
    CHECK_FALSE(takes(200 - 128));
    CHECK(takes(30'000));
    CHECK(takes(60'000));
    CHECK_FALSE(takes(60'000 - 0x8000));
}

TEST_CASE("nothing unsealed ends a connection") {
    Rig rig;
    channel::Echo echo{};
    rig.pass = [&](Packet& packet) {
        if (packet.bytes[0] == 1)
            echo = channel::read_as<channel::HelloStart>(as_bytes(packet.bytes))->echo;
        return true;
    };
    RigClient& client = rig.connect();
    CHECK_FALSE(client.connector->receive(channel::bytes_of(channel::VersionsReply{}), rig.now));
    rig.run_for(100ms);
    CHECK_FALSE(client.connector->receive(channel::bytes_of(channel::VersionsReply{.echo = echo}),
                                          rig.now));
    CHECK(client.connector->state() == Connector::State::connected);
}

TEST_CASE("two connectors share one address") {
    Rig rig;
    RigClient& old = rig.join();
    RigClient& fresh = rig.connect("again", {}, old.address);
    rig.run_for(100ms);
    rig.handler().links.at(0)->send_unreliable(as_bytes("old"));
    rig.handler().links.at(1)->send_unreliable(as_bytes("fresh"));
    rig.run_for(100ms);
    CHECK(old.unreliable == Strings{"old"});
    CHECK(fresh.unreliable == Strings{"fresh"});
}

TEST_CASE("a connection follows its client to a new address") {
    const unsigned seed = GENERATE(range(0U, 10U));
    CAPTURE(seed);
    Rig rig{{.seed = seed}};
    RigClient& client = rig.join();
    rig.loss_percent = 20;
    client.address = {Ip{{0x20, 1, 0x0D, 0xB8}}, 9};
    rig.link().send_reliable(as_bytes("still there"));
    rig.run_for(4s);
    CHECK(rig.link().peer() == client.address);
    CHECK(client.reliable == Strings{"still there"});
    CHECK(rig.stats().migrations.get() == 1);
}

TEST_CASE("datagrams raced from another address draw little there and divert nothing") {
    Rig rig;
    RigClient& client = rig.join();
    const Address victim = nth_address(99);
    const std::string older = withheld_input(rig, client, "");
    rig.inject(as_bytes(withheld_input(rig, client, "")), client.address);
    CHECK(rig.inject(as_bytes(older), victim).empty());

    std::size_t from_victim = 0;
    std::size_t to_victim = 0;
    rig.pass = [&](Packet& packet) {
        if (packet.to_server) packet.client = victim;
        if (packet.client == victim)
            (packet.to_server ? from_victim : to_victim) += packet.bytes.size();
        return true;
    };
    for (int tick = 0; tick < 120; ++tick) {
        rig.link().send_unreliable(as_bytes(pattern(1000)));
        rig.run_for(tick_duration);
        REQUIRE(to_victim <= 3 * from_victim);
    }
    CHECK(to_victim > 0);
    CHECK(client.unreliable.size() == 120);
    CHECK(rig.link().peer() == client.address);
}

TEST_CASE("an idle link stays up, and a cut one is lost at both ends after five seconds") {
    Rig rig;
    RigClient& client = rig.join();
    CHECK_FALSE(
        rig.run_until([&] { return rig.now - client.connector->last_heard() > 200ms; }, 60s));
    CHECK(client.unreliable.empty());
    CHECK(rig.handler().unreliable.empty());

    rig.loss_percent = 100;
    rig.run_for(4700ms);
    CHECK(rig.handler().lost == 0);
    CHECK(client.connector->state() == Connector::State::connected);
    rig.run_for(600ms);
    CHECK(rig.handler().lost == 1);
    CHECK(rig.stats().dropped(Drop::timed_out) == 1);
    CHECK(client.connector->ending() == Connector::Ending::timed_out);
    CHECK(rig.acceptor().deadline() == never);
}

TEST_CASE("the client measures loss, and does not take reordering for it") {
    Rig rig;
    RigClient& client = rig.join();
    rig.jitter = 80ms;
    const int every = GENERATE(4, 1000);
    int count = 0;
    rig.pass = [&](Packet& packet) { return packet.to_server || ++count % every != 0; };
    for (int tick = 0; tick < 200; ++tick) {
        rig.link().send_unreliable(as_bytes("snapshot"));
        rig.run_for(tick_duration);
    }
    CHECK(client.connector->loss() == (every == 4 ? 0.25F : 0.0F));
}

}  // namespace tickline::test
