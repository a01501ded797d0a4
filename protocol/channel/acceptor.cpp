#include "protocol/channel/acceptor.hpp"

#include <cstring>
#include <list>
#include <unordered_map>
#include <utility>

#include "protocol/channel/connection_table.hpp"
#include "protocol/channel/gate.hpp"
#include "tickline/expect.hpp"

namespace tickline {

using channel::Connection;
using channel::ConnectionId;

struct Handover {
    std::unique_ptr<Connection> connection;
    std::vector<std::uint8_t> join;
    std::shared_ptr<const void> held;
};

class Acceptor::Core {
public:
    Core(AcceptorOptions options, Entropy entropy, LinkHandler& handler, DatagramSink& sink)
        : options_(std::move(options)),
          entropy_(entropy),
          handler_(handler),
          outlet_{sink},
          gate_(options_, entropy_.fork(), outlet_),
          table_(options_.worker) {
        expect(options_.worker < max_workers, "the worker fits a connection id");
    }

    void receive(std::span<const Datagram> batch, Time now) {
        outlet_.now = now;
        for (; !batch.empty(); batch = batch.subspan(1)) {
            prepare_to_receive(batch);
            const Datagram& datagram = batch.front();
            outlet_.stats.datagrams_received.add();
            outlet_.stats.bytes_received.add(datagram.bytes.size());
            if (!datagram.bytes.empty() && (datagram.bytes[0] & sealed_bit) != 0) {
                receive_sealed(datagram);
            } else if (channel::Gate::shows_pass(datagram.bytes)) {
                const auto id = table_.next_id();
                admit(gate_.admit_by_pass(datagram, id), id);
            } else {
                gate_.receive(datagram);
            }
        }
    }

    void adopt(Handover& handover, Time now) {
        outlet_.now = now;
        const auto id = table_.next_id();
        if (!id) return outlet_.stats.count(Drop::not_accepting);
        handover.connection->move_to(outlet_, *id);
        open(insert(std::move(handover.connection)), handover.join);
    }

    void advance(Time now) {
        outlet_.now = now;
        gate_.forget_expired();
        while (gate_.take_turn()) {
            const auto id = table_.next_id();
            admit(gate_.admit_next(id), id);
        }
        if (now >= outlet_.busy_deadline) serve_busy();
        if (now >= next_sweep_) sweep();
    }

    [[nodiscard]] Time deadline() const {
        return std::min({gate_.deadline(), outlet_.busy_deadline, next_sweep_});
    }

    void stop_accepting() {
        gate_.shut();
        while (!half_open_.empty()) lose(*half_open_.front(), Drop::not_accepting);
    }

    [[nodiscard]] const ChannelStats& stats() const { return outlet_.stats; }

private:
    using Kind = channel::Kind;
    using Phase = Connection::Phase;

    // Not through read_as(): g++ builds that optional in pieces, and stalls on reading it whole.
    [[nodiscard]] Connection* addressee(const Datagram& datagram) const {
        ConnectionId id;
        if (datagram.bytes.size() < sizeof id) return nullptr;
        std::memcpy(&id, datagram.bytes.data(), sizeof id);
        return table_.find(id);
    }

    // One step for each of the next three datagrams, since a step reads what the last has fetched.
    void prepare_to_receive(std::span<const Datagram> waiting) {
        for (std::size_t ahead = std::min<std::size_t>(waiting.size(), 3); ahead-- > 0;) {
            const Connection* connection = addressee(waiting[ahead]);
            if (connection == nullptr) continue;
            if (ahead == 2) {
                connection->prepare_to_receive();
            } else if (connection->phase() == Phase::open) {
                handler_.prepare_to_receive(*connection, ahead);
            }
        }
    }

    void receive_sealed(const Datagram& datagram) {
        Connection* const connection = addressee(datagram);
        if (connection == nullptr) {
            const bool has_id = datagram.bytes.size() >= sizeof(ConnectionId);
            return outlet_.stats.count(has_id ? Drop::unknown_connection : Drop::malformed);
        }
        const channel::Opened opened = connection->receive(datagram, plaintext_, entropy_);
        if (opened.drop == Drop::overflowed) return lose(*connection, opened.drop);
        if (opened.drop) return outlet_.stats.count(*opened.drop);

        switch (opened.kind) {
            case Kind::unreliable:
                if (opened.body.empty()) return;
                if (connection->phase() != Phase::open) return outlet_.stats.count(Drop::not_open);
                return handler_.on_unreliable(*connection, opened.body, outlet_.now);
            case Kind::fragment:
            case Kind::last_fragment:
                if (connection->phase() == Phase::half_open) return place_if_joined(*connection);
                return deliver(*connection);
            case Kind::close:
                return lose(*connection, std::nullopt);
            case Kind::challenge:
                return outlet_.stats.count(Drop::bad_frame);
            case Kind::response:
                return;
        }
    }

