#include "tools/new/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "base/paths/resources.hpp"
#include "base/plain_text.hpp"
#include "base/text.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

struct TemplateFile {
    std::string_view path;
    std::string_view content;
};

constexpr std::array template_files{
#include "template_files.inc"
};
constexpr std::string_view template_name = "mygame";
constexpr std::size_t max_game_name_bytes = 32;

struct NewOptions {
    std::string name;
    std::string git;
    std::string ref;
};

// It becomes a folder, a program, CMake targets and the start of sprites' names.
void check_game_name(const Games& games, std::string_view name) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
    const std::string allowed = fmt::format("{}0123456789-_", letters);
    if (name.empty() || name.size() > max_game_name_bytes || letters.find(name[0]) == name.npos ||
        name.find_first_not_of(allowed) != name.npos) {
        throw UsageError(fmt::format(
            "\"{}\" cannot be a game's name: use up to {} of a-z, 0-9, - and _, with a letter "
            "first, as in \"space-race\". The game's folder is made in the current one",
            excerpt(name), max_game_name_bytes));
    }
    // CMake's own targets, and libraries that the programs link to by a bare name.
    constexpr std::array taken{"all"sv,           "clean"sv,   "help"sv,
                               "install"sv,       "package"sv, "package_source"sv,
                               "preinstall"sv,    "test"sv,    "edit_cache"sv,
                               "rebuild_cache"sv, "dl"sv,      "m"sv,
                               "pthread"sv,       "rt"sv};
    if (std::ranges::count(taken, name) > 0 || name.starts_with("tickline") ||
        name.starts_with("sfml-")) {
        throw UsageError(fmt::format("the build uses the name \"{}\" itself; pick another", name));
    }
    if (games.newest(name) != nullptr) {
        throw UsageError(fmt::format(
            "there is a game called \"{}\" already, and clients would take yours for it", name));
    }
}

// Empty unless this program was installed together with the libraries.
fs::path own_package() {
    const fs::path prefix = resource_dir().parent_path().parent_path();
    return fs::exists(prefix / "include/tickline/game.hpp") ? prefix : fs::path{};
}

// As a quoted argument of CMake's.
std::string cmake_text(std::string text) {
    if (!is_plain_text(text) || text.find(';') != std::string::npos) {
        throw UsageError(fmt::format("CMake cannot work with \"{}\"", excerpt(text)));
    }
    for (const char* sign : {"\\", "\"", "$"})
        boost::replace_all(text, sign, std::string{"\\"} + sign);
    return text;
}

std::string engine_lines(const NewOptions& options) {
    if (options.git.empty()) {
        if (!options.ref.empty()) throw UsageError("--ref goes with --git");
        const fs::path prefix = own_package();
        if (prefix.empty()) {
            throw std::runtime_error(
                "this program is not installed with Tickline's libraries. Either give --git URL, "
                "or in Tickline's sources run `./dev build && cmake --install build --prefix "
                "~/.local` and use ~/.local/bin/tickline");
        }
        return fmt::format(
            "find_package(tickline 0.1 REQUIRED COMPONENTS game OPTIONAL_COMPONENTS window\n"
            "             HINTS \"{}\")\n",
            cmake_text(prefix));
    }
    // The clone is made from the build folder, where a relative path would mean something else.
    std::error_code no_folder;
    const bool is_folder = fs::is_directory(options.git, no_folder);
    return fmt::format(
        "include(FetchContent)\n"
        "set(TICKLINE_WEB ON)\n"
        "set(TICKLINE_CLIENT ON)\n"
        "# For a newer Tickline, change the tag or delete build/.\n"
        "FetchContent_Declare(tickline GIT_REPOSITORY \"{}\"\n"
        "                     GIT_TAG \"{}\" UPDATE_DISCONNECTED ON)\n"
        "FetchContent_MakeAvailable(tickline)\n",
        cmake_text(is_folder ? fs::canonical(options.git).string() : options.git),
        cmake_text(options.ref.empty() ? "origin/HEAD" : options.ref));
}

void write_game_file(const fs::path& file, std::string_view content) {
    fs::create_directories(file.parent_path());
    std::ofstream out{file, std::ios::binary};
    if (!(out << content).flush()) {
        throw std::runtime_error(fmt::format("{} cannot be written", file.string()));
    }
    if (content.starts_with("#!")) {
        fs::permissions(file,
                        fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                        fs::perm_options::add);
    }
}

int run_new(const Games& games, const NewOptions& options) {
    check_game_name(games, options.name);
    const std::string engine = engine_lines(options);
    const fs::path folder = options.name;
    std::error_code error;
    if (!fs::create_directory(folder, error)) {
        const bool exists = !error || error == std::errc::file_exists;
        throw std::runtime_error(
            exists
                ? fmt::format("{} exists already, and is left as it is", options.name)
                : fmt::format("the folder {} cannot be made: {}", options.name, error.message()));
    }
    try {
        const auto renamed = [&](std::string_view text) {
            return boost::replace_all_copy(std::string{text}, template_name, options.name);
        };
        for (const auto& [path, content] : template_files) {
            write_game_file(folder / renamed(path),
                            path.ends_with(".png") ? std::string{content} : renamed(content));
        }
        write_game_file(folder / "tickline.cmake", "# Where Tickline comes from.\n" + engine);
    } catch (...) {
        fs::remove_all(folder, error);
        throw;
    }
    std::cout << fmt::format("Made {0}/. To play it:\n\n    cd {0} && ./dev run\n", options.name);
    return exit_done;
}

}  // namespace

Command new_command(const Games& games) {
    const auto options = std::make_shared<NewOptions>();
    return {
        .name = "new",
        .help = "Write a small working game into a new folder",
        .options = {{.name = "name",
                     .value = &options->name,
                     .help = "The name of the game and of its folder",
                     .placeholder = "NAME",
                     .required = true},
                    {.name = "--git",
                     .value = &options->git,
                     .help = "Build Tickline from this repository instead of using the "
                             "installed one",
                     .placeholder = "URL"},
                    {.name = "--ref",
                     .value = &options->ref,
                     .help = "With --git: a tag, branch or commit other than the default branch",
                     .placeholder = "REF"}},
        .run = [&games, options] { return run_new(games, *options); }};
}

}  // namespace tickline
