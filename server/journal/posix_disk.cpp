#include "server/journal/posix_disk.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <ctime>
#include <thread>

#include "base/plain_text.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_disk_error(std::string_view action, const fs::path& path,
                                   int code = errno) {
    throw std::system_error(code, std::generic_category(),
                            fmt::format("cannot {} {}", action, printable(path.string())));
}

class PosixFile final : public File {
public:
    // Without O_NONBLOCK, opening a named pipe would wait for its other end.
    PosixFile(fs::path path, int flags, mode_t mode = 0)
        : path_(std::move(path)),
          descriptor_(::open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, mode)) {
        if (descriptor_ < 0) throw_disk_error("open", path_);
    }
    ~PosixFile() override { ::close(descriptor_); }
    PosixFile(const PosixFile&) = delete;
    PosixFile& operator=(const PosixFile&) = delete;

    [[nodiscard]] std::uint64_t size() const override {
        struct stat status{};
        if (::fstat(descriptor_, &status) != 0) throw_disk_error("examine", path_);
        if (!S_ISREG(status.st_mode)) {
            throw_disk_error("read", path_, S_ISDIR(status.st_mode) ? EISDIR : ESPIPE);
        }
        return static_cast<std::uint64_t>(status.st_size);
    }
    void read(std::uint64_t offset, std::span<std::uint8_t> into) const override {
        transfer("read", ::pread, offset, into);
    }
    void write(std::uint64_t offset, Bytes bytes) override {
        transfer("write", ::pwrite, offset, bytes);
    }
    void truncate(std::uint64_t size) override {
        if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) throw_disk_error("cut", path_);
    }

    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    void transfer(std::string_view action, auto call, std::uint64_t offset, auto rest) const {
        while (!rest.empty()) {
            const ssize_t done =
                call(descriptor_, rest.data(), rest.size(), static_cast<off_t>(offset));
            if (done < 0 && errno == EINTR) continue;
            if (done <= 0) throw_disk_error(action, path_, done == 0 ? EIO : errno);
            offset += static_cast<std::uint64_t>(done);
            rest = rest.subspan(static_cast<std::size_t>(done));
        }
    }

    fs::path path_;
    int descriptor_;
};

void make_folders(const fs::path& folder) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) throw_disk_error("make the folder", folder, error.value());
}

}  // namespace

std::unique_ptr<File> open_file(const fs::path& path, Disk::Access access) {
    if (access == Disk::Access::read) return std::make_unique<PosixFile>(path, O_RDONLY);
    if (access == Disk::Access::write) return std::make_unique<PosixFile>(path, O_RDWR);
    make_folders(path.parent_path());
    const mode_t mode = access == Disk::Access::create_secret ? 0600 : 0644;
    return std::make_unique<PosixFile>(path, O_RDWR | O_CREAT | O_EXCL, mode);
}

std::unique_ptr<File> PosixDisk::open(const std::string& path, Access access) {
    return open_file(root_ / path, access);
}

bool PosixDisk::exists(const std::string& path) {
    return fs::exists(root_ / path);
}

std::vector<FolderEntry> PosixDisk::list(const std::string& folder) {
    std::vector<FolderEntry> entries;
    if (!exists(folder)) return entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_ / folder)) {
        struct stat status{};
        if (::lstat(entry.path().c_str(), &status) != 0) continue;  // It has just been removed.
        entries.push_back({entry.path().filename().string(), S_ISDIR(status.st_mode),
                           static_cast<std::uint64_t>(status.st_size), status.st_mtime});
    }
    return entries;
}

void PosixDisk::rename(const std::string& from, const std::string& to) {
    const fs::path source = root_ / from;
    const fs::path target = root_ / to;
    if (::rename(source.c_str(), target.c_str()) != 0) throw_disk_error("rename", source);
}

void PosixDisk::remove(const std::string& path) {
    std::error_code error;
    fs::remove(root_ / path, error);
    if (error) throw_disk_error("remove", root_ / path, error.value());
}

void PosixDisk::sync(const std::string& path) {
    const fs::path full = root_ / path;
    const PosixFile file{full, O_RDONLY};
    if (::fsync(file.descriptor()) != 0) throw_disk_error("sync", full);
}

std::int64_t PosixDisk::unix_time() {
    return std::time(nullptr);
}

FolderLock::FolderLock(const fs::path& folder) {
    using namespace std::chrono_literals;
    make_folders(folder);
    auto file = std::make_unique<PosixFile>(folder / "lock", O_RDWR | O_CREAT, 0600);
    // A server that has just been killed keeps its lock until the kernel has cleared it away.
    const auto deadline = std::chrono::steady_clock::now() + 1s;
    while (::flock(file->descriptor(), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK && errno != EINTR) throw_disk_error("lock", folder);
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error(fmt::format(
                "the data folder {} is in use by another server; stop that one or choose another "
                "folder with --data",
                printable(folder.string())));
        }
        std::this_thread::sleep_for(10ms);
    }
    file_ = std::move(file);
}

}  // namespace tickline
