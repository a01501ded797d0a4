#include "tests/journal_rig/fake_disk.hpp"

#include <set>
#include <system_error>

#include "recording/packing.hpp"

namespace tickline::test {
namespace {

[[noreturn]] void fail_with(std::errc code, const std::string& what) {
    throw std::system_error(std::make_error_code(code), what);
}

std::string folder_of(const std::string& path) {
    return path.find('/') == std::string::npos ? "." : path.substr(0, path.rfind('/'));
}

}  // namespace

class FakeDisk::OpenFile final : public File {
public:
    OpenFile(FakeDisk& disk, std::shared_ptr<Node> node) : disk_(disk), node_(std::move(node)) {}

    [[nodiscard]] std::uint64_t size() const override { return node_->bytes.size(); }
    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        if (offset + into.size() > size()) fail_with(std::errc::io_error, "read");
        MemorySource{node_->bytes}.read(offset, into);
        disk_.bytes_read += into.size();
    }
    void write(std::uint64_t offset, Bytes bytes) override {
        if (bytes.empty()) return;
        if (disk_.dead_) fail_with(std::errc::io_error, "write");
        ++disk_.writes;
        std::uint64_t count =
            disk_.survives_change() ? bytes.size() : disk_.random_below(bytes.size());
        if (disk_.capacity != unlimited) {
            count = std::min(count, disk_.capacity - std::min(disk_.capacity, disk_.used()));
        }
        node_->bytes.resize(std::max(size(), offset + count));
        std::ranges::copy(bytes.first(count), std::span(node_->bytes).subspan(offset).begin());
        node_->modified = disk_.clock;
        if (offset <= node_->lost_from && offset + count == size()) node_->lost_from = unlimited;
        if (count < bytes.size()) fail_with(std::errc::no_space_on_device, "write");
    }
    void truncate(std::uint64_t size) override {
        disk_.change();
        node_->bytes.resize(size);
        node_->synced = std::min(node_->synced, node_->bytes.size());
    }

private:
    FakeDisk& disk_;
    std::shared_ptr<Node> node_;
};

std::unique_ptr<File> FakeDisk::open(const std::string& path, Access access) {
    if (access == Access::create || access == Access::create_secret) {
        change();
        if (exists(path)) fail_with(std::errc::file_exists, path);
        files_[path] = std::make_shared<Node>(Node{.bytes = {}, .modified = clock});
    }
    return std::make_unique<OpenFile>(*this, find(path));
}

std::vector<FolderEntry> FakeDisk::list(const std::string& folder) {
    std::vector<FolderEntry> entries;
    for (const auto& [path, node] : files_) {
        if (!path.starts_with(folder + '/')) continue;
        const std::string rest = path.substr(folder.size() + 1);
        const std::string name = rest.substr(0, rest.find('/'));
        if (!entries.empty() && entries.back().name == name) continue;
        entries.push_back({name, name != rest, node->bytes.size(), node->modified});
    }
    return entries;
}

void FakeDisk::rename(const std::string& from, const std::string& to) {
    change();
    files_[to] = find(from);
    files_.erase(from);
}

void FakeDisk::remove(const std::string& path) {
    change();
    files_.erase(path);
}

void FakeDisk::sync(const std::string& path) {
    change();
    if (path == "." || path.find('.') == std::string::npos) return sync_folder(path);
    const std::shared_ptr<Node> node = find(path);
    if (syncs_fail) {
        node->lost_from = std::min(node->lost_from, node->synced);
        fail_with(std::errc::io_error, "sync");
    }
    node->synced = std::min(node->bytes.size(), node->lost_from);
}

void FakeDisk::sync_folder(const std::string& folder) {
    std::erase_if(synced_files_, [&](const auto& file) { return folder_of(file.first) == folder; });
    for (const auto& file : files_) {
        if (folder_of(file.first) == folder) synced_files_.insert(file);
    }
}

void FakeDisk::restart() {
    dead_ = false;
    changes_left_ = unlimited;
}

void FakeDisk::cut_power() {
    restart();
    std::set<std::string> folders;
    for (const auto& [path, node] : files_) folders.insert(folder_of(path));
    for (const std::string& folder : folders) {
        if (random_below(2) == 0) sync_folder(folder);
    }
    files_ = synced_files_;
    for (const auto& [path, node] : files_) {
        node->synced += random_below(node->bytes.size() - node->synced + 1);
        node->bytes.resize(node->synced);
    }
}

std::vector<std::string> FakeDisk::paths(std::string_view ending) const {
    std::vector<std::string> found;
    for (const auto& [path, node] : files_) {
        if (path.ends_with(ending)) found.push_back(path);
    }
    return found;
}

std::uint64_t FakeDisk::used() const {
    std::uint64_t total = 0;
    for (const auto& [path, node] : files_) total += node->bytes.size();
    return total;
}

bool FakeDisk::survives_change() {
    if (changes_left_ == 0) dead_ = true;
    if (!dead_) --changes_left_;
    return !dead_;
}

void FakeDisk::change() {
    if (!survives_change()) fail_with(std::errc::io_error, "the process has died");
}

std::shared_ptr<FakeDisk::Node> FakeDisk::find(const std::string& path) const {
    const auto found = files_.find(path);
    if (found == files_.end()) fail_with(std::errc::no_such_file_or_directory, path);
    return found->second;
}

std::uint64_t FakeDisk::random_below(std::uint64_t limit) {
    random_ = hash_bytes(pack(random_));
    return random_ % limit;
}

}  // namespace tickline::test
