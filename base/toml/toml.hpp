#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickline {

inline constexpr std::size_t max_toml_bytes = 1 << 20;

// A parsed TOML value as plain data, so that only one file has to include the parser.
struct TomlValue {
    enum class Type : std::uint8_t { table, list, integer, real, boolean, text, date };

    Type type = Type::table;
    std::uint32_t line = 0;
    std::string key;           // Its name in the table that holds it.
    std::int64_t integer = 0;  // 0 or 1 for a boolean.
    double real = 0;
    std::string text;
    std::vector<TomlValue> items;  // A list's in order, a table's sorted by key.

    [[nodiscard]] const TomlValue* find(std::string_view name) const;
    [[nodiscard]] bool is_number() const { return type == Type::integer || type == Type::real; }
    // For a message, as in "but is a list" or "but is 1.5". Safe to print.
    [[nodiscard]] std::string shown() const;
};

// Gives the root table. Throws TextError for bad syntax, and before parsing for a text that is too
// large, too deeply nested or not UTF-8.
TomlValue parse_toml(std::string_view text);

}  // namespace tickline
