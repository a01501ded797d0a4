#pragma once

// Passes (docs/channel.md): a server that sends a client on gives it a secret which the next server
// can work out too, so that those two need no key agreement. The servers exchange nothing for it.

#include <deque>
#include <map>

#include "protocol/channel/layout.hpp"

namespace tickline::channel {

// What both ends derive from a pass's secret. Each `proof` field is left out of its own.
Proof proof_of(const PassSecret& secret, const PassHello& hello);
Proof proof_of(const PassSecret& secret, const PassHello& hello, const PassAnswer& answer);
SessionKeys keys_of(const PassSecret& secret, const PassHello& hello, const PassAnswer& answer);
bool same_proof(const Proof& one, const Proof& other);

inline constexpr std::size_t max_pass_peers = 1024;  // Past it, all are agreed with afresh.

class PassIssuer {
public:
    PassIssuer(PassSettings settings, Entropy entropy);

    std::optional<Pass> issue(const PublicKey& target);  // Nothing for a key of low order.

private:
    PassSettings settings_;
    Entropy entropy_;
    KeyPair key_;                               // Lives in memory alone.
    std::map<PublicKey, CipherKey> pass_keys_;  // By target.
};

class PassChecker {
public:
    static constexpr std::chrono::seconds lifetime{15};  // Either way, for clocks that differ.
    static constexpr std::size_t max_spent = 16'384;     // Past it, passes are refused.

    struct Spent {
        Address by;
        PassAnswer answer;
    };

    PassChecker(PassSettings settings, const KeyPair& key)
        : settings_(std::move(settings)), key_(key) {}

    // Then secret_of() costs no key agreement.
    [[nodiscard]] bool knows_issuer(const PassHello& hello) const;
    // Nothing unless the pass is fresh, was made for this server, and the hello proves its secret.
    std::optional<PassSecret> secret_of(const PassHello& hello);

    [[nodiscard]] const Spent* find_spent(const PassHello& hello) const;
    [[nodiscard]] bool can_spend(Time now);
    void spend(const PassHello& hello, const Spent& spent, Time now);

private:
    using SpentPasses = std::map<Nonce, Spent>;

    PassSettings settings_;
    KeyPair key_;
    std::map<PublicKey, CipherKey> pass_keys_;  // By issuer.
    SpentPasses spent_;
    std::deque<std::pair<Time, SpentPasses::iterator>> expiries_;
};

}  // namespace tickline::channel
