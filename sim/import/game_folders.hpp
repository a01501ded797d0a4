#pragma once

// The files that a level may draw on: those in its own folder, and in assets/ beside that.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/import/load_file.hpp"

namespace tickline::tiled {

inline constexpr std::size_t max_source_bytes = 128 << 20;  // All files of a level together.
inline constexpr std::size_t max_source_files = 4096;

// A picture as clients will find it.
struct Sheet {
    std::string sprite;
    std::int32_t width = 0;
    std::int32_t height = 0;
};

// Every member but the constructor throws a Refusal or a TextError.
class GameFolders {
public:
    // Each file that is looked for gets a stamp in `sources`.
    GameFolders(const std::filesystem::path& level, std::vector<FileStamp>& sources);

    [[nodiscard]] const std::filesystem::path& level() const { return level_; }
    // The real path of the file that `from` calls `name`.
    std::filesystem::path find(const std::filesystem::path& from, std::string name);
    std::string read(const std::filesystem::path& file);
    Sheet sheet(const std::filesystem::path& from, const std::string& name);

private:
    std::filesystem::path level_;
    std::filesystem::path assets_;
    std::vector<FileStamp>& sources_;
    std::map<std::filesystem::path, std::filesystem::path> found_;
    std::optional<std::map<std::filesystem::path, std::string>> sprites_;  // By their sheets.
    std::size_t bytes_ = 0;
};

}  // namespace tickline::tiled
