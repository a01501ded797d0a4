#include "sim/level/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/plain_text.hpp"
#include "base/text.hpp"
#include "sim/level/level_file.hpp"

namespace tickline {
namespace {

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

// A number, true or false where it reads as one, and otherwise text, with or without quotes.
TomlValue setting_value(std::string_view typed) {
    using Type = TomlValue::Type;
    TomlValue value;
    value.type = Type::text;
    const bool quoted = typed.size() >= 2 && typed.front() == '"' && typed.back() == '"';
    value.text = quoted ? typed.substr(1, typed.size() - 2) : typed;
    if (quoted || typed.empty()) return value;
    if (equal_ignoring_case(typed, "true") || equal_ignoring_case(typed, "false")) {
        value.type = Type::boolean;
        value.integer = equal_ignoring_case(typed, "true") ? 1 : 0;
    } else if (typed.find_first_not_of("+-.0123456789") == std::string_view::npos) {
        char* end = nullptr;
        value.real = std::strtod(value.text.c_str(), &end);
        value.integer = std::strtoll(value.text.c_str(), nullptr, 10);
        const bool whole = typed.find('.') == std::string_view::npos;
        if (*end == '\0') value.type = whole ? Type::integer : Type::real;
    }
    return value;
}

// Returns what is wrong.
std::string read_settings(std::string_view text, TomlValue& table) {
    while (!text.empty()) {
        const std::size_t comma = std::min(text.find(','), text.size());
        const std::string_view pair = without_spaces(text.substr(0, comma));
        text.remove_prefix(std::min(comma + 1, text.size()));
        if (pair.empty()) continue;
        const std::size_t sign = pair.find('=');
        if (sign == std::string_view::npos) {
            return fmt::format("The setting \"{}\" has to be written NAME=VALUE.", excerpt(pair));
        }
        TomlValue value = setting_value(without_spaces(pair.substr(sign + 1)));
        value.key = without_spaces(pair.substr(0, sign));
        const auto at = std::ranges::lower_bound(table.items, value.key, {}, &TomlValue::key);
        if (at != table.items.end() && at->key == value.key) {
            return fmt::format("The setting \"{}\" is given twice.", excerpt(value.key));
        }
        table.items.insert(at, std::move(value));
    }
    return {};
}

}  // namespace

std::string apply_settings(Simulation& world, std::string_view settings) {
    if (settings.size() > max_settings_bytes || !is_plain_text(settings)) {
        return fmt::format("The settings have to be one line of at most {} bytes.",
                           max_settings_bytes);
    }
    const GameType& game = world.level().game();
    if (!game.configurable) {
        return without_spaces(settings).empty()
                   ? ""
                   : fmt::format("The game {} takes no settings.", game.name);
    }
    TomlValue table;
    // With a version, an unknown key is an error.
    std::string fault = read_settings(fmt::format("format_version=1,{}", settings), table);
    if (!fault.empty()) return fault;
    LevelFile file{std::move(table)};
    LevelReader reader = file.root();
    world.configure(reader);
    file.reject_unknown_keys();
    for (const Diagnostic& found : file.take_diagnostics()) {
        if (found.severity != Diagnostic::Severity::error) continue;
        return fmt::format("The setting \"{}\": {}", found.key, found.message);
    }
    return {};
}

}  // namespace tickline
