#include "sim/level/level_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <tuple>

#include "base/text.hpp"
#include "sim/limits.hpp"

namespace tickline {
namespace {

std::string joined_path(std::string_view table, std::string_view key) {
    return fmt::format("{}{}{}", table, table.empty() || key.empty() ? "" : ".", key);
}

}  // namespace

const TomlValue* LevelReader::Table::peek(std::string_view key) const {
    return value_ != nullptr ? value_->find(key) : nullptr;
}

const TomlValue* LevelReader::Table::ask(std::string_view key) {
    asked_.emplace(key);
    return peek(key);
}

const TomlValue* LevelReader::Table::ask(std::string_view key, TomlValue::Type type,
                                         std::string_view wanted) {
    const TomlValue* value = ask(key);
    if (value == nullptr || value->type == type) return value;
    reject_type(key, *value, wanted);
    return nullptr;
}

LevelReader LevelReader::Table::open(std::string_view key, const TomlValue* table) {
    return file_.open(table, path_to(key));
}

void LevelReader::Table::report(Diagnostic::Severity severity, std::string_view key,
                                std::string_view message) {
    if (failed_.contains(key)) return;
    if (severity == Diagnostic::Severity::error) failed_.emplace(key);
    file_.add({severity, line_of(key), path_to(key), escaped(message)});
}

void LevelReader::Table::reject(std::string_view key, std::string_view message) {
    if (file_.strict()) {
        report(Diagnostic::Severity::error, key, message);
    } else {
        report(Diagnostic::Severity::warning, key, fmt::format("ignored: {}", message));
    }
}

void LevelReader::Table::reject_type(std::string_view key, const TomlValue& value,
                                     std::string_view wanted) {
    reject(key, fmt::format("must be {}, but is {}", wanted, value.shown()));
}

void LevelReader::Table::reject_unknown_keys(const Table& root) {
    if (value_ == nullptr) return;
    std::vector<const TomlValue*> unknown;
    for (const TomlValue& item : value_->items) {
        if (!asked_.contains(item.key)) unknown.push_back(&item);
    }
    std::ranges::sort(unknown, {}, [](auto* item) { return std::tie(item->line, item->key); });
    for (const TomlValue* item : unknown) {
        reject(item->key, file_.overflowing() ? "" : advice_on(item->key, root));
    }
}

std::string LevelReader::Table::advice_on(std::string_view unknown, const Table& root) const {
    if (root.asked_.contains(unknown)) {
        return "unknown key here; move it up, above the first [table] header";
    }
    const std::vector<std::string_view> known(asked_.begin(), asked_.end());
    const std::string_view nearest = nearest_name(unknown, known);
    if (!nearest.empty()) return fmt::format("unknown key; did you mean \"{}\"?", nearest);
    return fmt::format("unknown key; the keys here are {}", comma_separated(known));
}

std::string LevelReader::Table::path_to(std::string_view key) const {
    return joined_path(path_, excerpt(key));
}

std::uint32_t LevelReader::Table::line_of(std::string_view key) const {
    if (const TomlValue* value = peek(key)) return value->line;
    const std::size_t bracket = key.find('[');
    if (const TomlValue* list = peek(key.substr(0, bracket))) {
        std::size_t index = 0;
        std::from_chars(key.data() + bracket + 1, key.data() + key.size(), index);
        return index < list->items.size() ? list->items[index].line : list->line;
    }
    return value_ != nullptr && !path_.empty() ? value_->line : 0;
}

LevelFile::LevelFile(TomlValue root, LevelMaps maps, MapImporter importer)
    : root_(std::move(root)),
      strict_(root_.find("format_version") != nullptr),
      maps_(std::move(maps)),
      importer_(std::move(importer)) {
    LevelReader::Table& table = tables_.emplace_back(*this, &root_, "");
    const TomlValue* version = table.ask("format_version");
    if (strict_ && (version->type != TomlValue::Type::integer || version->integer != 1)) {
        table.reject_type("format_version", *version, "the integer 1");
    }
    reject_nul(root_, "");
    // Valid, but more likely a save that failed.
    if (root_.items.empty())
        table.report(Diagnostic::Severity::warning, "", "has no keys, so every default applies");
}

bool LevelFile::overflowing() const {
    return strict_ ? errors_ >= max_errors : warnings_ >= max_warnings;
}

std::optional<std::size_t> LevelFile::choose_game(std::span<const std::string_view> names) {
    const std::size_t errors_before = errors_;
    const std::size_t chosen = root().choice_index("game", names, 0);
    if (errors_ > errors_before) return std::nullopt;
    return chosen;
}

std::shared_ptr<const Level> LevelFile::read_level(const GameType& game, std::string text) {
    LevelReader in = root();
    const std::shared_ptr<Level> level = game.read_level(in, std::move(text));
    const auto description = read_words("description", max_stage_description_bytes, 1);
    const auto help = read_words("help", max_stage_help_bytes, max_stage_help_lines);
    if (!level) return nullptr;
    if (description) level->stage_.description = *description;
    if (help) level->stage_.help = *help;
    level->text_ += maps_.folded();
    return level;
}

const Map* LevelFile::map(const std::string& name, LevelReader& in, std::string_view key) {
    if (const Map* known = maps_.find(name)) return known;
    if (!in.require(importer_ != nullptr, key, "names a map, which only a level file can")) {
        return nullptr;
    }
    ImportedMap imported = importer_(name);
    for (const std::string& warning : imported.warnings) in.warning(key, warning);
    if (imported.map) imported.error = maps_.add(name, std::move(*imported.map));
    if (in.require(imported.error.empty(), key, imported.error)) return maps_.find(name);
    // The level is lost, and each further try could take as long again.
    importer_ = [](const std::string&) {
        return ImportedMap{nullptr, "is not read, since an earlier map has an error"};
    };
    return nullptr;
}

// Where the game reads the key too, the game says what it may hold.
std::optional<std::string> LevelFile::read_words(std::string_view key, std::size_t max_bytes,
                                                 std::size_t max_lines) {
    LevelReader::Table& table = tables_.front();
    const bool games_own = table.asked(key);
    const TomlValue* value =
        games_own ? table.peek(key) : table.ask(key, TomlValue::Type::text, "text in quotes");
    if (value == nullptr || value->type != TomlValue::Type::text) return std::nullopt;
    std::string words = value->text;
    std::erase(words, '\r');
    words.erase(words.find_last_not_of(" \n") + 1);
    const auto lines = static_cast<std::size_t>(std::ranges::count(words, '\n')) + 1;
    if (words.size() <= max_bytes && lines <= max_lines) return words;
    if (games_own) return std::nullopt;
    table.reject(key,
                 fmt::format("may have at most {} bytes on {} {}, but has {} on {}", max_bytes,
                             max_lines, max_lines == 1 ? "line" : "lines", words.size(), lines));
    return std::nullopt;
}

LevelReader LevelFile::open(const TomlValue* table, std::string path) {
    return LevelReader{tables_.emplace_back(*this, table, std::move(path))};
}

void LevelFile::add(Diagnostic diagnostic) {
    const bool listed = diagnostic.severity == Diagnostic::Severity::error
                            ? ++errors_ <= max_errors
                            : ++warnings_ <= max_warnings;
    if (!listed) return;
    const auto at = std::ranges::upper_bound(diagnostics_, diagnostic.line, {}, &Diagnostic::line);
    diagnostics_.insert(at, std::move(diagnostic));
}

void LevelFile::reject_unknown_keys() {
    for (LevelReader::Table& table : tables_) table.reject_unknown_keys(tables_.front());
}

std::vector<Diagnostic> LevelFile::take_diagnostics() {
    const std::size_t unlisted = errors_ + warnings_ - diagnostics_.size();
    if (unlisted > 0) {
        diagnostics_.push_back(
            {errors_ > max_errors ? Diagnostic::Severity::error : Diagnostic::Severity::warning, 0,
             "", fmt::format("{} more problems are not listed", unlisted)});
    }
    return std::move(diagnostics_);
}

void LevelFile::reject_nul(const TomlValue& value, const std::string& path) {
    if (value.key.find('\0') != std::string::npos || value.text.find('\0') != std::string::npos) {
        add({Diagnostic::Severity::error, value.line, path, "must not contain a NUL character"});
    }
    for (std::size_t i = 0; i < value.items.size(); ++i) {
        const TomlValue& item = value.items[i];
        reject_nul(item, value.type == TomlValue::Type::list
                             ? fmt::format("{}[{}]", path, i)
                             : joined_path(path, excerpt(item.key)));
    }
}

}  // namespace tickline
