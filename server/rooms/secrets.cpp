#include "server/rooms/secrets.hpp"

#include <sodium.h>

#include <algorithm>

namespace tickline {
namespace {

Digest blake2b(const void* data, std::size_t size, Bytes key) {
    Digest digest{};
    crypto_generichash(digest.data(), digest.size(), static_cast<const std::uint8_t*>(data), size,
                       key.data(), key.size());
    return digest;
}

}  // namespace

Digest hash_ticket(Bytes ticket) {
    return blake2b(ticket.data(), ticket.size(), {});
}

Ticket ticket_for_retries(Bytes retry_key, std::uint64_t room_id) {
    Ticket ticket{};
    std::copy_n(blake2b(&room_id, sizeof room_id, retry_key).begin(), ticket.size(),
                ticket.begin());
    return ticket;
}

PasswordVerifier make_verifier(std::string_view password, Entropy& entropy) {
    PasswordVerifier verifier;
    entropy.fill(verifier.salt);
    verifier.hash = blake2b(password.data(), password.size(), verifier.salt);
    return verifier;
}

bool password_matches(const PasswordVerifier& verifier, std::string_view password) {
    const Digest hash = blake2b(password.data(), password.size(), verifier.salt);
    return sodium_memcmp(hash.data(), verifier.hash.data(), hash.size()) == 0;
}

}  // namespace tickline
