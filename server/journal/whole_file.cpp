#include "server/journal/whole_file.hpp"

#include "server/journal/layout.hpp"

namespace tickline {

std::string read_tail(Disk& disk, const std::string& path, std::uint64_t max_bytes) {
    const std::unique_ptr<File> file = disk.open(path, Disk::Access::read);
    const std::uint64_t size = file->size();
    std::string text(std::min(size, max_bytes), '\0');
    file->read(size - text.size(), {reinterpret_cast<std::uint8_t*>(text.data()), text.size()});
    return text;
}

std::unique_ptr<File> replace_file(Disk& disk, const std::string& path, std::string_view text,
                                   Disk::Access access) {
    const std::string draft = path + ".new";
    disk.remove(draft);
    std::unique_ptr<File> file = disk.open(draft, access);
    try {
        file->write(0, text_bytes(text));
        disk.sync(draft);
    } catch (const std::exception&) {
        disk.remove(draft);
        throw;
    }
    disk.rename(draft, path);
    disk.sync(data_folder);
    return file;
}

}  // namespace tickline
