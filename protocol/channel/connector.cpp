#include "protocol/channel/connector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "protocol/channel/endpoint.hpp"
#include "protocol/channel/pass.hpp"

namespace tickline {

class Connector::Core {
public:
    Core(const ConnectorOptions& options, Entropy entropy, Send send, Time now)
        : options_(options),
          send_(std::move(send)),
          entropy_(entropy),
          began_(now),
          early_(channel::to_server_limits, options.counters.fragment) {
        if (options.pass) {
            channel::PassHello& hello = pass_hello_.emplace();
            entropy_.fill(hello.nonce);
            hello.ciphers = channel::cipher_offer(options.offer_aes);
            hello.pass = std::bit_cast<channel::PassFields>(options.pass->bytes);
            hello.proof = channel::proof_of(options.pass->secret, hello);
        }
        send_hello(now);
    }

    bool receive(Bytes datagram, Time now) {
        unreliable_ = {};
        if (state_ == State::ended || datagram.empty()) return false;
        const bool sealed = (datagram[0] & sealed_bit) != 0;
        const bool ours = sealed ? endpoint_ && receive_sealed(*endpoint_, datagram, now)
                                 : !endpoint_ && receive_clear(datagram, now);
        if (ours) {
            stats_.datagrams_received.add();
            stats_.bytes_received.add(datagram.size());
        }
        return ours;
    }

    std::optional<Message> next_message() {
        reliable_ = std::vector<std::uint8_t>{};
        if (endpoint_ && endpoint_->inbox().has_message()) {
            reliable_ = endpoint_->inbox().take_message();
            return Message{.bytes = reliable_, .reliable = true};
        }
        if (unreliable_.empty()) return std::nullopt;
        return Message{.bytes = std::exchange(unreliable_, {})};
    }

    void send_reliable(Bytes message, Time now) {
        if (state_ != State::connecting && state_ != State::connected) return;
        if (!(endpoint_ ? endpoint_->outbox() : early_).push(message))
            return end(Ending::overflowed);
        if (endpoint_) transmit(*endpoint_, now);
    }

    void send_unreliable(Bytes message, Time now) {
        if (endpoint_ && state_ == State::connected)
            seal(*endpoint_, Kind::unreliable, message, now);
    }

    void close(Time now) {
        if (state_ == State::connecting) return end(Ending::closed);
        if (state_ != State::connected) return;
        state_ = State::closing;
        closes_at_ = now + closing_timeout;
        advance(now);
    }

    void advance(Time now) {
        if (now < deadline()) return;
        if (endpoint_) return advance_session(*endpoint_, now);
        if (now >= began_ + handshake_timeout) return end(Ending::no_answer);
        send_hello(now);
    }

    [[nodiscard]] Time deadline() const {
        if (state_ == State::ended) return never;
        if (!endpoint_) return std::min(hello_due_, began_ + handshake_timeout);
        const bool done = state_ == State::closing && endpoint_->outbox().empty();
        if (done || endpoint_->owes_ack()) return endpoint_->last_heard();
        return std::min({endpoint_->outbox().deadline(),
                         endpoint_->last_sent() + keep_alive_interval, closes_at_});
    }

    [[nodiscard]] std::string ending_text() const {
        switch (ending_) {
            case Ending::none:
                return "";
            case Ending::closed:
                return "the connection was closed";
            case Ending::no_answer:
                return server_ciphers_
                           ? "the server did not finish the handshake; it may be overloaded"
                           : "the server does not answer";
            case Ending::wrong_version:
                return fmt::format(
                    "the server speaks protocol version {}, and this client version {}",
                    versions_.lowest == versions_.highest
                        ? fmt::format("{}", versions_.lowest)
                        : fmt::format("{} to {}", versions_.lowest, versions_.highest),
                    protocol_version);
            case Ending::wrong_key:
                return fmt::format("the server's key has the fingerprint {}, not the expected {}",
                                   to_string(fingerprint_of(server_key_.value_or(PublicKey{}))),
                                   to_string(options_.pin.value_or(Fingerprint{})));
            case Ending::timed_out:
                return "the connection timed out";
            case Ending::closed_by_server:
                return "the server closed the connection";
            case Ending::overflowed:
                return "a message was too large, or too many were waiting";
        }
        return "";
    }

    [[nodiscard]] Duration round_trip() const {
        const Duration first = handshake_round_trip_.value_or(Duration{});
        return endpoint_ ? std::min(first, endpoint_->outbox().round_trip().value_or(first))
                         : first;
    }

    [[nodiscard]] float loss() const { return endpoint_ ? endpoint_->loss() : 0; }
    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] Ending ending() const { return ending_; }
    [[nodiscard]] const std::optional<PublicKey>& server_key() const { return server_key_; }
    [[nodiscard]] bool answered() const { return server_ciphers_.has_value(); }
    [[nodiscard]] Time last_heard() const { return endpoint_ ? endpoint_->last_heard() : began_; }
    [[nodiscard]] const ChannelStats& stats() const { return stats_; }

private:
    using Kind = channel::Kind;
    using Endpoint = channel::Endpoint;

