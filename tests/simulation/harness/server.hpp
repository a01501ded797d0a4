#pragma once

#include <functional>

#include "protocol/channel/acceptor.hpp"
#include "server/rooms/room_service.hpp"
#include "tests/simulation/harness/own_clock.hpp"

namespace tickline::simulation {

struct ServerOptions {
    std::string name = "server:7777";  // What clients ask for, and redirects name.
    RoomServiceSettings host = {};
    CounterStart counters = {};
};

// A real acceptor and host, in a process that can be ended and started again under the same key.
// It is given the match's time, and tells its host that of its own clock.
class Server final : private DatagramSink {
public:
    using Send = std::function<void(Bytes datagram, const Address& to)>;

    Server(ServerOptions options, RoomDependencies services, Send send);

    // With no rooms: give it some through host().adopt(). A journal replaces the one it was given.
    void start(Journal* journal = nullptr, Locate locate = {});
    void crash();
    void replace_key() { key_ = KeyPair::generate(services_.entropy); }  // For the next start.
    // Datagrams wait meanwhile, as many as a socket would hold.
    void pause();
    void resume(Time now);
    [[nodiscard]] bool running() const { return host_ != nullptr; }

    void receive(Bytes datagram, const Address& from, Time now);
    void advance(Time now);
    [[nodiscard]] Time deadline() const { return deadline_; }

    // Only while it runs.
    [[nodiscard]] RoomService& host() const { return *host_; }
    [[nodiscard]] const Occupancy& occupancy() const { return *occupancy_; }
    [[nodiscard]] const ChannelStats& channel_stats() const { return acceptor_->stats(); }

    [[nodiscard]] const std::string& name() const { return options_.name; }
    [[nodiscard]] const KeyPair& key() const { return key_; }
    [[nodiscard]] Redirect redirect() const { return {options_.name, key_.public_key}; }

    OwnClock clock;
    Time deaf_until;  // To all clients.
    Time mute_until;

private:
    static constexpr std::size_t max_unread = 256;

    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& route) override;

    ServerOptions options_;
    RoomDependencies services_;
    Send send_;
    KeyPair key_;
    std::shared_ptr<Occupancy> occupancy_;
    std::unique_ptr<RoomService> host_;
    std::unique_ptr<Acceptor> acceptor_;
    Time now_;
    Time deadline_ = never;
    bool paused_ = false;
    std::vector<std::pair<std::vector<std::uint8_t>, Address>> unread_;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
};

}  // namespace tickline::simulation
