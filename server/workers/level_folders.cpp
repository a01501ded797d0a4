#include "server/workers/level_folders.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <set>

#include "base/plain_text.hpp"

namespace tickline {

namespace fs = std::filesystem;

LevelFolders::LevelFolders(Games games, std::vector<fs::path> folders,
                           const std::string& default_level)
    : games_(std::move(games)), folders_(std::move(folders)), default_name_(default_level) {
    if (default_level.empty()) {
        const auto found = refresh();
        if (found->levels.empty())
            throw std::runtime_error("there are no levels: name one with --level");
        default_name_ = found->find("arena") ? "arena" : found->levels.begin()->first;
    } else if (const fs::path file = default_level;
               file.has_parent_path() || fs::is_regular_file(file)) {
        default_file_ = file;
        default_name_ = file.stem();
    } else if (file.extension() == ".toml") {
        default_name_ = file.stem();
    }
    const bool loads =
        (default_file_.empty() || read(default_file_)) && refresh()->find(default_name_);
    if (loads) return;
    std::string faults;
    for (const auto& [path, file] : files_) {
        if (default_file_.empty() ? path.stem() != default_name_ : path != default_file_) continue;
        for (const Diagnostic& diagnostic : load_level_file(games_, path).diagnostics) {
            faults += '\n' + describe(diagnostic, path.string());
        }
    }
    if (!default_file_.empty() || !faults.empty()) {
        throw std::runtime_error(
            fmt::format("the level {} does not load{}", default_level, faults));
    }
    std::string known;
    for (const auto& [name, level] : current_->levels) known += (known.empty() ? "" : ", ") + name;
    throw std::runtime_error(fmt::format("there is no level file or level named {} (levels: {})",
                                         default_level, known.empty() ? "none" : known));
}

std::shared_ptr<const LevelSet> LevelFolders::refresh() {
    auto set = std::make_shared<LevelSet>();
    set->default_name = default_name_;
    for (const fs::path& folder : folders_) {
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
             entry.increment(error)) {
            const std::string name = entry->path().stem();
            if (entry->path().extension() != ".toml" || name.starts_with('.') ||
                !is_plain_text(name)) {
                continue;
            }
            if (set->levels.size() >= max_levels) {
                spdlog::warn("{} holds more levels than the limit of {}", folder.string(),
                             max_levels);
                break;
            }
            if (auto level = read(entry->path())) set->levels[name] = std::move(level);
        }
    }
    add_default_chain(*set);
    // An editor may have taken the file away for a moment, and rooms still need a default.
    if (auto kept = current_->find(default_name_)) set->levels.try_emplace(default_name_, kept);

    if (set->levels != current_->levels || set->default_name != current_->default_name) {
        warn_of_missing_successors(*set);
        current_ = std::move(set);
    }
    return current_;
}

void LevelFolders::add_default_chain(LevelSet& set) {
    std::set<fs::path> visited;
    for (fs::path file = default_file_; !file.empty() && visited.insert(file).second;) {
        const std::shared_ptr<const Level> level = read(file);
        if (!level) return;
        set.levels[file.stem()] = level;
        file.replace_filename(level->next_level() + ".toml");
        std::error_code error;
        if (level->next_level().empty() || !fs::exists(file, error)) return;
    }
}

std::shared_ptr<const Level> LevelFolders::read(const fs::path& path) {
    const auto [entry, is_new] = files_.try_emplace(path);
    File& file = entry->second;
    if (!is_new && std::ranges::none_of(file.sources, &FileStamp::outdated)) return file.last_good;

    LevelFromDisk loaded = load_level_file(games_, path);
    file.sources = std::move(loaded.sources);
    for (const Diagnostic& diagnostic : loaded.diagnostics) {
        const bool is_error = diagnostic.severity == Diagnostic::Severity::error;
        spdlog::log(is_error ? spdlog::level::err : spdlog::level::warn, "{}",
                    describe(diagnostic, path.string()));
    }
    if (loaded.level) {
        if (!is_new) spdlog::info("{} has changed: new rooms get the new version", path.string());
        file.last_good = std::move(loaded.level);
    } else if (file.last_good) {
        spdlog::warn("{} does not load: keeping its last good version", path.string());
    }
    return file.last_good;
}

void LevelFolders::warn_of_missing_successors(const LevelSet& set) const {
    for (const auto& [name, level] : set.levels) {
        const std::string next_name = level->next_level();
        const std::shared_ptr<const Level> next = set.find(next_name);
        const bool warned_before =
            current_->find(name) == level && current_->find(next_name) == next;
        if (next_name.empty() || warned_before || (next && &next->game() == &level->game()))
            continue;
        spdlog::warn("level {}: its next_phase {} is {}, so the level will repeat", name,
                     printable(next_name), next ? "of another game" : "missing");
    }
}

}  // namespace tickline
