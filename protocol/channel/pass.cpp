#include "protocol/channel/pass.hpp"

#include <algorithm>
#include <bit>

namespace tickline::channel {
namespace {

enum class Purpose : std::uint8_t { hello_proof = 1, answer_proof, to_server, to_client };

template <class Datagram>
Bytes before_proof(const Datagram& datagram) {
    return bytes_of(datagram).first(sizeof datagram - sizeof(Proof));
}

CipherKey derive(const PassSecret& secret, Purpose purpose, const PassHello& hello,
                 Bytes answer = {}) {
    return hmac(secret, {bytes_of(purpose), before_proof(hello), answer});
}

Proof shortened(const CipherKey& digest) {
    return read_as<Proof>(digest).value_or(Proof{});
}

// The agreement keeps a pass from all but its target, and keeps players from testing guesses at the
// move secret.
std::optional<CipherKey> pass_key(const SecretKey& ours, const PublicKey& theirs,
                                  const std::string& move_secret) {
    CipherKey shared{};
    if (crypto_scalarmult(shared.data(), ours.data(), theirs.data()) != 0) return std::nullopt;
    const Bytes text{reinterpret_cast<const std::uint8_t*>(move_secret.data()), move_secret.size()};
    const CipherKey key = hmac(shared, {protocol_magic, text});
    sodium_memzero(shared.data(), shared.size());
    return key;
}

void keep(std::map<PublicKey, CipherKey>& keys, const PublicKey& peer, const CipherKey& key) {
    if (keys.size() == max_pass_peers && !keys.contains(peer)) keys.clear();
    keys.try_emplace(peer, key);
}

}  // namespace

Proof proof_of(const PassSecret& secret, const PassHello& hello) {
    return shortened(derive(secret, Purpose::hello_proof, hello));
}

Proof proof_of(const PassSecret& secret, const PassHello& hello, const PassAnswer& answer) {
    return shortened(derive(secret, Purpose::answer_proof, hello, before_proof(answer)));
}

SessionKeys keys_of(const PassSecret& secret, const PassHello& hello, const PassAnswer& answer) {
    return {.cipher = choose_cipher(hello.ciphers, answer.ciphers),
            .to_server = derive(secret, Purpose::to_server, hello, before_proof(answer)),
            .to_client = derive(secret, Purpose::to_client, hello, before_proof(answer))};
}

bool same_proof(const Proof& one, const Proof& other) {
    return crypto_verify_16(one.data(), other.data()) == 0;
}

PassIssuer::PassIssuer(PassSettings settings, Entropy entropy)
    : settings_(std::move(settings)), entropy_(entropy), key_(KeyPair::generate(entropy_)) {}

std::optional<Pass> PassIssuer::issue(const PublicKey& target) {
    const auto known = pass_keys_.find(target);
    const std::optional<CipherKey> key =
        known != pass_keys_.end() ? known->second
                                  : pass_key(key_.secret_key, target, settings_.move_secret);
    if (!key) return std::nullopt;
    keep(pass_keys_, target, *key);

    PassFields fields{
        .issuer = key_.public_key,
        .issued = std::bit_cast<decltype(PassFields::issued)>(settings_.unix_seconds())};
    entropy_.fill(fields.serial);
    return Pass{.server_key = target,
                .bytes = std::bit_cast<decltype(Pass::bytes)>(fields),
                .secret = hmac(*key, {bytes_of(fields)})};
}

bool PassChecker::knows_issuer(const PassHello& hello) const {
    return pass_keys_.contains(hello.pass.issuer);
}

std::optional<PassSecret> PassChecker::secret_of(const PassHello& hello) {
    if (settings_.move_secret.empty()) return std::nullopt;
    const auto issued = std::bit_cast<std::int64_t>(hello.pass.issued);
    const std::int64_t now = settings_.unix_seconds();
    if (issued < now - lifetime.count() || issued > now + lifetime.count()) return std::nullopt;

    const PublicKey& issuer = hello.pass.issuer;
    const auto known = pass_keys_.find(issuer);
    const std::optional<CipherKey> key =
        known != pass_keys_.end() ? known->second
                                  : pass_key(key_.secret_key, issuer, settings_.move_secret);
    if (!key) return std::nullopt;
    const PassSecret secret = hmac(*key, {bytes_of(hello.pass)});
    if (!same_proof(hello.proof, proof_of(secret, hello))) return std::nullopt;
    keep(pass_keys_, issuer, *key);
    return secret;
}

const PassChecker::Spent* PassChecker::find_spent(const PassHello& hello) const {
    const auto found = spent_.find(hello.pass.serial);
    return found != spent_.end() ? &found->second : nullptr;
}

bool PassChecker::can_spend(Time now) {
    for (; !expiries_.empty() && expiries_.front().first <= now; expiries_.pop_front()) {
        spent_.erase(expiries_.front().second);
    }
    return spent_.size() < max_spent;
}

void PassChecker::spend(const PassHello& hello, const Spent& spent, Time now) {
    const Time expired_anyway = now + (2 * lifetime) + std::chrono::seconds{1};
    expiries_.emplace_back(expired_anyway, spent_.emplace(hello.pass.serial, spent).first);
}

}  // namespace tickline::channel
