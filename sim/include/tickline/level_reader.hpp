#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickline {

struct Map;  // In tickline/map.hpp.

// Both ends are included.
template <class T>
struct Limits {
    T min = std::numeric_limits<T>::lowest();
    T max = std::numeric_limits<T>::max();
};

// One table of a level file, as a game's read_level sees it:
//
//     level.gravity = in.number("gravity", 800, {0, 5000});
//     for (LevelReader& coin : in.tables("coins", 64)) level.coins.push_back(coin.number("x"));
//
// Nothing throws. A getter reports what is wrong and still returns a value within its limits, so
// that one pass finds every mistake; the level is then discarded. A fallback is checked like a
// written value. Keys that no getter asked for are reported as unknown, so ask for each key
// whether or not it matters. A reader is valid until read_level returns.
class LevelReader {
public:
    std::int32_t integer(std::string_view key, std::int32_t fallback = 0,
                         Limits<std::int32_t> limits = {});
    float number(std::string_view key, float fallback = 0, Limits<float> limits = {});
    float required_number(std::string_view key, Limits<float> limits = {});
    bool boolean(std::string_view key, bool fallback = false);
    std::string text(std::string_view key, std::size_t max_bytes);
    // The Tiled map whose file the key names. It is empty if the key is missing, which is an error.
    Map map(std::string_view key);

    // `names` spell the enumerators from 0 on, and match in any letter case.
    template <class Enum>
    Enum choice(std::string_view key, std::initializer_list<std::string_view> names,
                Enum fallback = {}) {
        return static_cast<Enum>(choice_index(key, names, static_cast<std::size_t>(fallback)));
    }

    // An absent table or list reads as an empty one.
    LevelReader table(std::string_view key);
    std::vector<LevelReader> tables(std::string_view key, std::size_t max_count);
    std::vector<std::int32_t> integers(std::string_view key, std::size_t max_count,
                                       Limits<std::int32_t> limits = {});

    // For a game's own rules. The message follows the key: "must be even". The key may name a
    // list's entry, "gaps[2]", or be empty for the table itself. Only a key's first error is kept.
    void error(std::string_view key, std::string_view message);
    void warning(std::string_view key, std::string_view message);
    bool require(bool holds, std::string_view key, std::string_view message) {
        if (!holds) error(key, message);
        return holds;
    }

    [[nodiscard]] bool has(std::string_view key) const;
    // Whether this table's own keys have been free of errors so far.
    [[nodiscard]] bool ok() const;
    // Without a format_version, unknown keys and wrong types are only warnings.
    [[nodiscard]] bool strict() const;

private:
    friend class LevelFile;
    friend bool has_errors(const LevelReader& reader);
    class Table;

    explicit LevelReader(Table& table) : table_(&table) {}
    std::size_t choice_index(std::string_view key, std::span<const std::string_view> names,
                             std::size_t fallback);

    Table* table_;
};

}  // namespace tickline