    static constexpr Duration hello_interval = std::chrono::milliseconds{100};
    // A server of an earlier release does not even refuse a pass.
    static constexpr Duration pass_patience = 3 * hello_interval;

    // The reply of this type to our own hello, if that is what the datagram is.
    template <class Reply>
    [[nodiscard]] static std::optional<Reply> read_reply(Bytes datagram, Bytes echoed) {
        const auto reply = channel::read_as<Reply>(datagram);
        const bool ours = reply && datagram.size() == sizeof(Reply) &&
                          reply->type == Reply{}.type && reply->echo == channel::echo_of(echoed);
        return ours ? reply : std::nullopt;
    }

    bool receive_pass_reply(const channel::PassHello& hello, const Pass& pass, Bytes datagram,
                            Time now) {
        if (read_reply<channel::PassRefusal>(datagram, hello.nonce)) {
            pass_hello_.reset();
            send_hello(now);
            return true;
        }
        const auto answer = read_reply<channel::PassAnswer>(datagram, hello.nonce);
        if (!answer) return false;
        if (!channel::same_proof(answer->proof, channel::proof_of(pass.secret, hello, *answer))) {
            stats_.count(Drop::forged);
            return false;
        }
        server_ciphers_ = answer->ciphers;
        asked_ = began_;
        open(pass.server_key, channel::keys_of(pass.secret, hello, *answer),
             std::bit_cast<channel::ConnectionId>(answer->id), now);
        return true;
    }

    bool receive_clear(Bytes datagram, Time now) {
        if (pass_hello_ && options_.pass &&
            receive_pass_reply(*pass_hello_, *options_.pass, datagram, now))
            return true;
        if (!agreeing_) return false;
        if (const auto reply = read_reply<channel::CookieReply>(datagram, hello_.ephemeral)) {
            server_ciphers_ = reply->ciphers;
            if (std::exchange(hello_.cookie, reply->cookie) != reply->cookie) {
                time_exchange(now);
                send_hello(now);
            }
            return true;
        }
        if (const auto reply = read_reply<channel::VersionsReply>(datagram, hello_.ephemeral)) {
            versions_ = *reply;
            end(Ending::wrong_version);
            return true;
        }
        const auto answer = read_reply<channel::Answer>(datagram, hello_.ephemeral);
        return answer && server_ciphers_ && finish_handshake(*answer, *server_ciphers_, now);
    }

    bool finish_handshake(const channel::Answer& answer, std::uint8_t server_ciphers, Time now) {
        const channel::Prologue prologue{.client_ciphers = hello_.ciphers,
                                         .server_ciphers = server_ciphers};
        const channel::NoiseOpening opening{channel::choose_cipher(hello_.ciphers, server_ciphers),
                                            channel::bytes_of(prologue), hello_.ephemeral};
        const auto outcome = channel::noise_finish(opening, ephemeral_.secret_key, answer.noise);
        const auto id =
            outcome ? channel::read_as<channel::ConnectionId>(outcome->payload) : std::nullopt;
        if (!outcome || !id) {
            stats_.count(Drop::forged);
            return false;
        }
        open(outcome->server_key, outcome->keys, *id, now);
        return true;
    }

    void open(const PublicKey& server_key, const channel::SessionKeys& keys,
              channel::ConnectionId id, Time now) {
        sodium_memzero(ephemeral_.secret_key.data(), ephemeral_.secret_key.size());
        if (options_.pass) sodium_memzero(options_.pass->secret.data(), sizeof(PassSecret));
        server_key_ = server_key;
        if (options_.pin && *options_.pin != fingerprint_of(server_key))
            return end(Ending::wrong_key);
        time_exchange(now);
        state_ = State::connected;
        stats_.handshakes.add();
        Endpoint& endpoint =
            endpoint_.emplace(channel::Side::client, keys, id, options_.counters, now);
        std::swap(endpoint.outbox(), early_);
        transmit(endpoint, now);
    }

    bool receive_sealed(Endpoint& endpoint, Bytes datagram, Time now) {
        const channel::Opened opened = endpoint.open(datagram, plaintext_, now);
        if (opened.drop) {
            stats_.count(*opened.drop);
            if (opened.drop == Drop::overflowed) end(Ending::overflowed);
            return opened.drop == Drop::overflowed || opened.drop == Drop::bad_frame;
        }
        if (opened.kind == Kind::unreliable) {
            unreliable_ = opened.body;
        } else if (opened.kind == Kind::close) {
            end(state_ == State::closing ? Ending::closed : Ending::closed_by_server);
        } else if (opened.kind == Kind::challenge &&
                   opened.body.size() == sizeof(channel::PathToken)) {
            seal(endpoint, Kind::response, opened.body, now);
        } else if (opened.kind != Kind::fragment && opened.kind != Kind::last_fragment) {
            stats_.count(Drop::bad_frame);
        }
        return true;
    }

