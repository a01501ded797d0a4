// The path of every tick: inputs in, one step, snapshots out. In a steady tick it allocates
// nothing.

#include <algorithm>

#include "base/plain_text.hpp"
#include "server/rooms/room.hpp"

namespace tickline {
namespace {

// By the server's own clock, and once for each snapshot, so that a stale answer proves nothing.
void measure_lag(const InputMessage& inputs, Tick stepped, Session& session) {
    constexpr Tick max_lag = 2 * ticks_per_second;
    if (inputs.ack_tick <= session.lag_tick || inputs.ack_tick > stepped) return;
    const auto sample =
        static_cast<int>(std::min(stepped - inputs.ack_tick, max_lag) * 1000 / ticks_per_second);
    session.lag_ms =
        session.lag_tick < 0 ? sample : session.lag_ms + ((sample - session.lag_ms) / 8);
    session.lag_tick = inputs.ack_tick;
}

// How long ago its player can have seen what an input answers that is `lead` ticks early. A client
// draws a little behind its newest snapshot, and an input that was held up has lost its lead.
std::int16_t justified_seen_ms(int lag_ms, Tick lead) {
    constexpr int playback_allowance_ms = 100;
    constexpr Tick usual_lead = 3;
    return static_cast<std::int16_t>(lag_ms + playback_allowance_ms +
                                     (std::max(lead, usual_lead) * 1000 / ticks_per_second));
}

// Newest first, as far back as the newest tick already stepped: older ones can change nothing.
void offer_runs(const InputMessage& inputs, const InputLayout& layout, Tick stepped,
                Session& session) {
    InputBuffer& buffer = session.player->inputs;
    const std::size_t seen = layout.seen_axis();
    if (seen < max_axes) measure_lag(inputs, stepped, session);
    const Tick oldest_useful = std::min(stepped, inputs.newest_tick);
    Tick run_end = inputs.newest_tick;
    for (const InputMessage::Run& run : inputs.runs) {
        if (run_end < oldest_useful) break;
        const Input input = layout.limit(run.input);
        const Tick run_start = run_end - run.ticks + 1;
        const Tick last = std::min(run_end, stepped + InputBuffer::depth);
        for (Tick tick = std::max(run_start, oldest_useful); tick <= last; ++tick) {
            Input bounded = input;
            if (seen < max_axes) {
                bounded.axes[seen] =
                    std::min(input.axes[seen], justified_seen_ms(session.lag_ms, tick - stepped));
            }
            buffer.offer(tick, bounded, tick == inputs.newest_tick ? inputs.view_hash : 0, stepped);
        }
        run_end = run_start - 1;
    }
}

}  // namespace

void Room::receive_inputs(Session& session, Bytes message, Time next_step, Time now) {
    InputMessage& inputs = context_.received_inputs;
    const InputsRead read = read_inputs(message, session.epoch, tick_, inputs);
    if (read == InputsRead::malformed) return context_.stats.bad_messages.add();
    if (read == InputsRead::other_epoch || !session.welcomed) return;
    session.snapshots.acknowledge(inputs.ack_tick, inputs.ack_bits, now);
    if (session.player == nullptr || inputs.runs.empty()) return;

    const InputLayout& layout = world_->level().game().input;
    if (inputs.axes != layout.axes.size()) return context_.stats.bad_messages.add();
    offer_runs(inputs, layout, tick_, session);

    const Tick newest = inputs.newest_tick;
    if (newest > tick_ + InputBuffer::depth) context_.stats.inputs_too_early.add();
    // A little behind the last report is a reordered datagram; far behind, a clock that was reset.
    InputReport& report = session.report;
    if (newest > report.newest_tick || newest < report.newest_tick - InputBuffer::depth) {
        constexpr Tick minute = 60 * ticks_per_second;
        const Tick ahead = std::clamp(newest - (tick_ + 1), -minute, minute);
        // While the room is behind, the input has waited in the socket for an unknown time, and the
        // step will soon be on time again. Neither should move the client's clock.
        const Duration by_schedule = next_step - now + duration_of(ahead);
        report.newest_tick = newest;
        report.lead =
            std::clamp(report.lead, by_schedule, std::max(by_schedule, duration_of(ahead)));
    }
}

void Room::receive(Session& session, const wire::Command& command) {
    if (session.player == nullptr) return context_.stats.bad_messages.add();
    Player& player = *session.player;
    // After a welcome, those that wait here come again.
    const std::size_t expected = player.seat.commands + player.commands.size();
    if (command.number() < expected) return;
    const std::string_view text = view_of(command.text());
    if (command.number() > expected || player.commands.size() >= max_commands_in_flight ||
        text.size() > max_command_bytes || !is_plain_text(text)) {
        return context_.stats.bad_messages.add();
    }
    player.commands.emplace_back(text);
}

bool Room::rest() {
    const bool rests =
        audience_.empty() && unwelcomed_.empty() && settled() && (age_ + 1) % ticks_per_second != 0;
    if (rests) ++age_;
    return rests;
}

void Room::tick(Time now) {
    const Events& events = context_.events;
    ++tick_;
    ++age_;
    prefetch();
    fill_seats();
    gather_inputs();
    world_->step(context_.inputs, context_.requests, context_.events);
    follow_step();
    if (journal_) journal_->on_tick(tick_, context_.inputs, context_.requests, *world_, events);

    remove_leavers();
    announce_roster();
    tell_remarks(events);
    if (events.change_level) change_level();
    if (restart_on_) restart();
    seats_ = world_->seats();
    if (party_.hosted) tend_party();
    welcome_newcomers();
    pose();
    broadcast(now);
    let_bots_think();

    over_ = events.room_over;
    context_.stats.room_ticks.add();
    context_.stats.refused_spawns.add(events.refused_spawns);
}

void Room::prefetch() const {
    for (const auto& player : players_) player->prefetch(tick_);
    for (const Session* session : audience_) tickline::prefetch(session);
}

// While the party holds the world still, it steps only to take in who has come or gone.
void Room::gather_inputs() {
    const GameType& game = world_->level().game();
    const bool held = party_.holds(tick_);
    context_.inputs.clear();
    context_.requests.clear();
    for (const auto& owned : players_) {
        Player& player = *owned;
        InputBuffer::Taken taken = player.inputs.take(tick_);
        if (Session* session = player.session) {
            session->report.on_time = taken.on_time;
            session->expected_view_hash = taken.view_hash;
            if (session->report.newest_tick >= 0) {
                (taken.on_time ? context_.stats.inputs_on_time : context_.stats.inputs_late).add();
            }
        } else if (player.bot) {
            taken.input = game.input.limit(player.bot->held);
        } else if (player.presence == Presence::playing) {
            count_absence(player);
        }
        context_.inputs.push_back(
            {player.seat.slot, player.presence, held ? game.input.limit({}) : taken.input});
        if (player.presence == Presence::joining && game.takes_joiners) {
            context_.requests.joins.push_back({player.seat.slot, player.seat.joiner()});
        }
        if (!player.commands.empty() && !held) take_command(player);
    }
    context_.requests.hold = held && settled();
}

void Room::count_absence(Player& player) {
    if (player.has_quit && (player.status != PlayerStatus::out || audience_.empty())) {
        return release(player, "left");
    }
    if (!is_long_absent(player)) return;
    player.claim = {};
    player.address_claim = {};
    if (age_ - player.absent_since > resume_ticks) release(player, "timed_out");
}

void Room::take_command(Player& player) {
    if (age_ < player.next_command_at) return;
    player.next_command_at = age_ + ticks_between_commands;
    // Also if the game takes none, since recovery counts a seat's commands by the recording.
    context_.requests.commands.push_back({player.seat.slot, std::move(player.commands.front())});
    player.commands.erase(player.commands.begin());
    wire::CommandsTakenT taken;
    taken.count = ++player.seat.commands;
    if (player.session != nullptr && player.session->welcomed) {
        player.session->link->send_reliable(encode_message(taken));
    }
}

void Room::follow_step() {
    const bool has_teams = world_->level().game().has_teams;
    for (const auto& player : players_) {
        if (has_teams && player->presence != Presence::leaving) {
            if (Team team = world_->team(player->seat.slot); team != player->team) {
                team = shown_team(std::move(team));
                if (team != player->team) roster_changes_.push_back(player->seat.slot);
                player->team = std::move(team);
            }
        }
        if (player->presence != Presence::joining) continue;
        player->presence = Presence::playing;
        if (journal_) journal_->on_seat(player->seat);
        report(RoomEvent::Kind::joined, {}, player.get());
    }
    if (!context_.events.round_over) return;
    ++rounds_;
    report(RoomEvent::Kind::round_over, level_name_);
}

void Room::welcome_newcomers() {
    std::erase_if(unwelcomed_, [&](Session* session) {
        if (!is_safe(session->player->seated_at)) return false;
        welcome(*session);
        return true;
    });
}

void Room::remove_leavers() {
    std::erase_if(players_, [&](const auto& player) {
        if (player->presence != Presence::leaving) return false;
        roster_changes_.push_back(player->seat.slot);
        if (player->seat.bot) --bots_;
        return true;
    });
}

// One message a tick, however many came and went.
void Room::announce_roster() {
    if (roster_changes_.empty()) return;
    std::ranges::sort(roster_changes_);
    roster_changes_.erase(std::ranges::unique(roster_changes_).begin(), roster_changes_.end());
    const std::vector<std::uint8_t> message = roster_of(roster_changes_);
    std::vector<std::uint8_t> whole;
    for (Session* session : audience_) {
        const bool due = std::exchange(session->roster_due, false);
        if (due && whole.empty()) whole = whole_roster();
        session->link->send_reliable(due ? whole : message);
    }
    roster_changes_.clear();
}

void Room::pose() {
    Scene& scene = context_.scene;
    world_->pose(scene);
    if (world_->level().game().has_secrets) {
        viewpoints_.forget_unused(tick_);
    } else {
        snapshots_.record(tick_, scene, context_.events.cues);
    }
    const bool results_are_over = phase_ == Phase::results && scene.phase != Phase::results;
    if (results_are_over && !party_.next_level.empty()) restart_on_ = party_.next_level;
    phase_ = scene.phase;

    auto view = scene.players.begin();
    for (const auto& player : players_) {
        while (view != scene.players.end() && view->slot < player->seat.slot) ++view;
        if (view == scene.players.end() || view->slot != player->seat.slot) continue;
        player->score = view->score;
        player->status = view->status;
    }
}

Viewer Room::viewer_of(const Session& session) const {
    return {session.watched != no_slot ? world_->viewpoint(session.watched) : public_viewpoint,
            session.player == nullptr};
}

Viewpoints::Share& Room::share_for(Viewer viewer) {
    return viewpoints_.share(viewer, tick_, *world_, context_.scene);
}

void Room::broadcast(Time now) {
    RoomStats& stats = context_.stats;
    const GameType& game = world_->level().game();
    if (!audience_.empty()) audience_.front()->prepare_to_send();
    for (std::size_t i = 0; i < audience_.size(); ++i) {
        if (i + 1 < audience_.size()) audience_[i + 1]->prepare_to_send();
        Session& session = *audience_[i];
        if (session.player == nullptr && player(session.watched) == nullptr) {
            session.watched = players_.empty() ? no_slot : players_.front()->seat.slot;
        }
        SnapshotSource* source = &snapshots_;
        const Scene* shown = &context_.scene;
        if (game.has_secrets) {
            const Viewer viewer = viewer_of(session);
            if (std::exchange(session.viewer, viewer) != viewer) session.snapshots.restart();
            Viewpoints::Share& share = share_for(viewer);
            source = &share.snapshots(*world_, context_.events.cues);
            shown = &share.scene();
        }
        const SnapshotSent sent =
            session.snapshots.send(*source, session.watched, session.report, *session.link, now);
        stats.snapshots[static_cast<std::size_t>(sent.kind)].add();
        stats.entities_deferred.add(sent.entities_deferred);
        stats.cues_dropped.add(sent.cues_dropped);
        const bool link_has_room = sent.kind != SnapshotKind::none;
        if (game.has_widgets && link_has_room) send_widgets(session, *shown);
        if (session.predicts) sync_view(session, link_has_room);
    }
}

void Room::sync_view(Session& session, bool link_has_room) {
    // Until shortly before the start there is nothing to predict, and each join would refute it.
    if (party_.holds(tick_ + ticks_per_second)) return;
    const std::size_t bytes =
        session.view.check(*world_, session.watched, tick_, session.expected_view_hash,
                           link_has_room ? session.snapshots.bytes_per_second() : 0, *session.link,
                           context_.view_scratch);
    if (bytes > 0) {
        session.snapshots.charge(bytes);
        context_.stats.exact_views.add();
    } else if (session.view.withheld()) {
        session.request.predicted_rules.clear();
        start_epoch(session);
        send_notice(*session.link, "Prediction is off: the game's save_view holds what it hides.");
    }
}

}  // namespace tickline
