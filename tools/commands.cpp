#include "tickline/commands.hpp"

#include <filesystem>

#include "tools/cli/command.hpp"
#include "tools/serve/command.hpp"
#ifdef HAS_levels
#include "tools/levels/command.hpp"
#endif
#ifdef HAS_load
#include "tools/load/command.hpp"
#endif
#ifdef HAS_replay
#include "tools/replay/command.hpp"
#endif
#ifdef HAS_admin
#include "tools/admin/command.hpp"
#endif

namespace tickline {

int run_commands(const Games& games, int argc, const char* const* argv) {
    const Command root{.name = argc > 0 ? std::filesystem::path{argv[0]}.filename() : "tickline",
                       .help = "A deterministic, authoritative 60 Hz game server",
                       .subcommands = {
                           serve_command(games),
#ifdef HAS_load
                           load_command(games),
                           merge_command(),
#endif
#ifdef HAS_levels
                           sim_command(games),
                           check_command(games),
#endif
#ifdef HAS_replay
                           replay_command(games),
#endif
#ifdef HAS_admin
                           admin_command(),
                           token_command(),
#endif
                       }};
    return run_command(root, argc, argv);
}

}  // namespace tickline
