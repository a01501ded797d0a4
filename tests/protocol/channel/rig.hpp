#pragma once

// Acceptors and connectors on a simulated network. Time jumps from one deadline to the next, so a
// deadline that is reported too late shows as a failure.

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "protocol/channel/acceptor.hpp"
#include "protocol/channel/connector.hpp"
#include "protocol/channel/layout.hpp"

namespace tickline::test {

using namespace std::chrono_literals;
using Strings = std::vector<std::string>;

Bytes as_bytes(const std::string& text);
std::string as_text(Bytes bytes);
std::string pattern(std::size_t size, unsigned seed = 0);
Address nth_address(std::size_t n);  // Each on a host of its own, and none on loopback.

class RecordingHandler final : public LinkHandler {
public:
    void on_open(Link& link, Bytes join, Time now) override;
    void on_reliable(Link& link, Bytes message, Time now) override;
    void on_unreliable(Link& link, Bytes message, Time now) override;
    void on_lost(Link& link, Time now) override;

    std::vector<Link*> links;  // In the order opened; null once lost.
    Strings joins, reliable, unreliable;
    int lost = 0;
    std::function<void(Link&)> when_opened;
};

struct Packet {
    bool to_server = false;
    Address client;
    std::string bytes;
};

struct RigClient {
    Address address;
    std::optional<Connector> connector{};
    Strings reliable{}, unreliable{};
    bool frozen = false;  // Neither advances nor receives.
};

class Rig final : public DatagramSink {
public:
    struct Options {
        std::uint64_t seed = 1;
        std::size_t workers = 1;  // A join goes to the worker that its first digit names.
        HandshakeLimits limits{};
        bool offer_aes = true;
        CounterStart counters{};
        PassSettings passes{};
    };

    Rig() : Rig(Options{}) {}
    explicit Rig(const Options& options);

    RigClient& connect(const std::string& join = "0", ConnectorOptions options = {},
                       std::optional<Address> address = {});
    RigClient& join();  // Runs until the link is open and quiet.
    void run_for(Duration duration);
    bool run_until(const std::function<bool()>& done, Duration limit);

    // Straight to the server, past the network. Returns what it sends at once.
    std::vector<Packet> inject(Bytes datagram, Address from);
    // A hello for this key, with the cookie that the server gives for it.
    channel::Hello proven_hello(const PublicKey& ephemeral, Address from);

    Acceptor& acceptor(std::size_t worker = 0) { return acceptors_[worker]; }
    RecordingHandler& handler(std::size_t worker = 0) { return handlers_[worker]; }
    Link& link() { return *handler().links.at(0); }
    const ChannelStats& stats() { return acceptor().stats(); }

    Time now{1000s};
    KeyPair key;
    Duration latency = 10ms;  // Each way.
    Duration jitter{};
    unsigned loss_percent = 0;
    unsigned duplicate_percent = 0;
    std::function<bool(Packet&)>
        pass;  // Sees each packet as it is sent, and may drop or change it.

private:
    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& route) override;
    void carry(Packet packet);
    void deliver(const Packet& packet);
    void step();
    [[nodiscard]] Time next_event() const;

    CounterStart counters_;
    Entropy entropy_;
    std::mt19937_64 random_;
    std::deque<RecordingHandler> handlers_;
    std::deque<Acceptor> acceptors_;
    std::deque<RigClient> clients_;
    std::multimap<Time, Packet> in_flight_;
    std::vector<std::pair<std::size_t, std::shared_ptr<Handover>>> handovers_;
    std::optional<std::vector<Packet>> captured_;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
};

}  // namespace tickline::test
