#include "protocol/channel/connection.hpp"

#include <utility>

namespace tickline::channel {
namespace {

constexpr Duration challenge_interval = std::chrono::milliseconds{50};

static_assert(max_overhead_bytes + sizeof(PathToken) <=
                  3 * (sizeof(ConnectionId) + min_overhead_bytes),
              "one challenge for each datagram keeps an unproven address within threefold");

}  // namespace

Connection::Connection(Outlet& outlet, const Route& route, const SessionKeys& keys, ConnectionId id,
                       CounterStart counters)
    : outlet_(&outlet),
      route_(route),
      secure_(Side::server, keys, id, counters, outlet.now),
      expires_(outlet.now + handshake_timeout) {}

void Connection::send_reliable(Bytes message) {
    if (phase_ != Phase::open) return;
    if (secure_.outbox().push(message)) {
        transmit();
    } else {
        phase_ = Phase::overflowed;
    }
    schedule();
}

void Connection::send_unreliable(Bytes message) {
    if (phase_ == Phase::open) send(Kind::unreliable, message);
}

void Connection::close() {
    if (std::exchange(phase_, Phase::closing) == Phase::closing) return;
    expires_ = outlet_->now + closing_timeout;
    schedule();
}

Opened Connection::receive(const Datagram& datagram, Plaintext& plaintext, Entropy& entropy) {
    const Opened opened = secure_.open(datagram.bytes, plaintext, outlet_->now);
    if (opened.drop) return opened;
    if (datagram.route != route_) [[unlikely]] {
        check_path(datagram.route, opened, entropy);
    }
    schedule();
    return opened;
}

void Connection::work() {
    listed_busy_ = false;
    if (secure_.outbox().deadline() <= outlet_->now) transmit();
    if (secure_.owes_ack()) send(Kind::unreliable);
    schedule();
}

void Connection::keep_alive() {
    if (outlet_->now - secure_.last_sent() >= keep_alive_interval) send(Kind::unreliable);
}

void Connection::move_to(Outlet& outlet, ConnectionId id) {
    outlet_ = &outlet;
    listed_busy_ = false;
    secure_.reassign(id);
    schedule();
}

bool Connection::expired() const {
    return outlet_->now >= expires_;
}

void Connection::send_to(const Route& route, Kind kind, Bytes body) {
    outlet_->commit(secure_.seal(kind, body, outlet_->sink.buffer(), outlet_->now), route);
}

void Connection::transmit() {
    secure_.outbox().transmit(outlet_->now, [this](Bytes body, bool last, bool repeat) {
        send(last ? Kind::last_fragment : Kind::fragment, body);
        if (repeat) outlet_->stats.retransmissions.add();
    });
}

void Connection::schedule() {
    Time due = secure_.outbox().deadline();
    if (phase_ == Phase::closing) due = all_delivered() ? outlet_->now : std::min(due, expires_);
    if (phase_ == Phase::overflowed || secure_.owes_ack()) due = outlet_->now;
    if (due == never) return;
    outlet_->busy_deadline = std::min(outlet_->busy_deadline, due);
    if (!std::exchange(listed_busy_, true)) outlet_->busy.push_back(id());
}

// Until the token comes back from the new address, all else still goes to the old one: a copy of a
// datagram, sent from elsewhere, must not divert the stream.
void Connection::check_path(const Route& from, const Opened& opened, Entropy& entropy) {
    if (probe_ && probe_->route == from && opened.kind == Kind::response &&
        std::ranges::equal(opened.body, probe_->token)) {
        route_ = from;
        probe_.reset();
        outlet_->stats.migrations.add();
        return;
    }
    if (!opened.newest) return;
    if (!probe_ || probe_->route != from) {
        probe_ = Probe{.route = from, .due = outlet_->now};
        entropy.fill(probe_->token);
    }
    if (outlet_->now < probe_->due) return;
    probe_->due = outlet_->now + challenge_interval;
    send_to(from, Kind::challenge, probe_->token);
}

}  // namespace tickline::channel
