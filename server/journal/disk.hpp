#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recording/source.hpp"

namespace tickline {

class File : public ByteSource {
public:
    // A failure may leave any first part of `bytes` written.
    virtual void write(std::uint64_t offset, Bytes bytes) = 0;
    virtual void truncate(std::uint64_t size) = 0;
};

struct FolderEntry {
    std::string name;
    bool is_folder = false;
    std::uint64_t size = 0;
    std::int64_t modified_unix = 0;
};

// The data folder, as the journal sees it. Paths are relative to it, with '/' between their parts.
// Any call may be slow, and fails by throwing std::system_error. What has been written survives the
// process; only what has been synced survives a power cut.
class Disk {
public:
    enum class Access : std::uint8_t {
        read,
        write,
        create,         // A new file, and the folders above it.
        create_secret,  // The same, readable by its owner alone.
    };

    virtual std::unique_ptr<File> open(const std::string& path, Access access) = 0;
    [[nodiscard]] virtual bool exists(const std::string& path) = 0;
    virtual std::vector<FolderEntry> list(
        const std::string& folder) = 0;  // Empty if it is missing.
    virtual void rename(const std::string& from, const std::string& to) = 0;
    virtual void remove(const std::string& path) = 0;  // A file or empty folder, which may be gone.
    virtual void sync(const std::string& path) = 0;    // A file's bytes, or a folder's entries.
    [[nodiscard]] virtual std::int64_t unix_time() = 0;  // Seconds, by the clock that dates files.

protected:
    ~Disk() = default;
};

}  // namespace tickline
