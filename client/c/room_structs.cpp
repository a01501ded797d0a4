#include "client/c/room_structs.hpp"

namespace tickline {

static_assert(same(Widget::Kind::button, TICKLINE_WIDGET_BUTTON) &&
              same(Widget::Place::world, TICKLINE_PLACE_WORLD) &&
              same(FeedLine::Kind::team_chat, TICKLINE_LINE_TEAM_CHAT));

tickline_member member_of(const RosterEntry& entry) {
    return {.name = entry.name.c_str(),
            .team = entry.team.name.c_str(),
            .slot = entry.slot,
            .colour = entry.team.colour != 0 ? entry.team.colour : player_colour(entry.slot),
            .connected = entry.connected,
            .bot = entry.bot,
            .ready = entry.ready,
            .host = entry.host};
}

void RoomStructs::refresh(const RoomState& room) {
    if (room.revision() == room_.revision()) return;
    *this = {};
    room_ = room;
    for (const Widget& widget : room_.widgets()) {
        widgets.push_back({.text = widget.text.c_str(),
                           .command = widget.command.c_str(),
                           .kind = static_cast<std::int32_t>(widget.kind),
                           .place = static_cast<std::int32_t>(widget.place),
                           .colour = widget.colour,
                           .beside = widget.beside,
                           .fill = widget.fill,
                           .x = widget.at.x,
                           .y = widget.at.y,
                           .entity = or_none(widget.entity)});
    }
    for (const FeedLine& line : room_.lines()) {
        lines.push_back({.number = line.number,
                         .text = line.text.c_str(),
                         .speaker = line.speaker.c_str(),
                         .kind = static_cast<std::int32_t>(line.kind),
                         .slot = or_none(line.slot),
                         .colour = line.colour});
    }
    if (const std::optional<PartyInfo>& info = room_.party()) {
        party = {info->next_level.c_str(), info->gathering, info->chat_off};
        for (const std::string& level : info->levels) levels.push_back(level.c_str());
    }
    if (room_.results()) copy_results(*room_.results());
}

void RoomStructs::copy_results(const RoundResults& from) {
    results = {from.verdict.c_str(), from.replay.c_str(), from.round};
    ranked_.reserve(from.rows.size());  // So that no member moves.
    for (const RoundResults::Row& row : from.rows) {
        standings.push_back(
            {&ranked_.emplace_back(member_of(row.player)), row.score, row.finished});
    }
}

}  // namespace tickline
