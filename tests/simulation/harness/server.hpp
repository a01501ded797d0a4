#pragma once

#include <functional>

#include "protocol/channel/acceptor.hpp"
#include "server/rooms/room_service.hpp"

namespace tickline::simulation {

struct ServerOptions {
    std::string name = "server:7777";  // What clients ask for, and redirects name.
    RoomServiceSettings host = {};
    CounterStart counters = {};
};

// A real acceptor and host, in a process that can be ended and started again under the same key.
class Server final : private DatagramSink {
public:
    using Send = std::function<void(Bytes datagram, const Address& to)>;

    Server(ServerOptions options, RoomDependencies services, Send send);

    // With no rooms: give it some through host().adopt(). A journal replaces the one it was given.
    void start(Journal* journal = nullptr);
    void crash();
    [[nodiscard]] bool running() const { return host_ != nullptr; }

    void receive(Bytes datagram, const Address& from, Time now);
    void advance(Time now);
    [[nodiscard]] Time deadline() const { return deadline_; }

    // Only while it runs.
    [[nodiscard]] RoomService& host() const { return *host_; }
    [[nodiscard]] const ChannelStats& channel_stats() const { return acceptor_->stats(); }

    [[nodiscard]] const std::string& name() const { return options_.name; }
    [[nodiscard]] const KeyPair& key() const { return key_; }
    [[nodiscard]] Redirect redirect() const { return {options_.name, key_.public_key}; }

private:
    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& route) override;

    ServerOptions options_;
    RoomDependencies services_;
    Send send_;
    KeyPair key_;
    std::unique_ptr<RoomService> host_;
    std::unique_ptr<Acceptor> acceptor_;
    Time deadline_ = never;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
};

}  // namespace tickline::simulation
