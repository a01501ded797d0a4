#pragma once

#include <limits>
#include <map>

#include "server/journal/disk.hpp"

namespace tickline::test {

// A disk in memory that fills up, tears writes and loses power, the same way for the same seed.
// For one thread.
class FakeDisk final : public Disk {
public:
    static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

    explicit FakeDisk(std::uint64_t seed = 0) : random_(seed) {}

    std::unique_ptr<File> open(const std::string& path, Access access) override;
    bool exists(const std::string& path) override { return files_.contains(path); }
    std::vector<FolderEntry> list(const std::string& folder) override;
    void rename(const std::string& from, const std::string& to) override;
    void remove(const std::string& path) override;
    void sync(const std::string& path) override;
    std::int64_t unix_time() override { return clock; }

    // The process dies within the change after the next `changes`. That one is torn if it is a
    // write, and the disk then stays as it is, whatever is called, until restart().
    void die_after(std::uint64_t changes) { changes_left_ = changes; }
    [[nodiscard]] bool dead() const { return dead_; }
    void restart();
    // Also loses some of what has not been synced: the ends of files, and changes to folders.
    void cut_power();

    [[nodiscard]] std::vector<std::string> paths(std::string_view ending = {}) const;
    std::vector<std::uint8_t>& bytes(const std::string& path) { return files_.at(path)->bytes; }
    [[nodiscard]] std::uint64_t used() const;

    std::uint64_t capacity = unlimited;  // A write past it is torn, and fails.
    bool syncs_fail =
        false;  // As on Linux, no later sync then saves those bytes unless they are written again.
    std::int64_t clock = 1'800'000'000;
    std::uint64_t bytes_read = 0;
    std::uint64_t writes = 0;

private:
    struct Node {
        std::vector<std::uint8_t> bytes;
        std::size_t synced = 0;
        std::int64_t modified = 0;
        std::uint64_t lost_from = unlimited;
    };
    using Files = std::map<std::string, std::shared_ptr<Node>>;
    class OpenFile;

    bool survives_change();
    void change();
    std::shared_ptr<Node> find(const std::string& path) const;
    void sync_folder(const std::string& folder);
    std::uint64_t random_below(std::uint64_t limit);

    Files files_;
    Files synced_files_;
    std::uint64_t random_;
    std::uint64_t changes_left_ = unlimited;
    bool dead_ = false;
};

}  // namespace tickline::test
