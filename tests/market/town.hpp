#pragma once

// Real clients and two real servers of the market game, with journals, on simulated time.

#include <list>

#include "client/client.hpp"
#include "tests/journal_rig/simulated_store.hpp"
#include "tests/market/market.hpp"
#include "tests/simulation/harness/server.hpp"
#include "tests/simulation/harness/wire.hpp"

namespace tickline::test {

using namespace std::chrono_literals;

class Town;

class Visitor final : private ClientNetwork, private ClientObserver {
public:
    Visitor(Town& town, ClientOptions options, Ip ip);

    Client* operator->() { return &client_; }
    [[nodiscard]] Slot slot() const { return client_.session()->slot; }
    [[nodiscard]] const RoomState& state() const { return client_.room_state(); }
    [[nodiscard]] std::vector<std::string> lines() const;  // "SPEAKER: TEXT", or the text alone.
    [[nodiscard]] std::string last_line() const { return lines().empty() ? "" : lines().back(); }
    [[nodiscard]] const RosterEntry& entry() const;
    void impair(Impairment link) { up.faults.impairment = down.faults.impairment = link; }
    void cut(Duration length);

    simulation::Wire up;
    simulation::Wire down;
    bool draws = true;
    const Frame* frame = nullptr;
    std::function<void(const SnapshotDecoder&)> on_decoded;

private:
    friend Town;

    std::string aim(const std::string& server) override;
    void send(Bytes datagram, Time now) override { up.push(datagram, now, server_); }
    void on_snapshot(const SnapshotSample& sample) override;
    ClientOptions wired(ClientOptions options);

    Town& town_;
    Address address_;
    std::uint64_t server_ = 0;
    Client client_;
};

class Town final : private RoomObserver {
public:
    // A token is "SUBJECT/DATA", and for watching if its data is "watch".
    explicit Town(bool with_tokens = false);

    // Runs until it is in or refused. Each has an address of its own unless it is given one.
    Visitor& join(ClientOptions options, std::optional<Ip> ip = {});
    void run(Duration length);

    void restart(const Games& games);  // After kill -9.
    void move(const Games& games);     // To the other server.
    void verify_recordings();

    [[nodiscard]] RoomService& host() { return sites_[current_].server->host(); }
    [[nodiscard]] const Room& room() { return *host().room("fair"); }
    [[nodiscard]] Market::World world();
    [[nodiscard]] Market::Trader trader(const Visitor& visitor);
    [[nodiscard]] std::string feed() {
        return sites_[current_].store->housekeeper.feed().page(0, 100);
    }
    [[nodiscard]] std::string everything_stored();

    static const Games& first_rules();
    static const Games& upgrading_rules();
    static const Games& rewritten_rules();

    Time now = Time{} + 1h;
    std::vector<RoomEvent> events;

private:
    friend Visitor;

    struct Site {
        FakeDisk disk{1};
        const Games* games = nullptr;
        std::unique_ptr<SimulatedStore> store;
        std::unique_ptr<simulation::Server> server;
    };

    void start(Site& site, const Games& games);
    void on_event(RoomEvent event) override { events.push_back(std::move(event)); }

    std::array<Site, 2> sites_;
    std::size_t current_ = 0;
    std::list<Visitor> visitors_;
};

}  // namespace tickline::test