    void admit(const std::optional<channel::Gate::Admitted>& admitted,
               std::optional<ConnectionId> id) {
        if (!id || !admitted) return;
        Connection& connection = insert(std::make_unique<Connection>(
            outlet_, admitted->route, admitted->keys, *id, options_.counters));
        half_open_by_slot_[id->slot] = half_open_.insert(half_open_.end(), &connection);
        // A real client joins within a round trip, so the oldest is the least likely to.
        if (half_open_.size() > options_.limits.max_half_open) {
            lose(*half_open_.front(), Drop::abandoned);
        }
        outlet_.stats.half_open.set(half_open_.size());
    }

    void place_if_joined(Connection& connection) {
        if (!connection.inbox().has_message()) return;
        std::vector<std::uint8_t> join = connection.inbox().take_message();
        end_half_open(connection);
        const auto [worker, held] =
            options_.worker_for ? options_.worker_for(join) : JoinDestination{options_.worker};
        if (worker == options_.worker) return open(connection, join);
        options_.hand_over(worker, std::make_shared<Handover>(
                                       Handover{remove(connection), std::move(join), held}));
    }

    void open(Connection& connection, Bytes join) {
        connection.mark_open();
        handler_.on_open(connection, join, outlet_.now);
        deliver(connection);
    }

    void deliver(Connection& connection) {
        while (connection.inbox().has_message()) {
            const std::vector<std::uint8_t> message = connection.inbox().take_message();
            if (connection.phase() == Phase::open) {
                handler_.on_reliable(connection, message, outlet_.now);
            } else {
                outlet_.stats.count(Drop::not_open);
            }
        }
    }

    void serve_busy() {
        serving_.swap(outlet_.busy);
        outlet_.busy_deadline = never;
        for (const ConnectionId id : serving_) {
            Connection* const connection = table_.find(id);
            if (connection == nullptr) continue;
            if (connection->phase() == Phase::overflowed) {
                lose(*connection, Drop::overflowed);
            } else if (connection->phase() == Phase::closing &&
                       (connection->all_delivered() || connection->expired())) {
                connection->send(Kind::close);
                remove(*connection);
            } else {
                connection->work();
            }
        }
        serving_.clear();
    }

    void sweep() {
        next_sweep_ = outlet_.now + keep_alive_interval;
        table_.for_each([this](Connection& connection) {
            if (connection.phase() == Phase::half_open) {
                if (connection.expired()) lose(connection, Drop::abandoned);
            } else if (connection.timed_out()) {
                lose(connection, Drop::timed_out);
            } else {
                connection.keep_alive();
            }
        });
    }

    // Without a cause, the client itself has said goodbye.
    void lose(Connection& connection, std::optional<Drop> cause) {
        if (cause) outlet_.stats.count(*cause);
        if (connection.phase() == Phase::half_open) {
            end_half_open(connection);
        } else {
            if (cause) connection.send(Kind::close);
            if (connection.phase() != Phase::closing) handler_.on_lost(connection, outlet_.now);
        }
        remove(connection);
    }

    void end_half_open(const Connection& connection) {
        half_open_.erase(half_open_by_slot_.extract(connection.id().slot).mapped());
        outlet_.stats.half_open.set(half_open_.size());
    }

    Connection& insert(std::unique_ptr<Connection> connection) {
        if (table_.size() == 0) next_sweep_ = outlet_.now + keep_alive_interval;
        outlet_.stats.connections.set(table_.size() + 1);
        return table_.insert(std::move(connection));
    }

    std::unique_ptr<Connection> remove(const Connection& connection) {
        if (table_.size() == 1) next_sweep_ = never;
        outlet_.stats.connections.set(table_.size() - 1);
        return table_.remove(connection.id());
    }

    AcceptorOptions options_;
    Entropy entropy_;
    LinkHandler& handler_;
    channel::Outlet outlet_;
    channel::Gate gate_;
    channel::ConnectionTable table_;
    std::list<Connection*> half_open_;  // Oldest first.
    std::unordered_map<std::uint16_t, std::list<Connection*>::iterator> half_open_by_slot_;
    std::vector<ConnectionId> serving_;
    Time next_sweep_ = never;
    channel::Plaintext plaintext_;
};

Acceptor::Acceptor(AcceptorOptions options, Entropy entropy, LinkHandler& handler,
                   DatagramSink& sink)
    : core_(std::make_unique<Core>(std::move(options), entropy, handler, sink)) {}

Acceptor::~Acceptor() = default;

void Acceptor::receive(const Datagram& datagram, Time now) {
    core_->receive({&datagram, 1}, now);
}

void Acceptor::receive(std::span<const Datagram> batch, Time now) {
    core_->receive(batch, now);
}

void Acceptor::adopt(Handover& handover, Time now) {
    core_->adopt(handover, now);
}

void Acceptor::advance(Time now) {
    core_->advance(now);
}

Time Acceptor::deadline() const {
    return core_->deadline();
}

void Acceptor::stop_accepting() {
    core_->stop_accepting();
}

const ChannelStats& Acceptor::stats() const {
    return core_->stats();
}

}  // namespace tickline
