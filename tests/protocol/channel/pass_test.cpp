#include "protocol/channel/pass.hpp"

#include "tests/protocol/channel/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

struct TwoServers {
    PassSettings sharing(std::string secret) {
        return {std::move(secret), [this] { return seconds; }};
    }
    Pass pass() { return source.issue(rig.key.public_key).value(); }
    // The time until the server has the join.
    Duration time_to_join(const Pass& shown) {
        const Time began = rig.now;
        const std::size_t before = rig.handler().links.size();
        rig.connect("0", {.pin = fingerprint_of(rig.key.public_key), .pass = shown});
        REQUIRE(rig.run_until([&] { return rig.handler().links.size() > before; }, 5s));
        return rig.now - began;
    }
    // What a client with this pass sends first. It is the same for one seed.
    static std::string hello_with(const Pass& shown, std::uint64_t seed = 1) {
        std::string hello;
        const Connector client{{.pass = shown},
                               Entropy::from_seed(seed),
                               [&](Bytes bytes) { hello = as_text(bytes); },
                               Time{}};
        return hello;
    }

    std::int64_t seconds = 1'800'000'000;
    Rig rig{{.passes = sharing("what the servers share")}};
    channel::PassIssuer source{sharing("what the servers share"), Entropy::from_seed(7)};
};

}  // namespace

TEST_CASE_METHOD(TwoServers,
                 "a crowd with passes is in after one round trip, with no key agreement") {
    for (std::uint16_t port = 1; port <= 256; ++port) {
        rig.connect("0", {.offer_aes = port % 2 == 0, .pass = pass()},
                    Address{nth_address(0).ip, port});
    }
    rig.run_for(3 * rig.latency);
    CHECK(rig.handler().joins.size() == 256);
    CHECK(rig.stats().passes.get() == 256);
    CHECK(rig.stats().handshakes.get() == 0);
}

TEST_CASE_METHOD(TwoServers, "a pass that is of no use costs one round trip") {
    Pass shown = pass();
    SECTION("it has expired") {
        seconds += channel::PassChecker::lifetime.count() + 1;
    }
    SECTION("it is from the future") {
        seconds -= channel::PassChecker::lifetime.count() + 1;
    }
    SECTION("it comes from a server with another move secret") {
        channel::PassIssuer other{sharing("something else"), Entropy::from_seed(8)};
        shown = other.issue(rig.key.public_key).value();
    }
    SECTION("it was made for another server") {
        shown = source.issue(KeyPair::from_secret({9}).public_key).value();
    }
    SECTION("its secret is not known") {
        shown.secret[0] ^= 1U;
    }
    SECTION("it has been used") {
        REQUIRE(time_to_join(shown) == 3 * rig.latency);
    }
    CHECK(time_to_join(shown) == 7 * rig.latency);
    CHECK(rig.stats().dropped(Drop::bad_pass) == 1);
    CHECK(rig.stats().handshakes.get() == 1);
}

TEST_CASE_METHOD(TwoServers, "a server that ignores passes gets the whole handshake") {
    rig.pass = [](const Packet& packet) {
        return packet.bytes[0] != static_cast<char>(channel::Clear::pass_hello);
    };
    CHECK(time_to_join(pass()) < 400ms);
}

TEST_CASE_METHOD(TwoServers, "a lost answer to a pass is sent again, and a forged one is ignored") {
    int answers = 0;
    rig.pass = [&](Packet& packet) {
        if (packet.to_server || ++answers > 2) return true;
        packet.bytes[10] ^= 1;
        return answers == 2;
    };
    time_to_join(pass());
    CHECK(rig.stats().handshakes.get() == 0);
    CHECK(rig.stats().connections.get() == 1);
}

TEST_CASE_METHOD(TwoServers, "a copy of a pass's hello opens nothing, and gets less than it sent") {
    const std::string hello = hello_with(pass());
    REQUIRE(rig.inject(as_bytes(hello), nth_address(1)).size() == 1);
    for (const Duration later : {Duration{}, Duration{14s}}) {
        rig.run_for(later);
        const std::vector<Packet> replies = rig.inject(as_bytes(hello), nth_address(2));
        REQUIRE(replies.size() == 1);
        CHECK(replies[0].bytes.size() == sizeof(channel::PassRefusal));
    }
    CHECK(rig.stats().passes.get() == 1);
}

TEST_CASE_METHOD(TwoServers, "one pass never gives the same keys twice") {
    const Pass shown = pass();
    Rig restarted{{.passes = sharing("what the servers share")}};
    restarted.inject(as_bytes(hello_with(pass())), nth_address(2));  // Its dice move on.
    const auto keys_at = [&](Rig& server, const std::string& hello) {
        const std::string answer = server.inject(as_bytes(hello), nth_address(1)).at(0).bytes;
        return keys_of(shown.secret, channel::read_as<channel::PassHello>(as_bytes(hello)).value(),
                       channel::read_as<channel::PassAnswer>(as_bytes(answer)).value());
    };
    const channel::SessionKeys first = keys_at(rig, hello_with(shown));
    CHECK(first.to_server != first.to_client);
    CHECK(first.to_client != keys_at(restarted, hello_with(shown)).to_client);

    Rig same_dice{{.passes = sharing("what the servers share")}};
    CHECK(first.to_server != keys_at(same_dice, hello_with(shown, 2)).to_server);
}

}  // namespace tickline::test
