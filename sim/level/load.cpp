#include "sim/level/load.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "sim/level/level_file.hpp"
#include "sim/limits.hpp"
#include "tickline/expect.hpp"

namespace tickline {
namespace {

static_assert(max_level_bytes == max_toml_bytes);

LoadedLevel refused_level(const TextError& error) {
    return {nullptr, {{Diagnostic::Severity::error, error.line(), "", error.what()}}};
}

LoadedLevel load_as_one_of(std::span<const GameType* const> candidates, std::string text,
                           const MapImporter& importer) try {
    expect(!candidates.empty(), "a program that reads levels knows a game");
    std::vector<std::string_view> names;
    names.reserve(candidates.size());
    for (const GameType* game : candidates) names.push_back(game->name);

    LevelMaps maps;
    if (!maps.unfold(text)) return refused_level({0, "the maps in its text are damaged"});
    LevelFile file{parse_toml(LevelMaps::toml_of(text)), std::move(maps), importer};
    std::shared_ptr<const Level> level;
    if (const auto chosen = file.choose_game(names)) {
        level = file.read_level(*candidates[*chosen], std::move(text));
        file.reject_unknown_keys();
    }
    if (const std::string_view flaw = level ? flaw_in(level->stage()) : ""; !flaw.empty()) {
        throw TextError{0, fmt::format("clients cannot draw its stage, which has {}", flaw)};
    }
    return {file.has_errors() ? nullptr : level, file.take_diagnostics()};
} catch (const TextError& error) {
    return refused_level(error);
}

}  // namespace

std::string describe(const Diagnostic& diagnostic, std::string_view file) {
    std::string text = escaped(file);
    if (diagnostic.line != 0) text += fmt::format(":{}", diagnostic.line);
    text += diagnostic.severity == Diagnostic::Severity::error ? ": error: " : ": warning: ";
    if (!diagnostic.key.empty()) text += diagnostic.key + ": ";
    return text + diagnostic.message;
}

LoadedLevel load_level(const Games& games, std::string text, const MapImporter& importer) {
    std::vector<const GameType*> newest;
    for (const GameType* game : games.all()) {
        const GameType* rules = games.newest(game->name);
        if (std::ranges::find(newest, rules) == newest.end()) newest.push_back(rules);
    }
    return load_as_one_of(newest, std::move(text), importer);
}

LoadedLevel load_level(const GameType& game, std::string text) {
    return load_as_one_of(std::array{&game}, std::move(text), {});
}

}  // namespace tickline
