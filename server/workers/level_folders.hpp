#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "server/rooms/level_set.hpp"
#include "sim/import/load_file.hpp"

namespace tickline {

// The level files that a server offers, each under its file's stem. Not for two threads at once.
class LevelFolders {
public:
    static constexpr std::size_t max_levels = 1024;

    // A later folder's level hides an earlier one of the same name. `default_level` is a name, or a
    // file, whose chain of next levels is then looked for beside it. Throws if that does not load.
    // Empty means "arena", or without one the first by name.
    LevelFolders(Games games, std::vector<std::filesystem::path> folders,
                 const std::string& default_level);

    // Reads what has changed on disk. A broken edit is logged and the last good version stays.
    std::shared_ptr<const LevelSet> refresh();

private:
    struct File {
        std::vector<FileStamp> sources;
        std::shared_ptr<const Level> last_good;
    };

    std::shared_ptr<const Level> read(const std::filesystem::path& path);
    void add_default_chain(LevelSet& set);
    void warn_of_missing_successors(const LevelSet& set) const;

    Games games_;
    std::vector<std::filesystem::path> folders_;
    std::filesystem::path default_file_;
    std::string default_name_;
    std::map<std::filesystem::path, File> files_;
    std::shared_ptr<const LevelSet> current_ = std::make_shared<LevelSet>();
};

}  // namespace tickline
