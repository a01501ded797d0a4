#pragma once

// The server's side of the handshake: all that stands between a stranger and a connection.

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/channel/acceptor.hpp"
#include "protocol/channel/layout.hpp"
#include "protocol/channel/outlet.hpp"
#include "protocol/channel/pass.hpp"

namespace tickline::channel {

// A token bucket, kept as the one time up to which its tokens are spent.
class Budget {
public:
    // A rate of 0 is no limit.
    bool take(Time now, std::uint32_t per_second, std::int64_t burst);
    [[nodiscard]] Time next_token() const { return next_token_; }

private:
    Time next_token_ = Time::min();
};

// A budget for each IPv4 address or IPv6 /64, in fixed memory. It is a count-min sketch: a source
// is charged in several buckets and judged by its fullest, so it suffers for others only if it
// shares them all.
class SourceBudgets {
public:
    explicit SourceBudgets(Entropy& entropy);
    bool take(const Ip& ip, Time now, std::uint32_t per_second);

private:
    std::array<std::uint8_t, crypto_shorthash_KEYBYTES> key_{};
    std::vector<Budget> buckets_;
};

class Gate {
public:
    struct Admitted {
        Route route;
        SessionKeys keys;
    };

    Gate(const AcceptorOptions& options, Entropy entropy, Outlet& outlet);

    // For a datagram that is not sealed. A hello with a good cookie joins the queue.
    void receive(const Datagram& datagram);
    // True if a hello waits and the budget has paid for it. admit_next() must follow.
    [[nodiscard]] bool take_turn();
    // Agrees on keys with the hello whose turn it is, and answers it.
    std::optional<Admitted> admit_next(std::optional<ConnectionId> id);
    // A pass needs no cookie and no turn.
    static bool shows_pass(Bytes datagram);
    std::optional<Admitted> admit_by_pass(const Datagram& datagram, std::optional<ConnectionId> id);
    void forget_expired();
    void shut();

    [[nodiscard]] Time deadline() const;

private:
    struct Handshake {
        Route route;
        std::uint8_t ciphers = 0;
        std::optional<Answer> answer{};
    };
    struct Backlog {
        std::size_t size = 0;
        std::uint64_t last_round = 0;
    };
    // Ordered, because strangers choose the keys and could aim them at a hash table.
    using Handshakes = std::map<std::pair<Address, PublicKey>, Handshake>;

    void receive_proven(const Hello& hello, const Route& route);
    std::optional<PassSecret> check_pass(const PassHello& hello, const Ip& ip);
    void reply(Bytes bytes, const Route& route);
    [[nodiscard]] Cookie cookie_for(const Hello& hello, Address from, std::int64_t period) const;
    [[nodiscard]] bool has_place_for(const Ip& source) const;

    KeyPair key_;
    HandshakeLimits limits_;
    std::uint8_t ciphers_;
    Entropy entropy_;
    Outlet& outlet_;
    bool shut_ = false;
    std::array<std::uint8_t, crypto_shorthash_siphashx24_KEYBYTES> cookie_key_{};

    // Sources that ask little have half of the replies to themselves.
    Budget modest_replies_;
    Budget other_replies_;
    SourceBudgets replies_by_source_;
    Budget agreements_;
    SourceBudgets agreements_by_source_;
    Budget new_issuers_;
    SourceBudgets passes_by_source_;
    PassChecker passes_;

    Handshakes handshakes_;
    // By round. A source has one place in each, so a newcomer waits once for each other source.
    std::multimap<std::uint64_t, Handshakes::iterator> waiting_;
    std::map<Ip, Backlog> backlogs_;  // Of the sources that wait.
    std::uint64_t round_ = 0;
    // Each is kept for as long as its cookie could be replayed.
    std::deque<std::pair<Time, Handshakes::iterator>> answered_;
};

}  // namespace tickline::channel
