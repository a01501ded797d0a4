#pragma once

// Join tokens: JWTs signed with HS256, which any backend can make.
//
//     {"room": "lobby", "sub": "Ada", "role": "player", "exp": 1800000000}
//
// `role` is "player" or "spectator", and "player" when absent. `nbf` is honoured.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace tickline {

inline constexpr std::size_t max_token_bytes = 2048;

struct TokenClaims {
    std::string room;
    std::string player;
    bool spectator = false;
    std::chrono::sys_seconds expires = {};

    bool operator==(const TokenClaims&) const = default;
};

enum class TokenError : std::uint8_t {
    malformed,
    bad_signature,
    bad_claims,
    expired,
    not_yet_valid
};

// A sentence that is fit to show to the player.
std::string_view describe(TokenError error);

// Throws std::invalid_argument for an empty secret, or names that are not UTF-8 or are too long.
std::string mint_token(const TokenClaims& claims, std::string_view secret);

// No token is valid under an empty secret.
std::variant<TokenClaims, TokenError> verify_token(std::string_view token, std::string_view secret,
                                                   std::chrono::sys_seconds now);

}  // namespace tickline
