#pragma once

// Join tokens: JWTs signed with HS256, which any backend can make.
//
//     {"room": "lobby", "sub": "7b1e", "name": "Ada", "role": "player", "exp": 1800000000}
//
// `name` and `data` are optional, and so is `role`, which is "player" or "spectator". `nbf` and
// `aud` are honoured.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace tickline {

inline constexpr std::size_t max_token_bytes = 2048;
inline constexpr std::size_t max_subject_bytes = 256;
inline constexpr std::chrono::seconds not_before_leeway{60};  // For a backend whose clock is ahead.
inline constexpr std::string_view default_audience = "tickline";

struct TokenClaims {
    std::string room;
    std::string player;  // `sub`: who it is.
    bool spectator = false;
    std::chrono::sys_seconds expires = {};
    std::string name = {};  // What others see.
    std::string data = {};  // For the game's rules. Anything but a string comes as its JSON.

    bool operator==(const TokenClaims&) const = default;
};

// Throws std::invalid_argument for an empty secret, or names that are not UTF-8 or are too long.
std::string mint_token(const TokenClaims& claims, std::string_view secret);

// The claims, or a sentence for the player that names the one at fault. No token is valid under an
// empty secret.
std::variant<TokenClaims, std::string> verify_token(std::string_view token, std::string_view secret,
                                                    std::chrono::sys_seconds now,
                                                    std::string_view audience = default_audience);

}  // namespace tickline
