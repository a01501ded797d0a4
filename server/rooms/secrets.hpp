#pragma once

// Tickets and passwords, of which a server stores only hashes.

#include <string_view>

#include "protocol/channel/keys.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

using Ticket = std::array<std::uint8_t, 16>;

Digest hash_ticket(Bytes ticket);
// The same for each try of one join, so that a try finds the seat that an earlier one has made.
Ticket ticket_for_retries(Bytes retry_key, std::uint64_t room_id);

// Salted but fast, since joins are checked between ticks.
PasswordVerifier make_verifier(std::string_view password, Entropy& entropy);
bool password_matches(const PasswordVerifier& verifier, std::string_view password);

template <class Value>
Value draw(Entropy& entropy) {
    std::array<std::uint8_t, sizeof(Value)> bytes{};
    entropy.fill(bytes);
    return std::bit_cast<Value>(bytes);
}

}  // namespace tickline
