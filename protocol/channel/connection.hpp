#pragma once

#include <optional>

#include "protocol/channel/endpoint.hpp"
#include "protocol/channel/outlet.hpp"

namespace tickline::channel {

// One client, as its acceptor holds it. Only the acceptor destroys it, and never inside a Link's
// call.
class alignas(64) Connection final : public Link {
public:
    enum class Phase : std::uint8_t {
        half_open,   // Keys are agreed, and the join has not come.
        open,        // The handler knows it.
        overflowed,  // The handler is about to hear that it is lost.
        closing,     // The handler has given it up.
    };

    Connection(Outlet& outlet, const Route& route, const SessionKeys& keys, ConnectionId id,
               CounterStart counters);

    void send_reliable(Bytes message) override;
    void send_unreliable(Bytes message) override;
    void close() override;
    [[nodiscard]] Address peer() const override { return route_.remote; }
    [[nodiscard]] bool backed_up() const override { return secure_.outbox().backed_up(); }
    void prepare_to_send() const override { prefetch_with(secure_.sealer()); }
    void prepare_to_receive() const { prefetch_with(secure_.opener()); }

    // Opens a datagram, and follows the client to a new address once it has answered from there.
    Opened receive(const Datagram& datagram, Plaintext& plaintext, Entropy& entropy);
    // For when the acceptor takes it off the busy list: sends what is due, and returns there if
    // more is pending.
    void work();
    void keep_alive();
    void send(Kind kind, Bytes body = {}) { send_to(route_, kind, body); }

    void mark_open() { phase_ = Phase::open; }
    void move_to(Outlet& outlet, ConnectionId id);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] ConnectionId id() const { return secure_.id(); }
    [[nodiscard]] bool expired() const;  // Of a half-open or a closing one: its time is up.
    [[nodiscard]] bool timed_out() const { return secure_.timed_out(outlet_->now); }
    [[nodiscard]] bool all_delivered() const { return secure_.outbox().empty(); }
    Inbox& inbox() { return secure_.inbox(); }

private:
    struct Probe {
        Route route;
        PathToken token{};
        Time due{};
    };

    // The counters and queues lie before the keys.
    void prefetch_with(const Aead& key) const {
        prefetch(this, sizeof(Connection) - sizeof(Probe) - (2 * sizeof(Aead)));
        key.prefetch();
    }
    void send_to(const Route& route, Kind kind, Bytes body);
    void transmit();
    void schedule();
    void check_path(const Route& from, const Opened& opened, Entropy& entropy);

    Outlet* outlet_;
    Phase phase_ = Phase::half_open;
    bool listed_busy_ = false;
    Route route_;
    Endpoint secure_;
    Time expires_;
    std::optional<Probe> probe_;
};

}  // namespace tickline::channel
