#include "protocol/channel/cipher.hpp"

#include <cstring>

#include "tickline/expect.hpp"

namespace tickline::channel {
namespace {

constexpr auto chacha_bit = static_cast<std::uint8_t>(Cipher::chacha);
constexpr auto aes_bit = static_cast<std::uint8_t>(Cipher::aes);

std::array<std::uint8_t, 12> nonce_for(Cipher cipher, std::uint64_t counter) {
    const std::uint64_t ordered = cipher == Cipher::aes ? __builtin_bswap64(counter) : counter;
    std::array<std::uint8_t, 12> nonce{};
    std::memcpy(&nonce[4], &ordered, sizeof ordered);
    return nonce;
}

}  // namespace

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    expect(started, "libsodium starts");
}

std::uint8_t cipher_offer(bool with_aes) {
    start_sodium();
    const bool aes = with_aes && crypto_aead_aes256gcm_is_available() == 1;
    return aes ? chacha_bit | aes_bit : chacha_bit;
}

Cipher choose_cipher(std::uint8_t client_offer, std::uint8_t server_offer) {
    return (client_offer & server_offer & aes_bit) != 0 ? Cipher::aes : Cipher::chacha;
}

Aead::Aead(Cipher cipher, const CipherKey& key) : cipher_(cipher), key_(key) {
    if (cipher == Cipher::aes) crypto_aead_aes256gcm_beforenm(&aes_, key.data());
}

Aead::~Aead() {
    sodium_memzero(key_.data(), key_.size());
    sodium_memzero(&aes_, sizeof aes_);
}

void Aead::seal(std::uint64_t counter, Bytes associated, Bytes plain, std::uint8_t* out) const {
    const auto nonce = nonce_for(cipher_, counter);
    if (cipher_ == Cipher::aes) {
        crypto_aead_aes256gcm_encrypt_afternm(out, nullptr, plain.data(), plain.size(),
                                              associated.data(), associated.size(), nullptr,
                                              nonce.data(), &aes_);
    } else {
        crypto_aead_chacha20poly1305_ietf_encrypt(out, nullptr, plain.data(), plain.size(),
                                                  associated.data(), associated.size(), nullptr,
                                                  nonce.data(), key_.data());
    }
}

bool Aead::open(std::uint64_t counter, Bytes associated, Bytes sealed, std::uint8_t* out) const {
    const auto nonce = nonce_for(cipher_, counter);
    if (cipher_ == Cipher::aes) {
        return crypto_aead_aes256gcm_decrypt_afternm(out, nullptr, nullptr, sealed.data(),
                                                     sealed.size(), associated.data(),
                                                     associated.size(), nonce.data(), &aes_) == 0;
    }
    return crypto_aead_chacha20poly1305_ietf_decrypt(
               out, nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
               associated.size(), nonce.data(), key_.data()) == 0;
}

}  // namespace tickline::channel
