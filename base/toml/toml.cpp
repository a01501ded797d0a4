#include "base/toml/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/text.hpp"

namespace tickline {
namespace {

constexpr int max_nesting = 16;
constexpr int max_separators = 50'000;

// Where the string that opens at `start` ends. One that is never closed is left to the parser.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string triple(3, quote);
    const bool multiline = text.substr(start).starts_with(triple);
    for (std::size_t at = start + (multiline ? 3 : 1); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"') {
            ++at;
        } else if (!multiline && (text[at] == quote || text[at] == '\n')) {
            return at + 1;
        } else if (multiline && text.substr(at).starts_with(triple)) {
            return text.find_first_not_of(quote, at);
        }
    }
    return text.size();
}

[[noreturn]] void refuse_at(std::string_view text, std::size_t at, std::string_view message) {
    const auto breaks = std::ranges::count(text.substr(0, at), '\n');
    throw TextError(static_cast<std::uint32_t>(breaks + 1), message);
}

// toml++ recurses once for each part of a dotted key and takes quadratic time over very many
// tables, so the text is measured before it gets there.
void refuse_absurd_shapes(std::string_view text) {
    int brackets = 0;
    int dots = 0;
    int separators = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        if (c == '"' || c == '\'' || c == '#') {
            at = c == '#' ? text.find('\n', at) : end_of_string(text, at);
            continue;
        }
        if (c == '[' || c == '{') ++brackets;
        if (c == ']' || c == '}') --brackets;
        if (c == '.') ++dots;
        if (c == '=' || c == ',' || c == '\n') dots = 0;
        if (c == '=' || c == ',' || c == '.' || c == '[') ++separators;
        if (brackets > max_nesting || dots > max_nesting) {
            refuse_at(text, at, fmt::format("is nested more than {} deep", max_nesting));
        }
        if (separators > max_separators) {
            refuse_at(text, at, fmt::format("has more than {} keys and values", max_separators));
        }
        if (static_cast<unsigned char>(c) >= 0x80) {
            refuse_at(text, at,
                      "has a character outside quotes that is not ASCII, such as a curly quote, a "
                      "long dash or a no-break space");
        }
        if (c == '\r' && text.substr(at, 2) != "\r\n") {
            refuse_at(text, at, "ends a line with CR alone; save the file with LF or CRLF");
        }
        ++at;
    }
}

TomlValue plain_value(const toml::node& node) {
    TomlValue value;
    value.line = node.source().begin.line;
    if (const auto* table = node.as_table()) {
        for (const auto& [key, item] : *table) {
            value.items.emplace_back(plain_value(item)).key = key.str();
        }
    } else if (const auto* list = node.as_array()) {
        value.type = TomlValue::Type::list;
        for (const toml::node& item : *list) value.items.push_back(plain_value(item));
    } else if (const auto* integer = node.as_integer()) {
        value.type = TomlValue::Type::integer;
        value.integer = integer->get();
    } else if (const auto* real = node.as_floating_point()) {
        value.type = TomlValue::Type::real;
        value.real = real->get();
    } else if (const auto* boolean = node.as_boolean()) {
        value.type = TomlValue::Type::boolean;
        value.integer = boolean->get() ? 1 : 0;
    } else if (const auto* text = node.as_string()) {
        value.type = TomlValue::Type::text;
        value.text = text->get();
    } else {
        value.type = TomlValue::Type::date;
    }
    return value;
}

}  // namespace

const TomlValue* TomlValue::find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(items, name, {}, &TomlValue::key);
    return found != items.end() && found->key == name ? &*found : nullptr;
}

std::string TomlValue::shown() const {
    switch (type) {
        case Type::table:
            return "a table";
        case Type::list:
            return "a list";
        case Type::integer:
            return std::to_string(integer);
        case Type::real: {
            const std::string digits = fmt::format("{}", real);
            return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
        }
        case Type::boolean:
            return integer != 0 ? "true" : "false";
        case Type::text:
            return fmt::format("the text \"{}\"", excerpt(text));
        case Type::date:
            break;
    }
    return "a date or time";
}

TomlValue parse_toml(std::string_view text) {
    text = checked_text(text, max_toml_bytes);
    refuse_absurd_shapes(text);
    try {
        return plain_value(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw TextError(error.source().begin.line,
                        fmt::format("is not valid TOML: {}", error.description()));
    }
}

}  // namespace tickline
