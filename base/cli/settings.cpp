#include "base/cli/settings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "base/text.hpp"
#include "base/toml/toml.hpp"

namespace tickline {
namespace {

template <class T>
bool holds(const Option& option) {
    return std::holds_alternative<T*>(option.value);
}

// "room_size" for "--room-size".
std::string file_key(std::string_view option_name) {
    std::string key{option_name.substr(option_name.find_first_not_of('-'))};
    std::ranges::replace(key, '-', '_');
    return key;
}

// An empty value is most often a shell variable that was never set. Taking it for "no secret" would
// leave the door open.
bool needs_text(const Option& option) {
    return option.required || option.name.ends_with("-secret");
}

std::string wanted_by(const Option& option) {
    if (holds<bool>(option)) return "true or false";
    if (holds<std::string>(option)) return "text in quotes";
    if (holds<std::vector<std::string>>(option)) return "a list of texts in quotes";
    const char* kind = holds<double>(option) ? "a number" : "a whole number";
    if (!option.range) return kind;
    return fmt::format("{} from {} to {}", kind, option.range->min, option.range->max);
}

[[noreturn]] void refuse_value(const Option& option, std::string_view source,
                               std::string_view shown) {
    const std::string rule = fmt::format("{} must be {}", source, wanted_by(option));
    throw UsageError(is_secret(option.name) ? rule : fmt::format("{}, but is {}", rule, shown));
}

bool parse_into(bool& value, const std::string& word, const Option& /*option*/) {
    const auto matches = [&](const char* spelling) { return equal_ignoring_case(word, spelling); };
    value = std::ranges::any_of(std::array{"true", "yes", "on", "1"}, matches);
    return value || std::ranges::any_of(std::array{"false", "no", "off", "0"}, matches);
}

bool parse_into(std::string& value, const std::string& word, const Option& option) {
    value = word;
    if (option.bare.empty()) return true;
    if (word.empty() || equal_ignoring_case(word, "true")) value = option.bare;
    if (equal_ignoring_case(word, "false")) value.clear();
    return true;
}

bool parse_into(std::vector<std::string>& list, const std::string& word, const Option& /*option*/) {
    list.push_back(word);
    return true;
}

template <class Number>
bool parse_into(Number& value, const std::string& word, const Option& option) {
    std::istringstream in{word};
    if (!(in >> value) || !(in >> std::ws).eof()) return false;
    const auto wide = static_cast<double>(value);
    return !option.range || (wide >= option.range->min && wide <= option.range->max);
}

std::vector<std::string> split_at_commas(const std::string& text) {
    std::vector<std::string> words;
    std::istringstream in{text};
    for (std::string word; std::getline(in >> std::ws, word, ',');) {
        word.erase(word.find_last_not_of(' ') + 1);
        if (!word.empty()) words.push_back(word);
    }
    return words;
}

bool fits(const Option& option, const TomlValue& value) {
    if (holds<bool>(option)) return value.type == TomlValue::Type::boolean;
    if (holds<std::int64_t>(option)) return value.type == TomlValue::Type::integer;
    if (holds<double>(option)) return value.is_number();
    if (!option.bare.empty() && value.type == TomlValue::Type::boolean) return true;
    return value.type == TomlValue::Type::text && value.text.find('\0') == std::string::npos;
}

void set_from_value(const Option& option, const TomlValue& value, std::string_view source) {
    const bool list =
        holds<std::vector<std::string>>(option) && value.type == TomlValue::Type::list;
    std::vector<std::string> words;
    for (const TomlValue& item : list ? std::span(value.items) : std::span(&value, 1)) {
        if (!fits(option, item)) refuse_value(option, source, item.shown());
        words.push_back(item.type == TomlValue::Type::text ? item.text : item.shown());
    }
    set_option(option, words, source);
}

TomlValue parse_settings_file(const std::string& file) {
    std::string text;
    try {
        text = read_text_file(file, max_toml_bytes);
        return parse_toml(text);
    } catch (const TextError& error) {
        // The parser quotes what it stumbled over, which may be part of a secret.
        std::istringstream lines{text};
        std::string line;
        for (std::uint32_t i = 0; i < error.line(); ++i) std::getline(lines, line);
        const TextError discreet{error.line(), "is not valid TOML; text needs straight quotes"};
        throw UsageError((is_secret(line) ? discreet : error).located(file));
    }
}

std::string advice_on_setting(std::string_view unknown, std::span<const std::string> keys) {
    const std::vector<std::string_view> known(keys.begin(), keys.end());
    const std::string_view nearest = nearest_name(unknown, known);
    if (!nearest.empty()) return fmt::format("did you mean \"{}\"?", nearest);
    return "the settings are " + comma_separated(known);
}

// A misspelt TICKLINE_TOKEN_SECRET would leave the door open. Names that are far from every setting
// belong to someone else, as do those that Kubernetes sets for a Service called "tickline".
void refuse_misspelt_variables(std::span<const Option> options) {
    constexpr std::string_view prefix = "TICKLINE_";
    std::vector<std::string> names{"CONFIG"};
    for (const Option& option : options) {
        names.push_back(environment_name(option.name).substr(prefix.size()));
    }
    const std::vector<std::string_view> known(names.begin(), names.end());
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable{*entry, std::strcspn(*entry, "=")};
        if (!variable.starts_with(prefix) || variable.find("_PORT") != std::string_view::npos ||
            variable.ends_with("_SERVICE_HOST")) {
            continue;
        }
        const std::string_view typed = variable.substr(prefix.size());
        const std::string_view nearest = nearest_name(typed, known);
        if (nearest.empty() || nearest == typed || !typed.starts_with(nearest[0])) continue;
        throw UsageError(
            fmt::format("the environment variable {} is not a setting; did you mean {}{}?",
                        excerpt(variable), prefix, nearest));
    }
}

}  // namespace

