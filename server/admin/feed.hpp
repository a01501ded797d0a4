#pragma once

#include <deque>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>

#include "base/time.hpp"
#include "server/rooms/observer.hpp"

namespace tickline {

// Random ids are shown as 16 hexadecimal digits, since JSON numbers lose 64-bit values.
std::string id_text(std::uint64_t id);

// Joins, leaves and results, kept for a backend to poll. It is stored as JSON lines, so neither a
// crash nor a restart loses what has not been fetched. One thread adds, and any may read.
class Feed {
public:
    static constexpr std::size_t max_events = 10'000;
    static constexpr std::size_t max_bytes = 4 << 20;

    // Throws if the file is of a newer format. Lines that are torn or damaged are passed over.
    explicit Feed(std::filesystem::path file);
    ~Feed();

    void add(const RoomEvent& event);
    // The body of GET /v1/events.
    [[nodiscard]] std::string page(std::uint64_t after, std::size_t limit) const;

private:
    struct Entry {
        std::uint64_t sequence = 0;
        std::string json;
    };

    void keep(Entry entry);
    void rewrite_file();

    std::filesystem::path path_;
    mutable std::mutex mutex_;
    std::deque<Entry> entries_;
    std::size_t kept_bytes_ = 0;
    std::uint64_t newest_ = 0;
    std::ofstream file_;
    std::size_t appended_bytes_ = 0;
    Time retry_at_{};  // Of a file that has failed.
};

}  // namespace tickline
