#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "server/journal/disk.hpp"
#include "server/rooms/observer.hpp"

namespace tickline {

// Random ids are shown as 16 hexadecimal digits, since JSON numbers lose 64-bit values.
std::string id_text(std::uint64_t id);
std::string colour_text(Colour colour);  // "#rrggbb"
// Made of what recovery and moves keep, so an event that is told twice has the same. Empty for one
// that is not for the feed.
std::string feed_id(const RoomEvent& event);

// Joins, leaves and results, kept as JSON lines for a backend to poll. Readers see only what is
// safe from a power cut. One thread adds and stores, and any may read.
class Feed {
public:
    static constexpr const char* path = "events.jsonl";
    static constexpr std::size_t max_events = 10'000;
    static constexpr std::size_t max_bytes = 4 << 20;

    struct Entry {
        std::uint64_t sequence = 0;
        std::string id;
        std::string json;

        void fields(auto& visit) { visit(sequence, id, json); }
    };

    // Throws if the file is of a newer format. Lines that are torn or damaged are passed over.
    explicit Feed(Disk& disk);

    // Does nothing if the feed has an event of that id: the first word is final.
    void add(const RoomEvent& event);
    // Of another server's feed. Also ignores one that has been dropped here lately, or full feeds
    // would hand each other's oldest entries round for ever.
    void add_copy(const Entry& entry);
    // Shows what has been added to readers, or throws and leaves it for the next call.
    void store();
    // The body of GET /v1/events.
    [[nodiscard]] std::string page(std::uint64_t after, std::size_t limit) const;
    [[nodiscard]] std::vector<Entry> entries(std::uint64_t after, std::size_t limit) const;
    [[nodiscard]] std::optional<std::uint64_t> sequence_of(const std::string& id) const;
    [[nodiscard]] std::uint64_t newest() const;
    [[nodiscard]] bool has_dropped() const;  // Its oldest events, for its limits.

private:
    void load();
    [[nodiscard]] std::optional<std::uint64_t> admit(const std::string& id);
    void publish(Entry entry);
    void remember_dropped(const std::string& id);
    void rewrite_file(const std::string& added);

    Disk& disk_;
    std::unique_ptr<File> file_;  // Null until it has been written afresh.
    std::uint64_t file_size_ = 0;
    std::vector<Entry> unstored_;
    std::unordered_set<std::string> unstored_ids_;
    // Hashes of dropped ids, the newer ones first. Empty until a copy has come.
    std::vector<std::unordered_set<std::uint64_t>> dropped_;

    mutable std::mutex mutex_;  // For the rest, which only the adding thread changes.
    std::deque<Entry> entries_;
    std::unordered_map<std::string, std::uint64_t> sequences_;  // By id.
    std::size_t kept_bytes_ = 0;
    std::uint64_t newest_ = 0;
};

}  // namespace tickline
