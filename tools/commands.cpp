#include "tickline/commands.hpp"

#include <filesystem>

#include "base/cli/command.hpp"
#include "server/serve/command.hpp"
#include "tools/admin/command.hpp"
#include "tools/levels/command.hpp"
#include "tools/load/command.hpp"
#include "tools/new/command.hpp"
#include "tools/replay/command.hpp"

namespace tickline {

int run_commands(const Games& games, int argc, const char* const* argv) {
    const Command root{.name = argc > 0 ? std::filesystem::path{argv[0]}.filename() : "tickline",
                       .help = "A deterministic, authoritative 60 Hz game server",
                       .subcommands = {
                           serve_command(games),
                           load_command(games),
                           merge_command(),
                           new_command(games),
                           sim_command(games),
                           check_command(games),
                           replay_command(games),
                           admin_command(),
                           token_command(),
                       }};
    return run_command(root, argc, argv);
}

}  // namespace tickline
