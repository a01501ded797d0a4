#include <fmt/format.h>

#include "base/paths/resources.hpp"
#include "protocol/token/token.hpp"
#include "tools/admin/command.hpp"

namespace tickline {
namespace {

struct TokenFlags {
    TokenClaims claims;
    std::string secret;
    std::int64_t valid_seconds = 300;
};

int print_token(TokenFlags flags) {
    if (flags.claims.player.empty()) flags.claims.player = flags.claims.name;
    if (flags.claims.player.empty()) throw UsageError("give --name, --subject or both");
    if (flags.secret.empty()) flags.secret = from_environment("TICKLINE_TOKEN_SECRET");
    if (flags.secret.empty())
        throw UsageError("give the server's secret with --token-secret or TICKLINE_TOKEN_SECRET");
    constexpr std::size_t min_secret_bytes = 16;
    if (flags.secret.size() < min_secret_bytes) {
        throw UsageError(
            fmt::format("--token-secret: needs at least {} characters", min_secret_bytes));
    }
    flags.claims.expires =
        std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
        std::chrono::seconds{flags.valid_seconds};
    fmt::print("{}\n", mint_token(flags.claims, flags.secret));
    return exit_done;
}

}  // namespace

Command token_command() {
    const auto flags = std::make_shared<TokenFlags>();
    flags->claims.room = "main";
    return {.name = "token",
            .help = "Make a join token",
            .options = {{"--room", &flags->claims.room, "The room that it opens", "NAME"},
                        {"--name", &flags->claims.name, "The name that others see", "NAME"},
                        {"--subject", &flags->claims.player,
                         "Who the player is (default: the name)", "ID"},
                        {"--data", &flags->claims.data, "Text that the game can trust", "TEXT"},
                        {"--spectate", &flags->claims.spectator, "For watching only"},
                        {"--valid", &flags->valid_seconds, "How long it can be used to join",
                         "SECONDS", Option::Range{1, 31'536'000}},
                        {"--token-secret", &flags->secret,
                         "The server's secret (default: TICKLINE_TOKEN_SECRET)", "SECRET"}},
            .run = [flags] { return print_token(*flags); }};
}

}  // namespace tickline
