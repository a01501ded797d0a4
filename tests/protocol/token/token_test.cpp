#include "protocol/token/token.hpp"

#include "tests/support/catch.hpp"

namespace tickline {
namespace {

using Verdict = std::variant<TokenClaims, std::string>;

constexpr std::string_view secret = "a-secret-for-the-tests";

constexpr std::chrono::sys_seconds at(int seconds) {
    return std::chrono::sys_seconds{std::chrono::seconds{seconds}};
}

std::string refusal_of(const std::string& token, int now = 1000, std::string_view key = secret) {
    const Verdict verdict = verify_token(token, key, at(now));
    return std::holds_alternative<std::string>(verdict) ? std::get<std::string>(verdict) : "";
}

// The literal tokens were made with PyJWT.
TEST_CASE("another library's token is good until it expires") {
    const std::string token =
        "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb29tIjoiciIsInN1YiI6IkFkYSIsImV4cCI"
        "6MjAwMH0.N_qARZmyj8o_OlgbzNdiO9oChEOpJ85sjHhc4SHPgI4";
    CHECK(verify_token(token, secret, at(1999)) ==
          Verdict{TokenClaims{"r", "Ada", false, at(2000)}});
    CHECK(refusal_of(token, 2000) == "The token's claim \"exp\" says that it has expired.");
    CHECK_THAT(refusal_of(token, 0, "another secret"), ContainsSubstring("not signed with"));
}

TEST_CASE("other algorithms and wrong claims are refused") {
    const auto check = [](const std::string& cause, const std::string& token) {
        CAPTURE(token);
        CHECK_THAT(refusal_of(token), ContainsSubstring(cause));
    };
    // alg: none
    check("HS256",
          "eyJhbGciOiJub25lIiwidHlwIjoiSldUIn0.eyJyb29tIjoiciIsInN1YiI6IkFkYSIsImV4cCI6"
          "MjAwMH0.");
    // alg: HS512
    check("HS256",
          "eyJhbGciOiJIUzUxMiIsInR5cCI6IkpXVCJ9.eyJyb29tIjoiciIsInN1YiI6IkFkYSIsImV4cCI"
          "6MjAwMH0.Jut1FkZI5bANVg-O5RD5UKs_j6zX7B6FHcEMTOWxVjwOQMntbA9aP91WALf1vezQ4IM"
          "ZSbDppjsUqLkRHYYfLQ");
    // No exp.
    check("\"exp\" is missing",
          "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb29tIjoiciIsInN1YiI6IkFkYSJ9.QeTDbf"
          "H_hExfCnOUY6mBsKNphLl88wsZSc9Bbh1kH3c");
    // role: admin
    check("\"role\"",
          "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb29tIjoiciIsInN1YiI6IkFkYSIsImV4cCI"
          "6MjAwMCwicm9sZSI6ImFkbWluIn0.1GCF81DDJMfAoOfn-8PgRGrcahmrc5szv3p3LrqkX-Y");
    // nbf: 1500
    check("\"nbf\"",
          "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJyb29tIjoiciIsInN1YiI6IkFkYSIsImV4cCI"
          "6MjAwMCwibmJmIjoxNTAwfQ.EorZsz04IHh_CBJ1mmu3uZUPPah6woj4joA51IJMoY4");
    check("HS256", std::string(max_token_bytes, 'a') + "..");
}

TEST_CASE("a token does not survive a change to any one character") {
    const TokenClaims claims{"lobby", "Zoë", true, at(2000), "Zoë Z."};
    const std::string token = mint_token(claims, secret);
    REQUIRE(verify_token(token, secret, at(0)) == Verdict{claims});
    for (std::size_t i = 0; i < token.size(); ++i) {
        std::string changed = token;
        changed[i] = token[i] == 'A' ? 'B' : 'A';
        CHECK(std::holds_alternative<std::string>(verify_token(changed, secret, at(0))));
    }
}

}  // namespace
}  // namespace tickline
