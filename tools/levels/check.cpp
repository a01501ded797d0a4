#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/text.hpp"
#include "sim/import/load_file.hpp"
#include "tools/levels/command.hpp"

namespace tickline {
namespace {

void warn_of_missing_next_level(const std::filesystem::path& file, LoadedLevel& loaded) {
    const std::string next = loaded.level->next_level();
    std::error_code unreadable;
    if (next.empty() || is_regular_file(file.parent_path() / (next + ".toml"), unreadable)) return;
    loaded.diagnostics.push_back(
        {Diagnostic::Severity::warning, 0, "",
         fmt::format("the next level, {}.toml, is not beside this file, so this level will repeat",
                     escaped(next))});
}

bool check_file(const Games& games, const std::string& file) {
    LoadedLevel loaded = load_level_file(games, file);
    if (loaded.level) warn_of_missing_next_level(file, loaded);
    for (const Diagnostic& diagnostic : loaded.diagnostics) {
        std::cout << describe(diagnostic, file) << '\n';
    }
    if (loaded.level) std::cout << escaped(file) << ": ok\n";
    return loaded.level != nullptr;
}

}  // namespace

Command check_command(const Games& games) {
    const auto files = std::make_shared<std::vector<std::string>>();
    return {.name = "check",
            .help = "Check level files and list every mistake",
            .options = {{.name = "files",
                         .value = files.get(),
                         .help = "The levels to check",
                         .placeholder = "FILE",
                         .required = true}},
            .run = [&games, files] {
                bool all_valid = true;
                for (const std::string& file : *files) all_valid &= check_file(games, file);
                return all_valid ? exit_done : exit_failed;
            }};
}

}  // namespace tickline
