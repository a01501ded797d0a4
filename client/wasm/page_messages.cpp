#include "client/wasm/page_messages.hpp"

#include "protocol/picture_codec.hpp"
#include "protocol/stage_codec.hpp"
#include "protocol/widget_codec.hpp"

namespace tickline {
namespace {

// Members and standings have these in common.
void describe_player(const RosterEntry& entry, auto& row) {
    row.slot = entry.slot;
    row.name = entry.name;
    row.bot = entry.bot;
    row.team = entry.team.name;
    row.colour = entry.team.colour;
}

}  // namespace

ClientOptions options_from(const wire::Join& join) {
    ClientOptions options;
    options.room = view_of(join.room());
    options.name = view_of(join.name());
    options.level = view_of(join.level());
    options.password = view_of(join.password());
    options.token = view_of(join.token());
    options.data = view_of(join.data());
    options.intent = join.intent();
    options.settings = view_of(join.settings());
    options.gather = join.gather();
    options.spectate = join.role() == wire::Role::spectator;
    if (const auto* ticket = join.ticket()) options.ticket.assign(ticket->begin(), ticket->end());
    return options;
}

wire::WelcomeT welcome_for_page(const ClientRoom& room, Bytes ticket) {
    wire::WelcomeT welcome;
    welcome.room = room.room;
    welcome.slot = room.slot;
    welcome.ticket.assign(ticket.begin(), ticket.end());
    welcome.input = to_wire(room.input);
    welcome.level_name = room.level;
    welcome.name = room.name;
    welcome.stage = unpacked_stage(room.stage);
    return welcome;
}

wire::RosterT roster_for_page(const std::vector<RosterEntry>& roster) {
    wire::RosterT all;
    for (const RosterEntry& entry : roster) {
        wire::MemberT& member = *all.members.emplace_back(std::make_unique<wire::MemberT>());
        describe_player(entry, member);
        member.connected = entry.connected;
        member.ready = entry.ready;
        member.host = entry.host;
    }
    return all;
}

wire::WidgetsT widgets_for_page(const std::vector<Widget>& widgets) {
    return widget_changes({}, widgets);
}

wire::PartyStateT party_for_page(const PartyInfo& party) {
    wire::PartyStateT state;
    state.chat_off = party.chat_off;
    state.next_level = party.next_level;
    state.levels = party.levels;
    return state;
}

wire::RoundOverT results_for_page(const RoundResults& results) {
    wire::RoundOverT over;
    over.round = results.round;
    over.verdict = results.verdict;
    over.replay = results.replay;
    for (const RoundResults::Row& row : results.rows) {
        wire::StandingT& shown = *over.standings.emplace_back(std::make_unique<wire::StandingT>());
        describe_player(row.player, shown);
        shown.score = row.score;
        shown.finished = row.finished;
    }
    return over;
}

wire::LineT line_for_page(const FeedLine& line) {
    wire::LineT shown;
    shown.kind = static_cast<wire::LineKind>(line.kind);
    shown.text = line.text;
    shown.colour = line.colour;
    shown.speaker = line.speaker;
    shown.slot = line.slot;
    return shown;
}

wire::FullSnapshotT frame_for_page(const Frame& frame) {
    wire::FullSnapshotT picture = whole_snapshot(frame.scene, frame.view);
    for (const Cue& cue : frame.cues) picture.cues.emplace_back(cue.player, cue.sound, 0);
    return picture;
}

}  // namespace tickline