bool is_secret(std::string_view option_name) {
    return std::ranges::any_of(std::array{"secret", "token", "password"}, [&](const char* word) {
        return option_name.find(word) != std::string_view::npos;
    });
}

std::string environment_name(std::string_view option_name) {
    std::string name = "tickline_" + file_key(option_name);
    for (char& c : name) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
    return name;
}

void set_option(const Option& option, std::span<const std::string> words, std::string_view source) {
    if (needs_text(option) && std::ranges::any_of(words, &std::string::empty)) {
        throw UsageError(fmt::format("{} is empty", source));
    }
    const auto set = [&](auto* value) {
        *value = {};
        for (const std::string& word : words) {
            if (parse_into(*value, word, option)) continue;
            refuse_value(option, source, fmt::format("\"{}\"", excerpt(word)));
        }
    };
    std::visit(set, option.value);
}

std::vector<const Option*> set_from_environment(std::span<const Option> options) {
    refuse_misspelt_variables(options);
    std::vector<const Option*> given;
    for (const Option& option : options) {
        const std::string name = environment_name(option.name);
        const char* text = std::getenv(name.c_str());
        if (text == nullptr || (*text == '\0' && !needs_text(option))) continue;
        const bool list = holds<std::vector<std::string>>(option);
        set_option(option, list ? split_at_commas(text) : std::vector<std::string>{text},
                   "the environment variable " + name);
        given.push_back(&option);
    }
    return given;
}

std::vector<const Option*> set_from_file(std::span<const Option> options, const std::string& file) {
    std::vector<std::string> keys;
    for (const Option& option : options) keys.push_back(file_key(option.name));

    std::vector<const Option*> given;
    const TomlValue root = parse_settings_file(file);
    for (const TomlValue& value : root.items) {
        const std::string source =
            fmt::format("{}:{}: {}", escaped(file), value.line, excerpt(value.key));
        if (value.key == "format_version") {
            if (value.type == TomlValue::Type::integer && value.integer == 1) continue;
            throw UsageError(fmt::format("{} must be 1, but is {}", source, value.shown()));
        }
        const auto key = std::ranges::find(keys, value.key);
        if (key == keys.end()) {
            throw UsageError(
                fmt::format("{} is not a setting; {}", source, advice_on_setting(value.key, keys)));
        }
        given.push_back(&options[static_cast<std::size_t>(key - keys.begin())]);
        set_from_value(*given.back(), value, source);
    }
    return given;
}

}  // namespace tickline
