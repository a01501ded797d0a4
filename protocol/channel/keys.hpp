#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tickline {

using PublicKey = std::array<std::uint8_t, 32>;
using SecretKey = std::array<std::uint8_t, 32>;

// A cryptographic random generator. Cores are handed one, so a simulation replays from its seed.
// A copy repeats the original's output: fork() makes an independent one.
class Entropy {
public:
    static Entropy from_system();
    static Entropy from_seed(std::uint64_t seed);  // Guessable: for tests and simulations only.

    void fill(std::span<std::uint8_t> out);
    [[nodiscard]] Entropy fork();

private:
    Entropy() = default;

    std::array<std::uint8_t, 32> state_{};
};

// X25519.
struct KeyPair {
    SecretKey secret_key{};
    PublicKey public_key{};

    static KeyPair from_secret(const SecretKey& secret_key);
    static KeyPair generate(Entropy& entropy);
};

using PassSecret = std::array<std::uint8_t, 32>;

// Stands in for one key agreement with the server that a redirect names.
struct Pass {
    PublicKey server_key{};
    std::array<std::uint8_t, 56> bytes{};  // Shown in the clear.
    PassSecret secret{};
};

// The first half of the SHA-256 of a public key.
struct Fingerprint {
    std::array<std::uint8_t, 16> bytes{};

    bool operator==(const Fingerprint&) const = default;
};

Fingerprint fingerprint_of(const PublicKey& key);
std::string to_string(const Fingerprint& fingerprint);  // 32 hexadecimal digits.
// Either case; colons, dashes and white space are ignored.
std::optional<Fingerprint> parse_fingerprint(std::string_view text);

}  // namespace tickline
