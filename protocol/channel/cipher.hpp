#pragma once

#include <sodium.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/prefetch.hpp"
#include "tickline/state.hpp"

namespace tickline::channel {

// Each is also its bit in an offer of ciphers.
enum class Cipher : std::uint8_t { chacha = 1, aes = 2 };

using CipherKey = std::array<std::uint8_t, 32>;
inline constexpr std::size_t tag_bytes = 16;

void start_sodium();
std::uint8_t cipher_offer(bool with_aes);
Cipher choose_cipher(std::uint8_t client_offer, std::uint8_t server_offer);

// One key, ready for use: AES's round keys are worked out once.
class Aead {
public:
    Aead(Cipher cipher, const CipherKey& key);
    ~Aead();
    Aead(const Aead&) = delete;
    Aead& operator=(const Aead&) = delete;

    // `out` gets tag_bytes more than `plain`, and may be where `plain` lies.
    void seal(std::uint64_t counter, Bytes associated, Bytes plain, std::uint8_t* out) const;
    // `out` gets tag_bytes less than `sealed`.
    [[nodiscard]] bool open(std::uint64_t counter, Bytes associated, Bytes sealed,
                            std::uint8_t* out) const;
    // The rest of libsodium's state is padding, or tables for long messages.
    void prefetch() const { tickline::prefetch(this, 320); }

private:
    Cipher cipher_;
    CipherKey key_;
    crypto_aead_aes256gcm_state aes_{};
};

}  // namespace tickline::channel
