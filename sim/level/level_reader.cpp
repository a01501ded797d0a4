#include "tickline/level_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "sim/level/level_file.hpp"

namespace tickline {
namespace {

// "a number from 0 to 5"
template <class T>
std::string allowed_values(Limits<T> limits) {
    constexpr Limits<T> widest;
    const std::string_view kind = std::is_integral_v<T> ? "a whole number" : "a number";
    if (limits.min == widest.min && limits.max == widest.max) return std::string(kind);
    if (limits.max == widest.max) return fmt::format("{} of at least {}", kind, limits.min);
    if (limits.min == widest.min) return fmt::format("{} of at most {}", kind, limits.max);
    return fmt::format("{} from {} to {}", kind, limits.min, limits.max);
}

template <class T>
T nearest_within(T value, Limits<T> limits) {
    // Not std::clamp: limits worked out from other wrong values may be the wrong way round.
    return std::max(limits.min, std::min(value, limits.max));
}

// Nothing if the number does not fit the type.
template <class T>
std::optional<T> narrowed(const TomlValue& number) {
    const bool integer = number.type == TomlValue::Type::integer;
    double wide = integer ? static_cast<double>(number.integer) : number.real;
    if constexpr (std::is_integral_v<T>) wide = std::trunc(wide);
    constexpr Limits<T> widest;
    if (std::isnan(wide) || wide < widest.min || wide > widest.max) return std::nullopt;
    return integer ? static_cast<T>(number.integer) : static_cast<T>(wide);
}

// `number` is null where the fallback applies.
template <class T>
T checked_number(LevelReader& in, std::string_view key, const TomlValue* number, T fallback,
                 Limits<T> limits) {
    const auto refuse = [&](const std::string& found) {
        in.error(key, fmt::format("must be {}, but is {}", allowed_values(limits), found));
    };
    const std::optional<T> value = number != nullptr ? narrowed<T>(*number) : fallback;
    if (!value) {
        refuse(fmt::format("{}, which is not a finite 32-bit number", number->shown()));
        return nearest_within(fallback, limits);
    }
    if (*value < limits.min || *value > limits.max) {
        refuse(number != nullptr ? number->shown() : fmt::format("{} by default", fallback));
    } else if (std::is_integral_v<T> && number != nullptr &&
               number->type == TomlValue::Type::real) {
        if (in.strict()) {
            refuse(number->shown());
        } else if (number->real != *value) {
            in.warning(key, fmt::format("{} is cut to {}", number->shown(), *value));
        }
    }
    return nearest_within(*value, limits);
}

std::span<const TomlValue> limited_entries(LevelReader& in, std::string_view key,
                                           const TomlValue* list, std::size_t max_count) {
    if (list == nullptr) return {};
    const std::size_t count = list->items.size();
    if (count > max_count) {
        in.error(key, fmt::format("may have at most {} entries, but has {}", max_count, count));
    }
    return std::span(list->items).first(std::min(count, max_count));
}

}  // namespace

std::int32_t LevelReader::integer(std::string_view key, std::int32_t fallback,
                                  Limits<std::int32_t> limits) {
    const TomlValue* value = table_->ask(key);
    if (value != nullptr && !value->is_number()) {
        table_->reject_type(key, *value, allowed_values(limits));
        value = nullptr;
    }
    return checked_number(*this, key, value, fallback, limits);
}

float LevelReader::number(std::string_view key, float fallback, Limits<float> limits) {
    const TomlValue* value = table_->ask(key);
    if (value != nullptr && !value->is_number()) {
        table_->reject_type(key, *value, allowed_values(limits));
        value = nullptr;
    }
    return checked_number(*this, key, value, fallback, limits);
}

float LevelReader::required_number(std::string_view key, Limits<float> limits) {
    const TomlValue* value = table_->ask(key);
    if (value == nullptr || !value->is_number()) {
        error(key, fmt::format("must be {}, but is {}", allowed_values(limits),
                               value != nullptr ? value->shown() : "missing"));
    }
    return number(key, 0, limits);
}

bool LevelReader::boolean(std::string_view key, bool fallback) {
    const TomlValue* value = table_->ask(key, TomlValue::Type::boolean, "true or false");
    return value != nullptr ? value->integer != 0 : fallback;
}

std::string LevelReader::text(std::string_view key, std::size_t max_bytes) {
    const TomlValue* value = table_->ask(key, TomlValue::Type::text, "text in quotes");
    if (value == nullptr) return {};
    if (value->text.size() <= max_bytes) return value->text;
    error(key,
          fmt::format("may be at most {} bytes long, but is {}", max_bytes, value->text.size()));
    return {};
}

Map LevelReader::map(std::string_view key) {
    constexpr std::size_t max_name_bytes = 1024;
    const std::string name = text(key, max_name_bytes);
    if (!require(!name.empty(), key, "must name a Tiled map, such as \"cave.tmx\"")) return {};
    const Map* found = table_->file().map(name, *this, key);
    return found != nullptr ? *found : Map{};
}

std::size_t LevelReader::choice_index(std::string_view key, std::span<const std::string_view> names,
                                      std::size_t fallback) {
    const TomlValue* value = table_->ask(key);
    if (value == nullptr) return fallback;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equal_ignoring_case(value->text, names[i])) return i;
    }
    table_->reject_type(key, *value, "one of " + comma_separated(names));
    return fallback;
}

LevelReader LevelReader::table(std::string_view key) {
    const std::string wanted = fmt::format("a table, written [{}]", key);
    return table_->open(key, table_->ask(key, TomlValue::Type::table, wanted));
}

std::vector<LevelReader> LevelReader::tables(std::string_view key, std::size_t max_count) {
    const std::string wanted = fmt::format("a list of tables, each written [[{}]]", key);
    const TomlValue* list = table_->ask(key, TomlValue::Type::list, wanted);
    std::vector<LevelReader> readers;
    std::size_t index = 0;
    for (const TomlValue& entry : limited_entries(*this, key, list, max_count)) {
        const std::string name = fmt::format("{}[{}]", key, index++);
        if (entry.type == TomlValue::Type::table) {
            readers.push_back(table_->open(name, &entry));
        } else {
            table_->reject_type(name, entry, "a table");
        }
    }
    return readers;
}

std::vector<std::int32_t> LevelReader::integers(std::string_view key, std::size_t max_count,
                                                Limits<std::int32_t> limits) {
    const TomlValue* list = table_->ask(key, TomlValue::Type::list, "a list of whole numbers");
    std::vector<std::int32_t> values;
    for (const TomlValue& entry : limited_entries(*this, key, list, max_count)) {
        const std::string name = fmt::format("{}[{}]", key, values.size());
        if (!entry.is_number()) {
            error(name,
                  fmt::format("must be {}, but is {}", allowed_values(limits), entry.shown()));
        }
        values.push_back(
            checked_number(*this, name, entry.is_number() ? &entry : nullptr, 0, limits));
    }
    return values;
}

void LevelReader::error(std::string_view key, std::string_view message) {
    table_->report(Diagnostic::Severity::error, key, message);
}

void LevelReader::warning(std::string_view key, std::string_view message) {
    table_->report(Diagnostic::Severity::warning, key, message);
}

bool LevelReader::has(std::string_view key) const {
    return table_->peek(key) != nullptr;
}

bool LevelReader::ok() const {
    return table_->ok();
}

bool LevelReader::strict() const {
    return table_->file().strict();
}

bool has_errors(const LevelReader& reader) {
    return reader.table_->file().has_errors();
}

}  // namespace tickline
