#include "sim/import/load_file.hpp"

#include "base/text.hpp"
#include "base/toml/toml.hpp"
#include "sim/import/tiled_map.hpp"

namespace tickline {

FileStamp::FileStamp(std::filesystem::path file) : file_(std::move(file)) {
    std::error_code ignored;  // Reading it reports what is wrong.
    modified_ = last_write_time(file_, ignored);
    bytes_ = file_size(file_, ignored);
}

bool FileStamp::outdated() const {
    const FileStamp now{file_};
    return now.modified_ != modified_ || now.bytes_ != bytes_;
}

LevelFromDisk load_level_file(const Games& games, const std::filesystem::path& file) {
    std::vector<FileStamp> sources{FileStamp{file}};
    LoadedLevel loaded;
    try {
        std::string text = read_text_file(file, max_level_bytes);
        // Only here: a recording of such a level still has to replay.
        if (parse_toml(text).items.empty()) {
            throw TextError{0, "the file is empty; a level begins with format_version = 1"};
        }
        tiled::GameFolders folders{file, sources};
        loaded = load_level(games, std::move(text), [&](const std::string& name) {
            return tiled::import_map(folders, name);
        });
    } catch (const TextError& error) {
        loaded.diagnostics = {{Diagnostic::Severity::error, error.line(), "", error.what()}};
    }
    return {std::move(loaded), std::move(sources)};
}

}  // namespace tickline
