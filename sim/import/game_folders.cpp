#include "sim/import/game_folders.hpp"

#include <algorithm>

#include "sim/import/json_files.hpp"
#include "sim/import/refusal.hpp"
#include "sim/limits.hpp"

namespace tickline::tiled {
namespace {

namespace fs = std::filesystem;

// With every link followed. Empty if that cannot be done.
fs::path real_path(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool lies_in(const fs::path& folder, const fs::path& file) {
    return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
}

Sheet measure_png(const fs::path& file) {
    const std::string head = read_text_file(file, 24);
    if (head.size() < 24 || !head.starts_with("\x89PNG") || head.substr(12, 4) != "IHDR") {
        refuse("is not a PNG file, and clients draw no other kind");
    }
    const auto side = [&](std::size_t offset) {
        std::uint32_t pixels = 0;
        for (const char byte : head.substr(offset, 4)) {
            pixels = (pixels << 8U) | static_cast<std::uint8_t>(byte);
        }
        if (pixels > max_tile_side) refuse("has a side of more than {} pixels", max_tile_side);
        return static_cast<std::int32_t>(pixels);
    };
    return {"", side(16), side(20)};
}

}  // namespace

GameFolders::GameFolders(const fs::path& level, std::vector<FileStamp>& sources)
    : level_(real_path(level)),
      assets_(real_path(level_.parent_path().parent_path() / "assets")),
      sources_(sources) {}

fs::path GameFolders::find(const fs::path& from, std::string name) {
    std::ranges::replace(name, '\\', '/');
    const fs::path written = (from.parent_path() / name).lexically_normal();
    if (const auto known = found_.find(written); known != found_.end()) return known->second;
    const fs::path file = real_path(written);
    if (!lies_in(level_.parent_path(), file) && !lies_in(assets_, file)) {
        refuse("lies outside the level's folder and the folder assets beside that");
    }
    if (sources_.size() > max_source_files) {
        refuse("a level may draw on at most {} files", max_source_files);
    }
    sources_.emplace_back(written);
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) refuse("there is no file {}", file.string());
    return found_[written] = file;
}

std::string GameFolders::read(const fs::path& file) {
    std::string text = read_text_file(file, max_source_bytes - std::min(bytes_, max_source_bytes));
    bytes_ += text.size();
    if (bytes_ > max_source_bytes) {
        refuse("the files of a level may have at most {} MiB; choose a compressed layer format",
               max_source_bytes >> 20U);
    }
    text.erase(0, text.size() - checked_text(text, max_source_bytes).size());
    return text;
}

Sheet GameFolders::sheet(const fs::path& from, const std::string& name) {
    const fs::path file = find(from, name);
    if (!lies_in(assets_, file)) {
        refuse("has to lie in {}, from where clients get their art", assets_.string());
    }
    Sheet sheet = measure_png(file);
    const fs::path manifest = assets_ / "manifest.json";
    if (!sprites_) {
        const auto sheets = within("assets/manifest.json", [&] {
            return sheets_in_manifest(read(find(manifest, "manifest.json")));
        });
        sprites_.emplace();
        for (const auto& [sprite, path] : sheets)
            sprites_->emplace(real_path(assets_ / path), sprite);
    }
    const auto found = sprites_->find(file);
    if (found == sprites_->end()) {
        const fs::path path = file.lexically_relative(assets_);
        refuse(R"(clients cannot get it; add "{}": {{"sheet": "{}"}} to the sprites of {})",
               fs::path{path}.replace_extension().string(), path.string(), manifest.string());
    }
    sheet.sprite = found->second;
    return sheet;
}

}  // namespace tickline::tiled
