#pragma once

#include <filesystem>

#include "server/journal/disk.hpp"

namespace tickline {

// Opens a regular file. Throws std::system_error.
std::unique_ptr<File> open_file(const std::filesystem::path& path, Disk::Access access);

// A real folder. Any thread may use it.
class PosixDisk final : public Disk {
public:
    explicit PosixDisk(std::filesystem::path root) : root_(std::move(root)) {}

    std::unique_ptr<File> open(const std::string& path, Access access) override;
    bool exists(const std::string& path) override;
    std::vector<FolderEntry> list(const std::string& folder) override;
    void rename(const std::string& from, const std::string& to) override;
    void remove(const std::string& path) override;
    void sync(const std::string& path) override;
    std::int64_t unix_time() override;

private:
    std::filesystem::path root_;
};

// Makes the data folder, and keeps other servers out of it until this process ends, however it
// does.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);  // Throws a message for the user.

private:
    std::unique_ptr<File> file_;
};

}  // namespace tickline
