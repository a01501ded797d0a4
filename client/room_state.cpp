#include "client/room_state.hpp"

#include <algorithm>

#include "base/plain_text.hpp"
#include "protocol/limits.hpp"
#include "protocol/widget_codec.hpp"
#include "protocol/wire.hpp"

namespace tickline {
namespace {

std::string shown(const flatbuffers::String* text) {
    return printable(view_of(text), max_chat_bytes);
}

// Members and standings have these in common.
RosterEntry entry_of(const auto& sent) {
    return {.slot = sent.slot(),
            .name = shown(sent.name()),
            .bot = sent.bot(),
            .team = {shown(sent.team()), sent.colour()}};
}

void apply_roster(const wire::Roster& changes, std::vector<RosterEntry>& roster) {
    if (changes.left() != nullptr) {
        for (const Slot slot : *changes.left()) {
            std::erase_if(roster, [&](const RosterEntry& entry) { return entry.slot == slot; });
        }
    }
    if (changes.members() == nullptr) return;
    for (const wire::Member* member : *changes.members()) {
        if (member->slot() >= max_players) continue;
        auto at = std::ranges::lower_bound(roster, member->slot(), {}, &RosterEntry::slot);
        if (at == roster.end() || at->slot != member->slot()) at = roster.emplace(at);
        *at = entry_of(*member);
        at->connected = member->connected();
        at->ready = member->ready();
        at->host = member->host();
    }
}

FeedLine line_of(const wire::Line& sent) {
    return {.kind = static_cast<FeedLine::Kind>(
                sent.kind() <= wire::LineKind::MAX ? sent.kind() : wire::LineKind::notice),
            .text = shown(sent.text()),
            .colour = sent.colour(),
            .speaker = shown(sent.speaker()),
            .slot = sent.slot()};
}

PartyInfo party_of(const wire::PartyState& sent, bool gathering) {
    constexpr std::size_t max_levels = 4096;
    PartyInfo party{gathering, sent.chat_off(), shown(sent.next_level())};
    if (sent.levels() == nullptr) return party;
    for (const flatbuffers::String* level : *sent.levels()) {
        if (party.levels.size() < max_levels) party.levels.push_back(shown(level));
    }
    return party;
}

RoundResults results_of(const wire::RoundOver& sent) {
    RoundResults results{sent.round(), {}, shown(sent.verdict()), shown(sent.replay())};
    if (sent.standings() == nullptr) return results;
    for (const wire::Standing* row : *sent.standings()) {
        if (results.rows.size() == max_players) break;
        results.rows.push_back({entry_of(*row), row->score(), row->finished()});
    }
    return results;
}

}  // namespace

bool RoomState::read(const wire::Message& message) {
    switch (message.body_type()) {
        case wire::Body::Welcome:
            roster_.clear();
            widgets_.clear();
            gathering_ = message.body_as_Welcome()->starts_at() == gathering_start;
            if (party_) party_->gathering = gathering_;
            break;
        case wire::Body::Roster:
            apply_roster(*message.body_as_Roster(), roster_);
            break;
        case wire::Body::Widgets:
            if (!apply_widget_changes(*message.body_as_Widgets(), widgets_)) return false;
            break;
        case wire::Body::Line:
            add_line(line_of(*message.body_as_Line()));
            break;
        case wire::Body::PartyState:
            party_ = party_of(*message.body_as_PartyState(), gathering_);
            break;
        case wire::Body::RoundOver:
            results_ = results_of(*message.body_as_RoundOver());
            break;
        default:
            return true;
    }
    ++revision_;
    return true;
}

void RoomState::add_notice(std::string text) {
    add_line({.kind = FeedLine::Kind::notice, .text = std::move(text)});
    ++revision_;
}

void RoomState::add_line(FeedLine line) {
    if (is_muted(line.speaker)) return;
    line.number = ++line_count_;
    if (lines_.size() == kept_lines) lines_.pop_front();
    lines_.push_back(std::move(line));
}

void RoomState::mute(const std::string& speaker, bool muted) {
    if (speaker.empty()) return;
    ++revision_;
    if (!muted) return static_cast<void>(muted_.erase(speaker));
    muted_.insert(speaker);
    std::erase_if(lines_, [&](const FeedLine& line) { return line.speaker == speaker; });
}

}  // namespace tickline
