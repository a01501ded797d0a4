#include "render-client/art_cache.hpp"

#include <fstream>
#include <map>

#include "base/text.hpp"
#include "protocol/art/art_file.hpp"
#include "tickline/expect.hpp"

namespace tickline::render {

namespace fs = std::filesystem;

bool fits_name(const fs::path& file, const std::string& name) {
    std::error_code unreadable;
    if (fs::file_size(file, unreadable) != art_file_size(name)) return false;
    const std::string content = read_text_file(file, max_art_file_bytes);
    const Bytes bytes{reinterpret_cast<const std::uint8_t*>(content.data()), content.size()};
    return art_file_name(bytes) == name;
}

fs::path ArtCache::path_of(const std::string& name) const {
    expect(art_file_size(name).has_value(), "a cached file is named by its hash and size");
    return folder_ / name;
}

bool ArtCache::use(const std::string& name) const {
    if (!fits_name(path_of(name), name)) return false;
    std::error_code read_only;
    fs::last_write_time(path_of(name), fs::file_time_type::clock::now(), read_only);
    return true;
}

void ArtCache::make_room(std::uint64_t bytes) const {
    fs::create_directories(folder_);
    std::multimap<fs::file_time_type, std::pair<fs::path, std::uint64_t>> by_use;
    std::error_code gone;  // Another window may be at the same work.
    for (const fs::directory_entry& entry : fs::directory_iterator{folder_}) {
        const std::uint64_t size = entry.file_size(gone);
        if (gone || !art_file_size(entry.path().filename().string())) continue;
        by_use.emplace(entry.last_write_time(gone), std::pair{entry.path(), size});
        bytes += size;
    }
    for (const auto& [used, file] : by_use) {
        if (bytes <= max_bytes_) break;
        fs::remove(file.first, gone);
        bytes -= file.second;
    }
}

// Written in place, without emptying it first: a name has one content, and use() finds a torn one.
void ArtCache::store(const std::string& name, Bytes content) const {
    const fs::path file = path_of(name);
    std::ofstream{file, std::ios::app}.close();
    std::fstream stream{file, std::ios::binary | std::ios::in | std::ios::out};
    stream.write(reinterpret_cast<const char*>(content.data()), std::ssize(content));
    stream.close();
    if (!stream) throw std::runtime_error("cannot write " + file.string());
    fs::resize_file(file, content.size());
}

}  // namespace tickline::render
