#include "protocol/channel/keys.hpp"

#include <sodium.h>

#include <algorithm>
#include <cstring>

#include "protocol/channel/cipher.hpp"

namespace tickline {

Entropy Entropy::from_system() {
    channel::start_sodium();
    Entropy entropy;
    randombytes_buf(entropy.state_.data(), entropy.state_.size());
    return entropy;
}

Entropy Entropy::from_seed(std::uint64_t seed) {
    channel::start_sodium();
    Entropy entropy;
    std::memcpy(entropy.state_.data(), &seed, sizeof seed);
    return entropy;
}

// Each call replaces the state, so a later leak of it tells nothing of earlier keys.
void Entropy::fill(std::span<std::uint8_t> out) {
    std::array<std::uint8_t, std::size_t{2} * randombytes_SEEDBYTES> seeds{};
    randombytes_buf_deterministic(seeds.data(), seeds.size(), state_.data());
    std::copy_n(seeds.begin(), state_.size(), state_.begin());
    randombytes_buf_deterministic(out.data(), out.size(), &seeds[state_.size()]);
    sodium_memzero(seeds.data(), seeds.size());
}

Entropy Entropy::fork() {
    Entropy child;
    fill(child.state_);
    return child;
}

KeyPair KeyPair::from_secret(const SecretKey& secret_key) {
    channel::start_sodium();
    KeyPair pair{.secret_key = secret_key};
    crypto_scalarmult_base(pair.public_key.data(), secret_key.data());
    return pair;
}

KeyPair KeyPair::generate(Entropy& entropy) {
    SecretKey secret_key{};
    entropy.fill(secret_key);
    return from_secret(secret_key);
}

Fingerprint fingerprint_of(const PublicKey& key) {
    std::array<std::uint8_t, crypto_hash_sha256_BYTES> hash{};
    crypto_hash_sha256(hash.data(), key.data(), key.size());
    Fingerprint fingerprint;
    std::copy_n(hash.begin(), fingerprint.bytes.size(), fingerprint.bytes.begin());
    return fingerprint;
}

std::string to_string(const Fingerprint& fingerprint) {
    std::array<char, (2 * sizeof(Fingerprint)) + 1> text{};
    return sodium_bin2hex(text.data(), text.size(), fingerprint.bytes.data(),
                          fingerprint.bytes.size());
}

std::optional<Fingerprint> parse_fingerprint(std::string_view text) {
    if (text.empty()) return std::nullopt;
    Fingerprint fingerprint;
    std::size_t size = 0;
    const int status = sodium_hex2bin(fingerprint.bytes.data(), fingerprint.bytes.size(),
                                      text.data(), text.size(), ":- \t\r\n", &size, nullptr);
    if (status != 0 || size != fingerprint.bytes.size()) return std::nullopt;
    return fingerprint;
}

}  // namespace tickline
