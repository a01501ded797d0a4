// What a room's clients get to read: chat, the game's remarks and widgets, and results. Chat goes
// from link to link and nowhere else, so no log or recording has it.

#include <fmt/format.h>

#include <algorithm>

#include "protocol/widget_codec.hpp"
#include "server/rooms/room.hpp"

namespace tickline {
namespace {

constexpr Tick ticks_between_widgets = 6;
constexpr std::size_t max_held_remarks = 64;

bool is_among(const Player* player, const Audience& audience) {
    if (audience.player != no_slot && (player == nullptr || player->seat.slot != audience.player)) {
        return false;
    }
    return audience.team.empty() || (player != nullptr && player->team.name == audience.team);
}

void send_line(std::span<Session* const> sessions, const wire::LineT& line, const Audience& to) {
    const std::vector<std::uint8_t> message = encode_message(line);
    for (const Session* session : sessions) {
        if (is_among(session->player, to)) session->link->send_reliable(message);
    }
}

}  // namespace

void Room::receive(Session& session, const wire::Chat& chat, Time now) {
    const Player* const speaker = session.player;
    const std::string_view typed = view_of(chat.text());
    const auto refuse = [&](std::string why) { send_notice(*session.link, std::move(why)); };
    if (party_.chat_off) return refuse("The host has turned chat off.");
    if (auto fault = fault_in_name("message", typed, {max_chat_characters, max_chat_bytes})) {
        return refuse(*std::move(fault));
    }
    if (chat.team() && (speaker == nullptr || speaker->team.name.empty())) {
        return refuse("You are in no team.");
    }
    wire::LineT line;
    line.text = tidy_name(typed);
    if (line.text.empty()) return;
    if (!session.chat_pace.take(now, 1, 5) || !chat_pace_.take(now, 20, 40)) {
        return refuse("That was too much at once, and nobody got it.");
    }

    line.kind = chat.team() ? wire::LineKind::team_chat : wire::LineKind::chat;
    if (speaker != nullptr) {
        line.speaker = speaker->seat.name;
        line.slot = speaker->seat.slot;
        line.colour = speaker->team.colour;
    } else {
        // A spectator may have any name, a player's too.
        const std::string& name = session.request.name;
        line.speaker = fmt::format("{} (watching)", name.empty() ? "Someone" : name);
    }
    send_line(audience_, line, {.team = chat.team() ? speaker->team.name : ""});
}

// A newcomer is welcomed some ticks after the step in which the game may have greeted it.
void Room::tell_remarks(const Events& events) const {
    for (const Remark& remark : events.remarks) {
        wire::LineT line;
        line.text = printable(remark.text, max_shown_text_bytes);
        line.colour = remark.colour;
        const Audience to{remark.to.player, shown_team({remark.to.team}).name};
        send_line(audience_, line, to);
        for (Session* session : unwelcomed_) {
            if (is_among(session->player, to) && session->remarks.size() < max_held_remarks)
                session->remarks.push_back(line);
        }
    }
}

void Room::tell_everyone(const std::string& notice) const {
    for (const Session* session : audience_) send_notice(*session->link, notice);
}

void Room::tell_results(const RoomEvent& round) const {
    wire::RoundOverT results;
    results.round = round.round;
    results.verdict = round.verdict;
    for (const RoomEvent::Standing& standing : round.standings) {
        wire::StandingT& row = *results.standings.emplace_back(std::make_unique<wire::StandingT>());
        row.slot = standing.result.slot;
        row.name = standing.player;
        row.score = standing.result.score;
        row.finished = standing.result.finished;
        row.bot = standing.bot;
        row.team = standing.team.name;
        row.colour = standing.team.colour;
    }
    std::vector<std::uint8_t> message;
    for (const Session* session : audience_) {
        std::string replay;
        if (journal_ && context_.name_replay) {
            const Player* player = session->player;
            replay = context_.name_replay(spec_, world_->level().game(), round.round,
                                          player != nullptr ? player->seat.join_id : 0);
        }
        if (message.empty() || replay != results.replay) {
            results.replay = std::move(replay);
            message = encode_message(results);
        }
        session->link->send_reliable(message);
    }
}

void Room::send_widgets(Session& session, const Scene& shown) {
    if (tick_ < session.widgets_due || party_.gathers()) return;
    // Epochs are numbered in a row, so the clients' turns are spread over the ticks.
    session.widgets_due =
        tick_ + ticks_between_widgets - ((tick_ + session.epoch) % ticks_between_widgets);
    std::vector<Widget>& widgets = context_.widgets;
    world_->show(session.player != nullptr ? session.watched : no_slot, widgets);
    std::erase_if(widgets, [&](const Widget& widget) {
        return widget.entity != no_entity && shown.entity(widget.entity) == nullptr;
    });
    if (widgets.size() > max_widgets) throw std::logic_error("show() gives over 512 widgets");
    if (widgets == session.widgets) return;

    const std::vector<std::uint8_t> message =
        encode_message(widget_changes(session.widgets, widgets));
    session.link->send_reliable(message);
    session.snapshots.charge(message.size());
    session.widgets = widgets;
}

}  // namespace tickline
