#pragma once

// What stands behind the LevelReaders of one file.

#include <deque>
#include <optional>
#include <set>
#include <string>

#include "base/toml/toml.hpp"
#include "sim/level/level_maps.hpp"
#include "sim/level/load.hpp"
#include "tickline/level_reader.hpp"

namespace tickline {

class LevelFile;

// A table that the game has opened, and the keys that it has asked for.
class LevelReader::Table {
public:
    Table(LevelFile& file, const TomlValue* value, std::string path)
        : file_(file), value_(value), path_(std::move(path)) {}

    [[nodiscard]] LevelFile& file() const { return file_; }
    [[nodiscard]] bool ok() const { return failed_.empty(); }
    [[nodiscard]] const TomlValue* peek(std::string_view key) const;
    [[nodiscard]] bool asked(std::string_view key) const { return asked_.contains(key); }
    const TomlValue* ask(std::string_view key);
    // Null for an absent key, and after reporting a value of another type.
    const TomlValue* ask(std::string_view key, TomlValue::Type type, std::string_view wanted);
    LevelReader open(std::string_view key, const TomlValue* table);

    void report(Diagnostic::Severity severity, std::string_view key, std::string_view message);
    // For what is an error in a strict file and skipped with a warning in a legacy one.
    void reject(std::string_view key, std::string_view message);
    void reject_type(std::string_view key, const TomlValue& value, std::string_view wanted);
    void reject_unknown_keys(const Table& root);

private:
    [[nodiscard]] std::string path_to(std::string_view key) const;
    [[nodiscard]] std::uint32_t line_of(std::string_view key) const;
    [[nodiscard]] std::string advice_on(std::string_view unknown, const Table& root) const;

    LevelFile& file_;
    const TomlValue* value_;  // Null when the file has no such table.
    std::string path_;
    std::set<std::string, std::less<>> asked_;
    std::set<std::string, std::less<>> failed_;
};

class LevelFile {
public:
    // Past these, diagnostics are only counted.
    static constexpr std::size_t max_errors = 500;
    static constexpr std::size_t max_warnings = 200;

    explicit LevelFile(TomlValue root, LevelMaps maps = {}, MapImporter importer = {});
    LevelFile(const LevelFile&) = delete;
    LevelFile& operator=(const LevelFile&) = delete;

    [[nodiscard]] LevelReader root() { return LevelReader{tables_.front()}; }
    [[nodiscard]] bool strict() const { return strict_; }
    [[nodiscard]] bool has_errors() const { return errors_ > 0; }
    [[nodiscard]] bool overflowing() const;
    // Which of `names` the file's `game` is. The first is the default.
    std::optional<std::size_t> choose_game(std::span<const std::string_view> names);

    // Null if the game has found errors.
    std::shared_ptr<const Level> read_level(const GameType& game, std::string text);

    // Null after reporting to `in` why there is none.
    const Map* map(const std::string& name, LevelReader& in, std::string_view key);

    LevelReader open(const TomlValue* table, std::string path);
    void add(Diagnostic diagnostic);
    void reject_unknown_keys();
    std::vector<Diagnostic> take_diagnostics();

private:
    std::optional<std::string> read_words(std::string_view key, std::size_t max_bytes,
                                          std::size_t max_lines);
    void reject_nul(const TomlValue& value, const std::string& path);

    TomlValue root_;
    bool strict_;
    LevelMaps maps_;
    MapImporter importer_;
    std::deque<LevelReader::Table> tables_;
    std::vector<Diagnostic> diagnostics_;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
};

}  // namespace tickline
