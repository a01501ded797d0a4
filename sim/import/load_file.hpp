#pragma once

// Reads a level from disk, with the Tiled maps that it names. No client links this.

#include <filesystem>
#include <vector>

#include "sim/level/load.hpp"

namespace tickline {

// A file as it was just before it was read. It may have been missing.
class FileStamp {
public:
    explicit FileStamp(std::filesystem::path file);

    [[nodiscard]] bool outdated() const;

private:
    std::filesystem::path file_;
    std::filesystem::file_time_type modified_;
    std::uintmax_t bytes_ = 0;
};

struct LevelFromDisk : LoadedLevel {
    std::vector<FileStamp> sources;  // Loading it again is of use once one of these is outdated.
};

LevelFromDisk load_level_file(const Games& games, const std::filesystem::path& file);

}  // namespace tickline