    void advance_session(Endpoint& endpoint, Time now) {
        if (state_ == State::closing && (endpoint.outbox().empty() || now >= closes_at_)) {
            seal(endpoint, Kind::close, {}, now);
            return end(Ending::closed);
        }
        if (endpoint.timed_out(now)) return end(Ending::timed_out);
        if (now >= endpoint.outbox().deadline()) transmit(endpoint, now);
        if (endpoint.owes_ack() || now >= endpoint.last_sent() + keep_alive_interval) {
            seal(endpoint, Kind::unreliable, {}, now);
        }
    }

    void transmit(Endpoint& endpoint, Time now) {
        endpoint.outbox().transmit(now, [&](Bytes body, bool last, bool repeat) {
            seal(endpoint, last ? Kind::last_fragment : Kind::fragment, body, now);
            if (repeat) stats_.retransmissions.add();
        });
    }

    void seal(Endpoint& endpoint, Kind kind, Bytes body, Time now) {
        std::array<std::uint8_t, max_datagram_bytes>
            buffer;  // NOLINT(*-member-init): seal fills it.
        send({buffer.data(), endpoint.seal(kind, body, buffer, now)});
    }

    // Loss only ever lengthens an exchange, so the shortest is the best guess.
    void time_exchange(Time now) {
        const Duration taken = now - std::exchange(asked_, now);
        handshake_round_trip_ = std::min(taken, handshake_round_trip_.value_or(taken));
    }

    void send_hello(Time now) {
        hello_due_ = now + hello_interval;
        if (pass_hello_ && !server_ciphers_) send(channel::bytes_of(*pass_hello_));
        if (pass_hello_ && now < began_ + pass_patience) return;
        if (!std::exchange(agreeing_, true)) {
            ephemeral_ = KeyPair::generate(entropy_);
            hello_ = {.ephemeral = ephemeral_.public_key,
                      .ciphers = channel::cipher_offer(options_.offer_aes)};
            asked_ = now;
        }
        send(channel::bytes_of(hello_));
    }

    void send(Bytes datagram) {
        stats_.datagrams_sent.add();
        stats_.bytes_sent.add(datagram.size());
        send_(datagram);
    }

    void end(Ending ending) {
        state_ = State::ended;
        ending_ = ending;
    }

    ConnectorOptions options_;
    Send send_;
    State state_ = State::connecting;
    Ending ending_ = Ending::none;
    ChannelStats stats_;

    Entropy entropy_;
    std::optional<channel::PassHello> pass_hello_;  // Until it is refused.
    bool agreeing_ = false;                         // The whole handshake has begun.
    KeyPair ephemeral_;
    channel::Hello hello_;
    channel::VersionsReply versions_;
    std::optional<std::uint8_t> server_ciphers_;
    std::optional<PublicKey> server_key_;
    Time began_;
    Time asked_;  // When the hello was first sent as it now is.
    Time hello_due_;
    std::optional<Duration> handshake_round_trip_;
    channel::Outbox early_;  // Holds the join until there is an endpoint.

    std::optional<Endpoint> endpoint_;
    Time closes_at_ = never;
    std::vector<std::uint8_t> reliable_;  // The message last handed out.
    Bytes unreliable_;                    // Lies in plaintext_.
    channel::Plaintext plaintext_;
};

Connector::Connector(const ConnectorOptions& options, Entropy entropy, Send send, Time now)
    : core_(std::make_unique<Core>(options, entropy, std::move(send), now)) {}

Connector::~Connector() = default;
Connector::Connector(Connector&& other) noexcept = default;
Connector& Connector::operator=(Connector&& other) noexcept = default;

bool Connector::receive(Bytes datagram, Time now) {
    return core_->receive(datagram, now);
}

std::optional<Connector::Message> Connector::next_message() {
    return core_->next_message();
}

void Connector::send_reliable(Bytes message, Time now) {
    core_->send_reliable(message, now);
}

void Connector::send_unreliable(Bytes message, Time now) {
    core_->send_unreliable(message, now);
}

void Connector::close(Time now) {
    core_->close(now);
}

void Connector::advance(Time now) {
    core_->advance(now);
}

Time Connector::deadline() const {
    return core_->deadline();
}

Connector::State Connector::state() const {
    return core_->state();
}

Connector::Ending Connector::ending() const {
    return core_->ending();
}

std::string Connector::ending_text() const {
    return core_->ending_text();
}

const std::optional<PublicKey>& Connector::server_key() const {
    return core_->server_key();
}

bool Connector::answered() const {
    return core_->answered();
}

Time Connector::last_heard() const {
    return core_->last_heard();
}

Duration Connector::round_trip() const {
    return core_->round_trip();
}

float Connector::loss() const {
    return core_->loss();
}

const ChannelStats& Connector::stats() const {
    return core_->stats();
}

}  // namespace tickline
