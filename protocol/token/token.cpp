#include "protocol/token/token.hpp"

#include <sodium.h>

#include <algorithm>
#include <cmath>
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

struct BadClaim : std::runtime_error {
    BadClaim(const std::string& claim, const std::string& fault)
        : runtime_error("The token's claim \"" + claim + "\" " + fault + ".") {}
};

// Null counts as absent: that is how many libraries write a claim that was left unset.
const json* find_claim(const json& payload, const std::string& claim, bool required) {
    const auto found = payload.find(claim);
    if (found != payload.end() && !found->is_null()) return &*found;
    if (required) throw BadClaim{claim, "is missing"};
    return nullptr;
}

std::string text_claim(const json& payload, const std::string& claim, bool required) {
    const json* value = find_claim(payload, claim, required);
    if (value == nullptr) return {};
    if (!value->is_string()) throw BadClaim{claim, "has to be a string"};
    if (required && value->get_ref<const std::string&>().empty()) throw BadClaim{claim, "is empty"};
    return value->get<std::string>();
}

std::chrono::sys_seconds time_claim(const json& payload, const std::string& claim, bool required) {
    constexpr double year_9999 = 253'402'300'799;
    const json* value = find_claim(payload, claim, required);
    if (value == nullptr) return {};
    if (!value->is_number()) throw BadClaim{claim, "has to be a number of seconds"};
    const double seconds = std::ceil(std::max(value->get<double>(), 0.0));
    if (seconds > year_9999) throw BadClaim{claim, "has to be in seconds, not milliseconds"};
    return std::chrono::sys_seconds{std::chrono::seconds{static_cast<std::int64_t>(seconds)}};
}

// RFC 7519, 4.1.3: a token that names its audiences is for them alone.
void check_audience(const json& payload, std::string_view audience) {
    const json* named = find_claim(payload, "aud", false);
    if (named == nullptr) return;
    const json ours = std::string{audience};
    if (named->is_array() ? std::count(named->begin(), named->end(), ours) == 0 : *named != ours) {
        throw BadClaim{"aud", "does not name this server, which is " + ours.dump()};
    }
}

TokenClaims read_claims(const json& payload, std::chrono::sys_seconds now,
                        std::string_view audience) {
    check_audience(payload, audience);
    const std::string role = text_claim(payload, "role", false);
    if (!role.empty() && role != "player" && role != "spectator") {
        throw BadClaim{"role", "has to be player or spectator"};
    }
    TokenClaims claims{.room = text_claim(payload, "room", true),
                       .player = text_claim(payload, "sub", true),
                       .spectator = role == "spectator",
                       .expires = time_claim(payload, "exp", true),
                       .name = text_claim(payload, "name", false)};
    if (const json* data = find_claim(payload, "data", false)) {
        claims.data = data->is_string() ? data->get<std::string>() : data->dump();
    }
    if (claims.player.size() > max_subject_bytes) {
        throw BadClaim{"sub", "is longer than " + std::to_string(max_subject_bytes) + " bytes"};
    }
    if (now >= claims.expires) throw BadClaim{"exp", "says that it has expired"};
    if (time_claim(payload, "nbf", false) > now + not_before_leeway) {
        throw BadClaim{"nbf", "says that it is not valid yet"};
    }
    return claims;
}

}  // namespace

std::string mint_token(const TokenClaims& claims, std::string_view secret) {
    if (secret.empty()) throw std::invalid_argument("the token secret is empty");
    json payload = {{"room", claims.room},
                    {"sub", claims.player},
                    {"role", claims.spectator ? "spectator" : "player"},
                    {"exp", claims.expires.time_since_epoch().count()}};
    if (!claims.name.empty()) payload["name"] = claims.name;
    if (!claims.data.empty()) payload["data"] = claims.data;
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
std::variant<TokenClaims, std::string> verify_token(std::string_view token, std::string_view secret,
                                                    std::chrono::sys_seconds now,
                                                    std::string_view audience) {
    const char* const malformed = "The token is not a JWT signed with HS256.";
    const char* const forged = "The token was not signed with this server's secret.";
    if (token.size() > max_token_bytes || std::ranges::count(token, '.') != 2 ||
        !std::ranges::all_of(token, is_token_character)) {
        return malformed;
    }
    if (secret.empty()) return forged;
    const std::string_view content = token.substr(0, token.rfind('.'));
    const std::string_view signature = token.substr(content.size() + 1);
    const std::string expected = signature_of(content, secret);
    if (signature.size() != expected.size()) return malformed;
    if (sodium_memcmp(signature.data(), expected.data(), expected.size()) != 0) {
        return forged;
    }

    const std::size_t dot = content.find('.');
    try {
        // RFC 7515, 4.1.11: `crit` lists extensions that have to be understood, and none is.
        const json header = decode_part(content.substr(0, dot));
        const json payload = decode_part(content.substr(dot + 1));
        if (header.at("alg") != "HS256" || header.contains("crit") || !payload.is_object())
            return malformed;
        return read_claims(payload, now, audience);
    } catch (const json::exception&) {
        return malformed;
    } catch (const BadClaim& fault) {
        return fault.what();
    }
}

}  // namespace tickline
