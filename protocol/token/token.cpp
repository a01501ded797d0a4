#include "protocol/token/token.hpp"

#include <sodium.h>

#include <algorithm>
#include <jwt/jwt.hpp>
#include <stdexcept>

namespace tickline {
namespace {

using nlohmann::json;

std::string base64url(std::string_view bytes) {
    std::string text = jwt::base64_encode(bytes.data(), bytes.size());
    text.resize(jwt::base64_uri_encode(text.data(), text.size()));
    return text;
}

json decode_part(std::string_view part) {
    return json::parse(jwt::base64_uri_decode(part.data(), part.size()));
}

std::string signature_of(std::string_view content, std::string_view secret) {
    const auto [mac, error] = jwt::HMACSign<jwt::algo::HS256>::sign(
        {secret.data(), secret.size()}, {content.data(), content.size()});
    if (error) throw std::system_error(error, "cannot sign a token");
    return base64url(mac);
}

bool is_token_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '_' || c == '.';
}

// Throws json::exception for a claim that is missing or of another type.
std::variant<TokenClaims, TokenError> read_claims(const json& payload,
                                                  std::chrono::sys_seconds now) {
    const std::string role = payload.value("role", "player");
    if (role != "player" && role != "spectator") return TokenError::bad_claims;

    constexpr double year_9999 = 253'402'300'799;
    const double expires = std::clamp(payload.at("exp").get<double>(), 0.0, year_9999);
    TokenClaims claims{.room = payload.at("room").get<std::string>(),
                       .player = payload.at("sub").get<std::string>(),
                       .spectator = role == "spectator",
                       .expires = std::chrono::sys_seconds{
                           std::chrono::seconds{static_cast<std::int64_t>(expires)}}};
    if (now >= claims.expires) return TokenError::expired;
    if (payload.value("nbf", 0.0) > static_cast<double>(now.time_since_epoch().count())) {
        return TokenError::not_yet_valid;
    }
    return claims;
}

}  // namespace

std::string_view describe(TokenError error) {
    switch (error) {
        case TokenError::malformed:
            return "the token is not a JWT signed with HS256";
        case TokenError::bad_signature:
            return "the token was not signed with this server's secret";
        case TokenError::bad_claims:
            return "the token needs the claims room, sub and exp, and a role of player or "
                   "spectator";
        case TokenError::expired:
            return "the token has expired";
        case TokenError::not_yet_valid:
            return "the token is not valid yet";
    }
    return "the token is not valid";
}

std::string mint_token(const TokenClaims& claims, std::string_view secret) {
    if (secret.empty()) throw std::invalid_argument("the token secret is empty");
    const json payload = {{"room", claims.room},
                          {"sub", claims.player},
                          {"role", claims.spectator ? "spectator" : "player"},
                          {"exp", claims.expires.time_since_epoch().count()}};
    std::string token = base64url(R"({"alg":"HS256","typ":"JWT"})") + '.';
    try {
        token += base64url(payload.dump());
    } catch (const json::exception&) {
        throw std::invalid_argument("the names in a token must be UTF-8");
    }
    token += '.' + signature_of(token, secret);
    if (token.size() > max_token_bytes)
        throw std::invalid_argument("the token's names are too long");
    return token;
}

// jwt::decode is not used: it reads the clock, parses a stranger's JSON before it checks the
// signature, and compares signatures in variable time.
std::variant<TokenClaims, TokenError> verify_token(std::string_view token, std::string_view secret,
                                                   std::chrono::sys_seconds now) {
    if (token.size() > max_token_bytes || std::ranges::count(token, '.') != 2 ||
        !std::ranges::all_of(token, is_token_character)) {
        return TokenError::malformed;
    }
    if (secret.empty()) return TokenError::bad_signature;
    const std::string_view content = token.substr(0, token.rfind('.'));
    const std::string_view signature = token.substr(content.size() + 1);
    const std::string expected = signature_of(content, secret);
    if (signature.size() != expected.size()) return TokenError::malformed;
    if (sodium_memcmp(signature.data(), expected.data(), expected.size()) != 0) {
        return TokenError::bad_signature;
    }

    const std::size_t dot = content.find('.');
    try {
        if (decode_part(content.substr(0, dot)).at("alg") != "HS256") return TokenError::malformed;
        return read_claims(decode_part(content.substr(dot + 1)), now);
    } catch (const json::exception&) {
        return TokenError::bad_claims;
    }
}

}  // namespace tickline
