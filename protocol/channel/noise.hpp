#pragma once

// Noise NX (Noise Protocol Framework, revision 34) with X25519 and SHA-256:
//
//     -> e
//     <- e, ee, s, es

#include <initializer_list>
#include <optional>
#include <vector>

#include "protocol/channel/cipher.hpp"
#include "protocol/channel/keys.hpp"

namespace tickline::channel {

// The second message, less its payload: a key in the clear, a sealed key and the payload's tag.
inline constexpr std::size_t noise_response_bytes = 2 * (sizeof(PublicKey) + tag_bytes);

CipherKey hmac(const CipherKey& key, std::initializer_list<Bytes> parts);  // With SHA-256.

// What both ends know after the first message.
struct NoiseOpening {
    Cipher cipher;
    Bytes prologue;
    PublicKey client_ephemeral;
    Bytes payload{};
};

struct SessionKeys {
    Cipher cipher = Cipher::chacha;
    CipherKey to_server{};
    CipherKey to_client{};
};

struct NoiseResponse {
    SessionKeys keys;
    std::vector<std::uint8_t> message;
};

struct NoiseOutcome {
    SessionKeys keys;
    PublicKey server_key{};
    std::vector<std::uint8_t> payload;
    std::array<std::uint8_t, 32> handshake_hash{};
};

// The server's part. Nothing if the client's key is of low order.
std::optional<NoiseResponse> noise_respond(const NoiseOpening& opening, const KeyPair& server,
                                           const KeyPair& ephemeral, Bytes payload);
// The client's part. Nothing unless the message is authentic.
std::optional<NoiseOutcome> noise_finish(const NoiseOpening& opening, const SecretKey& ephemeral,
                                         Bytes message);

}  // namespace tickline::channel
