#include "protocol/channel/noise.hpp"

#include <algorithm>
#include <string_view>

namespace tickline::channel {
namespace {

using Digest = std::array<std::uint8_t, crypto_hash_sha256_BYTES>;

constexpr std::size_t sealed_key_at = sizeof(PublicKey);
constexpr std::size_t sealed_key_bytes = sizeof(PublicKey) + tag_bytes;
constexpr std::size_t sealed_payload_at = sealed_key_at + sealed_key_bytes;

// The framework's SymmetricState. NX seals once under each key, so every nonce is 0.
class SymmetricState {
public:
    explicit SymmetricState(const NoiseOpening& opening) : cipher_(opening.cipher) {
        const std::string_view name = cipher_ == Cipher::aes ? "Noise_NX_25519_AESGCM_SHA256"
                                                             : "Noise_NX_25519_ChaChaPoly_SHA256";
        std::copy(name.begin(), name.end(), hash_.begin());
        chain_ = hash_;
        mix_hash(opening.prologue);
        mix_hash(opening.client_ephemeral);
        mix_hash(opening.payload);
    }
    ~SymmetricState() {
        sodium_memzero(chain_.data(), chain_.size());
        sodium_memzero(key_.data(), key_.size());
    }
    SymmetricState(const SymmetricState&) = delete;
    SymmetricState& operator=(const SymmetricState&) = delete;

    void mix_hash(Bytes bytes) {
        crypto_hash_sha256_state state;
        crypto_hash_sha256_init(&state);
        crypto_hash_sha256_update(&state, hash_.data(), hash_.size());
        crypto_hash_sha256_update(&state, bytes.data(), bytes.size());
        crypto_hash_sha256_final(&state, hash_.data());
    }

    [[nodiscard]] bool mix_agreement(const SecretKey& ours, const PublicKey& theirs) {
        std::array<std::uint8_t, crypto_scalarmult_BYTES> shared{};
        if (crypto_scalarmult(shared.data(), ours.data(), theirs.data()) != 0) return false;
        mix_key(shared);
        sodium_memzero(shared.data(), shared.size());
        return true;
    }

    void seal(Bytes plain, std::uint8_t* out) {
        Aead{cipher_, key_}.seal(0, hash_, plain, out);
        mix_hash({out, plain.size() + tag_bytes});
    }

    [[nodiscard]] bool open(Bytes sealed, std::uint8_t* out) {
        if (!Aead{cipher_, key_}.open(0, hash_, sealed, out)) return false;
        mix_hash(sealed);
        return true;
    }

    SessionKeys split() {
        mix_key({});
        return {.cipher = cipher_, .to_server = chain_, .to_client = key_};
    }

    [[nodiscard]] const Digest& hash() const { return hash_; }

private:
    void mix_key(Bytes material) {
        const Digest extracted = hmac(chain_, {material});
        chain_ = hmac(extracted, {std::array<std::uint8_t, 1>{1}});
        key_ = hmac(extracted, {chain_, std::array<std::uint8_t, 1>{2}});
    }

    Cipher cipher_;
    Digest hash_{};
    Digest chain_{};
    CipherKey key_{};
};

}  // namespace

CipherKey hmac(const CipherKey& key, std::initializer_list<Bytes> parts) {
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key.data(), key.size());
    for (const Bytes part : parts) {
        if (!part.empty()) crypto_auth_hmacsha256_update(&state, part.data(), part.size());
    }
    CipherKey digest{};
    crypto_auth_hmacsha256_final(&state, digest.data());
    return digest;
}

std::optional<NoiseResponse> noise_respond(const NoiseOpening& opening, const KeyPair& server,
                                           const KeyPair& ephemeral, Bytes payload) {
    SymmetricState state{opening};
    NoiseResponse response;
    response.message.resize(noise_response_bytes + payload.size());

    std::ranges::copy(ephemeral.public_key, response.message.begin());
    state.mix_hash(ephemeral.public_key);
    if (!state.mix_agreement(ephemeral.secret_key, opening.client_ephemeral)) return std::nullopt;
    state.seal(server.public_key, &response.message[sealed_key_at]);
    if (!state.mix_agreement(server.secret_key, opening.client_ephemeral)) return std::nullopt;
    state.seal(payload, &response.message[sealed_payload_at]);
    response.keys = state.split();
    return response;
}

std::optional<NoiseOutcome> noise_finish(const NoiseOpening& opening, const SecretKey& ephemeral,
                                         Bytes message) {
    if (message.size() < noise_response_bytes) return std::nullopt;
    SymmetricState state{opening};
    NoiseOutcome outcome;
    outcome.payload.resize(message.size() - noise_response_bytes);

    PublicKey server_ephemeral{};
    std::copy_n(message.begin(), server_ephemeral.size(), server_ephemeral.begin());
    state.mix_hash(server_ephemeral);
    const bool authentic =
        state.mix_agreement(ephemeral, server_ephemeral) &&
        state.open(message.subspan(sealed_key_at, sealed_key_bytes), outcome.server_key.data()) &&
        state.mix_agreement(ephemeral, outcome.server_key) &&
        state.open(message.subspan(sealed_payload_at), outcome.payload.data());
    if (!authentic) return std::nullopt;
    outcome.keys = state.split();
    outcome.handshake_hash = state.hash();
    return outcome;
}

}  // namespace tickline::channel
