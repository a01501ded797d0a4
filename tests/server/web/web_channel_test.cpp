#include <list>

#include "protocol/channel/connector.hpp"
#include "tests/server/web/web_rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

// The page's way in: the secure channel, over a WebSocket.
class SealedSocket {
public:
    explicit SealedSocket(const WebRig& rig, const std::string& headers = {})
        : pin_(fingerprint_of(rig.options.key.public_key)) {
        open(rig, headers);
    }

    // Any socket before it stays open and unread, as when a network has gone away.
    void open(const WebRig& rig, const std::string& headers = {}) {
        REQUIRE(sockets_.emplace_back(rig).upgrade(headers, sealed_web_protocol) == 101);
        if (connector_) connector_->send_unreliable({}, Time{});
    }

    // On a new connection, beside any before it. Returns the text of the refusal, or "welcome".
    std::string join(const wire::JoinT& join) {
        connector_.emplace(
            ConnectorOptions{.pin = pin_}, Entropy::from_system(),
            [this](Bytes datagram) { sockets_.back().send(datagram); }, Time{});
        connector_->send_reliable(encode_message(join), Time{});
        const wire::Message& answer = receive();
        if (const wire::Close* close = answer.body_as_Close()) return close->text()->str();
        const auto* given = answer.body_as_Welcome()->ticket();
        ticket.assign(given->begin(), given->end());
        return "welcome";
    }

    // The connector's clock stands still, so that it never times out.
    const wire::Message& receive() {
        for (;;) {
            if (const auto message = connector_->next_message()) {
                return *verify_message(message->bytes);
            }
            connector_->advance(Time{});
            const auto* datagram = sockets_.back().receive_bytes();
            REQUIRE(datagram != nullptr);
            connector_->receive(*datagram, Time{});
        }
    }

    std::vector<std::uint8_t> ticket;

private:
    std::list<BrowserSocket> sockets_;
    Fingerprint pin_;
    std::optional<Connector> connector_;
};

std::ptrdiff_t connected_players(WebRig& rig) {
    return std::ranges::count(rig.inspect("main").players, true, &RoomInfo::Member::connected);
}

}  // namespace

TEST_CASE("the channel runs over a WebSocket, under the key of the UDP port") {
    WebRig rig;
    wire::JoinT join;
    join.password = "sesame";
    join.room = "den";
    SealedSocket host{rig}, guest{rig};
    CHECK(host.join(join) == "welcome");
    while (host.receive().body_as_FullSnapshot() == nullptr) continue;
    join.password = "guess";
    CHECK(guest.join(join) == "The password is wrong.");
}

TEST_CASE("a player resumes on the same socket, and is lost with it") {
    WebRig rig;
    BrowserSocket bystander{rig};
    REQUIRE(bystander.join({}) == "welcome");
    std::optional<SealedSocket> page{rig};
    wire::JoinT join;
    REQUIRE(page->join(join) == "welcome");
    join.ticket = page->ticket;
    CHECK(page->join(join) == "welcome");
    CHECK(rig.inspect("main").players.size() == 2);
    page.reset();
    CHECK(eventually([&] { return connected_players(rig) == 1; }));
}

TEST_CASE("snapshots follow a connection from a dead socket to a new one") {
    WebRig rig;
    SealedSocket page{rig};
    REQUIRE(page.join({}) == "welcome");
    const Tick first = rig.inspect("main").tick;
    Tick now = first;
    REQUIRE(eventually([&] { return (now = rig.inspect("main").tick) > first + 45; }));
    page.open(rig);
    const wire::FullSnapshot* snapshot = nullptr;
    while (snapshot == nullptr) snapshot = page.receive().body_as_FullSnapshot();
    CHECK(snapshot->tick() > now);
}

TEST_CASE("sealed sockets count by the address behind the proxy") {
    const WebRig rig{{.proxies = {IpRange{"127.0.0.1"}}}, {.max_clients_per_address = 1}};
    SealedSocket first{rig, "X-Forwarded-For: 192.0.2.1\r\n"};
    SealedSocket second{rig, "X-Forwarded-For: 192.0.2.1\r\n"};
    SealedSocket other{rig, "X-Forwarded-For: 192.0.2.2\r\n"};
    CHECK(first.join({}) == "welcome");
    CHECK_THAT(second.join({}), ContainsSubstring("from your address"));
    CHECK(other.join({}) == "welcome");
}

TEST_CASE("a sealed socket takes no join in the clear, and is closed without one") {
    const WebRig rig{{.limits = {.join_timeout = std::chrono::seconds{1}}}};
    BrowserSocket page{rig};
    REQUIRE(page.upgrade({}, sealed_web_protocol) == 101);
    page.send(encode_message(wire::JoinT{}));
    page.send({});
    CHECK(page.receive_bytes() == nullptr);
}

}  // namespace tickline::test
