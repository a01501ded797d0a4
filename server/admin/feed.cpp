#include "server/admin/feed.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/plain_text.hpp"

namespace tickline {
namespace {

constexpr int feed_format_version = 1;

// An event's id is made of what recovery and moves keep, so one that is told twice has the same id.
std::optional<nlohmann::ordered_json> feed_entry_for(const RoomEvent& event) {
    using Kind = RoomEvent::Kind;
    nlohmann::ordered_json entry;
    const auto begin = [&](const char* type, std::uint64_t subject,
                           const std::string& suffix = {}) {
        entry = {{"id", fmt::format("{}-{}{}", id_text(subject), type, suffix)},
                 {"type", type},
                 {"room", event.room},
                 {"room_id", id_text(event.room_id)},
                 {"tick", event.tick}};
    };
    if (event.kind == Kind::joined || event.kind == Kind::left) {
        begin(event.kind == Kind::joined ? "joined" : "left", event.join_id);
        entry["player"] = event.player;
        entry["player_id"] = id_text(event.join_id);
    } else if (event.kind == Kind::room_opened || event.kind == Kind::room_closed) {
        begin(event.kind == Kind::room_opened ? "room_opened" : "room_closed", event.room_id);
    } else if (event.kind == Kind::round_over) {
        begin("round_over", event.room_id, fmt::format("-{}", event.round));
        entry["round"] = event.round;
        entry["results"] = nlohmann::ordered_json::array();
        for (const auto& [result, player, join_id] : event.standings) {
            entry["results"].push_back({{"player", player},
                                        {"player_id", id_text(join_id)},
                                        {"score", result.score},
                                        {"finished", result.finished}});
        }
    } else {
        return std::nullopt;
    }
    const bool ends = event.kind == Kind::left || event.kind == Kind::room_closed;
    if (!event.detail.empty()) entry[ends ? "reason" : "level"] = printable(event.detail);
    return entry;
}

}  // namespace

std::string id_text(std::uint64_t id) {
    return fmt::format("{:016x}", id);
}

Feed::Feed(std::filesystem::path file) : path_(std::move(file)) {
    std::ifstream stored(path_);
    for (std::string line; std::getline(stored, line);) {
        const auto parsed = nlohmann::ordered_json::parse(line, nullptr, false);
        if (!parsed.is_object()) continue;
        if (parsed.contains("format_version") && parsed["format_version"] != feed_format_version) {
            throw std::runtime_error(path_.string() + " was written by a newer version");
        }
        if (!parsed.contains("sequence") || !parsed["sequence"].is_number_unsigned()) continue;
        const auto sequence = parsed["sequence"].get<std::uint64_t>();
        if (sequence > newest_) keep({sequence, std::move(line)});
    }
    rewrite_file();
}

Feed::~Feed() try {
    if (!file_) rewrite_file();
} catch (const std::exception&) {
    return;
}

void Feed::add(const RoomEvent& event) {
    std::optional<nlohmann::ordered_json> entry = feed_entry_for(event);
    if (!entry) return;
    // Only this thread changes the entries, so it reads them, and writes the file, without the
    // lock.
    (*entry)["sequence"] = newest_ + 1;
    const std::string line =
        entry->dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    keep({newest_ + 1, line});
    appended_bytes_ += line.size();
    if (appended_bytes_ <= max_bytes && file_ << line << '\n' << std::flush) return;
    if (std::chrono::steady_clock::now() >= retry_at_) rewrite_file();
}

void Feed::keep(Entry entry) {
    const std::scoped_lock lock(mutex_);
    newest_ = entry.sequence;
    kept_bytes_ += entry.json.size();
    entries_.push_back(std::move(entry));
    while (entries_.size() > max_events || kept_bytes_ > max_bytes) {
        kept_bytes_ -= entries_.front().json.size();
        entries_.pop_front();
    }
}

void Feed::rewrite_file() {
    const std::filesystem::path draft = path_.string() + ".new";
    file_ = std::ofstream(draft);
    file_ << fmt::format("{{\"format_version\":{}}}\n", feed_format_version);
    for (const Entry& entry : entries_) file_ << entry.json << '\n';
    std::error_code error;
    if (file_.flush()) std::filesystem::rename(draft, path_, error);
    appended_bytes_ = 0;
    const bool failed_before = std::exchange(retry_at_, {}) != Time{};
    if (file_ && !error) return;

    file_.close();
    file_.setstate(std::ios::failbit);
    std::filesystem::remove(draft, error);
    retry_at_ = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    if (!failed_before) spdlog::warn("cannot write {}: events wait in memory", path_.string());
}

std::string Feed::page(std::uint64_t after, std::size_t limit) const {
    const std::scoped_lock lock(mutex_);
    // A cursor from the future belongs to a feed that was lost, so the reader starts over.
    const bool lost = after > newest_;
    std::uint64_t next = lost ? 0 : after;
    auto entry = std::ranges::upper_bound(entries_, next, {}, &Entry::sequence);
    const bool missed = lost || (entry != entries_.end() && entry->sequence != after + 1);
    std::string events;
    for (; entry != entries_.end() && limit > 0; ++entry, --limit) {
        events += (events.empty() ? "" : ",") + entry->json;
        next = entry->sequence;
    }
    return fmt::format(R"({{"events":[{}],"next":{},"missed":{}}})", events, next, missed);
}

}  // namespace tickline
