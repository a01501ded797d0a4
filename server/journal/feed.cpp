#include "server/journal/feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "base/plain_text.hpp"
#include "server/journal/layout.hpp"
#include "server/journal/whole_file.hpp"

namespace tickline {
namespace {

constexpr int feed_format_version = 1;

void add_team(nlohmann::ordered_json& player, const Team& team) {
    if (!team.name.empty()) player["team"] = team.name;
    if (team.colour != 0) player["colour"] = colour_text(team.colour);
}

std::string line_of(const nlohmann::ordered_json& entry) {
    return entry.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

std::optional<nlohmann::ordered_json> feed_entry_for(const RoomEvent& event) {
    using Kind = RoomEvent::Kind;
    nlohmann::ordered_json entry;
    const auto begin = [&](const char* type) {
        entry = {{"id", feed_id(event)},
                 {"type", type},
                 {"room", event.room},
                 {"room_id", id_text(event.room_id)},
                 {"tick", event.tick}};
    };
    if (event.kind == Kind::joined || event.kind == Kind::left) {
        begin(event.kind == Kind::joined ? "joined" : "left");
        entry["player"] = event.player;
        entry["player_id"] = id_text(event.join_id);
        if (!event.subject.empty()) entry["subject"] = event.subject;
        add_team(entry, event.team);
    } else if (event.kind == Kind::room_opened || event.kind == Kind::room_closed) {
        begin(event.kind == Kind::room_opened ? "room_opened" : "room_closed");
    } else if (event.kind == Kind::round_over) {
        begin("round_over");
        entry["round"] = event.round;
        entry["results"] = nlohmann::ordered_json::array();
        for (const auto& [result, player, join_id, subject, team, bot] : event.standings) {
            entry["results"].push_back({{"player", player},
                                        {"player_id", id_text(join_id)},
                                        {"score", result.score},
                                        {"finished", result.finished}});
            if (!subject.empty()) entry["results"].back()["subject"] = subject;
            if (bot) entry["results"].back()["bot"] = true;
            add_team(entry["results"].back(), team);
        }
        if (!event.verdict.empty()) entry["verdict"] = event.verdict;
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

std::string colour_text(Colour colour) {
    return fmt::format("#{:06x}", colour >> 8);
}

std::string feed_id(const RoomEvent& event) {
    switch (event.kind) {
        case RoomEvent::Kind::joined:
            return id_text(event.join_id) + "-joined";
        case RoomEvent::Kind::left:
            return id_text(event.join_id) + "-left";
        case RoomEvent::Kind::room_opened:
            return id_text(event.room_id) + "-room_opened";
        case RoomEvent::Kind::room_closed:
            return id_text(event.room_id) + "-room_closed";
        case RoomEvent::Kind::round_over:
            return fmt::format("{}-round_over-{}", id_text(event.room_id), event.round);
        default:
            return {};
    }
}

Feed::Feed(Disk& disk) : disk_(disk) {
    if (disk_.exists(path)) load();
}

void Feed::load() {
    // The last server may have died between a write and its sync, and readers are about to see it.
    disk_.sync(path);
    disk_.sync(data_folder);
    std::istringstream lines{read_tail(disk_, path, 8 * max_bytes)};
    for (std::string line; std::getline(lines, line);) {
        const auto parsed = nlohmann::ordered_json::parse(line, nullptr, false);
        if (!parsed.is_object()) continue;
        if (parsed.contains("format_version") && parsed["format_version"] != feed_format_version) {
            throw std::runtime_error(fmt::format("{} was written by a newer version", path));
        }
        if (!parsed.contains("sequence") || !parsed["sequence"].is_number_unsigned() ||
            !parsed.contains("id") || !parsed["id"].is_string()) {
            continue;
        }
        Entry entry{parsed["sequence"].get<std::uint64_t>(), parsed["id"].get<std::string>(),
                    std::move(line)};
        if (entry.sequence <= newest_) continue;
        publish(std::move(entry));
    }
}

void Feed::add(const RoomEvent& event) {
    std::optional<nlohmann::ordered_json> entry = feed_entry_for(event);
    if (!entry) return;
    const std::string id = feed_id(event);
    const std::optional<std::uint64_t> sequence = admit(id);
    if (!sequence) return;
    (*entry)["sequence"] = *sequence;
    unstored_.push_back({*sequence, id, line_of(*entry)});
}

void Feed::add_copy(const Entry& entry) {
    dropped_.resize(2);
    const std::uint64_t hash = hash_bytes(text_bytes(entry.id));
    if (dropped_[0].contains(hash) || dropped_[1].contains(hash)) return;
    auto parsed = nlohmann::ordered_json::parse(entry.json, nullptr, false);
    const std::optional<std::uint64_t> sequence =
        parsed.is_object() ? admit(entry.id) : std::nullopt;
    if (!sequence) return;
    parsed["sequence"] = *sequence;
    unstored_.push_back({*sequence, entry.id, line_of(parsed)});
}

// The next entry's number, unless the id is known.
std::optional<std::uint64_t> Feed::admit(const std::string& id) {
    if (sequences_.contains(id) || !unstored_ids_.insert(id).second) return std::nullopt;
    return newest_ + unstored_.size() + 1;
}

void Feed::store() {
    if (unstored_.empty()) return;
    std::string added;
    for (const Entry& entry : unstored_) added += entry.json + '\n';
    // After a failure the file is written afresh: a second sync may only pretend to succeed.
    std::unique_ptr<File> file = std::move(file_);
    if (file && file_size_ <= 2 * max_bytes) {
        file->write(file_size_, text_bytes(added));
        disk_.sync(path);
        file_size_ += added.size();
        file_ = std::move(file);
    } else {
        rewrite_file(added);
    }
    for (Entry& entry : std::exchange(unstored_, {})) publish(std::move(entry));
    unstored_ids_.clear();
}

void Feed::publish(Entry entry) {
    const std::scoped_lock lock(mutex_);
    newest_ = entry.sequence;
    sequences_[entry.id] = entry.sequence;
    kept_bytes_ += entry.json.size();
    entries_.push_back(std::move(entry));
    while (entries_.size() > max_events || kept_bytes_ > max_bytes) {
        kept_bytes_ -= entries_.front().json.size();
        sequences_.erase(entries_.front().id);
        if (!dropped_.empty()) remember_dropped(entries_.front().id);
        entries_.pop_front();
    }
}

void Feed::remember_dropped(const std::string& id) {
    if (dropped_[0].size() >= 3 * max_events) dropped_[1] = std::exchange(dropped_[0], {});
    dropped_[0].insert(hash_bytes(text_bytes(id)));
}

void Feed::rewrite_file(const std::string& added) {
    std::string text = fmt::format("{{\"format_version\":{}}}\n", feed_format_version);
    for (const Entry& entry : entries_) text += entry.json + '\n';
    text += added;
    file_ = replace_file(disk_, path, text, Disk::Access::create);
    file_size_ = text.size();
}

std::vector<Feed::Entry> Feed::entries(std::uint64_t after, std::size_t limit) const {
    const std::scoped_lock lock(mutex_);
    const auto first = std::ranges::upper_bound(entries_, after, {}, &Entry::sequence);
    return {first, first + std::min(entries_.end() - first, static_cast<std::ptrdiff_t>(limit))};
}

std::optional<std::uint64_t> Feed::sequence_of(const std::string& id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = sequences_.find(id);
    return found != sequences_.end() ? std::optional{found->second} : std::nullopt;
}

std::uint64_t Feed::newest() const {
    const std::scoped_lock lock(mutex_);
    return newest_;
}

bool Feed::has_dropped() const {
    const std::scoped_lock lock(mutex_);
    return newest_ > entries_.size();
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
