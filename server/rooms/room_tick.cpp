// The path of every tick: inputs in, one step, snapshots out. In a steady tick it allocates
// nothing.

#include <algorithm>

#include "server/rooms/room.hpp"

namespace tickline {
namespace {

constexpr Tick max_input_tick = Tick{1} << 60;  // Keeps sums of ticks from overflowing.
constexpr std::size_t max_input_runs = 2 * InputBuffer::depth;

bool well_formed(const wire::Inputs& inputs, std::size_t axes) {
    const std::size_t runs = inputs.runs()->size();
    const std::size_t values = inputs.axes() != nullptr ? inputs.axes()->size() : 0;
    return inputs.newest_tick() >= 0 && inputs.newest_tick() < max_input_tick &&
           runs <= max_input_runs && values == runs * axes;
}

// Newest first, as far back as the newest tick already stepped: older ones can change nothing.
void offer_runs(const wire::Inputs& inputs, const InputLayout& layout, Tick stepped,
                InputBuffer& buffer) {
    const auto axes = static_cast<flatbuffers::uoffset_t>(layout.axes.size());
    const Tick oldest_useful = std::min(stepped, inputs.newest_tick());
    Tick run_end = inputs.newest_tick();
    for (auto run = inputs.runs()->size(); run-- > 0 && run_end >= oldest_useful;) {
        Input input{.buttons = inputs.runs()->Get(run)->buttons()};
        for (flatbuffers::uoffset_t axis = 0; axis < axes; ++axis) {
            input.axes[axis] = inputs.axes()->Get((run * axes) + axis);
        }
        input = layout.limit(input);
        const Tick run_start = run_end - inputs.runs()->Get(run)->ticks() + 1;
        const Tick last = std::min(run_end, stepped + InputBuffer::depth);
        for (Tick tick = std::max(run_start, oldest_useful); tick <= last; ++tick) {
            buffer.offer(tick, input, tick == inputs.newest_tick() ? inputs.view_hash() : 0,
                         stepped);
        }
        run_end = run_start - 1;
    }
}

}  // namespace

void Room::receive(Session& session, const wire::Inputs& inputs, Time next_step, Time now) {
    if (inputs.epoch() != session.epoch || !session.welcomed) return;
    session.snapshots.acknowledge(inputs.ack_tick(), inputs.ack_bits(), now);
    if (session.player == nullptr) return;
    if (inputs.runs() == nullptr || inputs.runs()->size() == 0) return;

    const InputLayout& layout = world_->level().game().input;
    if (!well_formed(inputs, layout.axes.size())) return context_.stats.bad_messages.add();
    offer_runs(inputs, layout, tick_, session.player->inputs);

    const Tick newest = inputs.newest_tick();
    if (newest > tick_ + InputBuffer::depth) context_.stats.inputs_too_early.add();
    // A little behind the last report is a reordered datagram; far behind, a clock that was reset.
    InputReport& report = session.report;
    if (newest > report.newest_tick || newest < report.newest_tick - InputBuffer::depth) {
        constexpr Tick minute = 60 * ticks_per_second;
        const Tick ahead = std::clamp(newest - (tick_ + 1), -minute, minute);
        report.newest_tick = newest;
        report.lead = std::max(next_step - now, Duration{}) + duration_of(ahead);
    }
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
    gather_inputs();
    world_->step(context_.inputs, context_.events);
    if (events.round_over) finish_round();
    if (journal_) journal_->on_tick(tick_, context_.inputs, *world_, events);

    remove_leavers();
    announce_roster();
    if (events.change_level) change_level();
    welcome_newcomers();
    pose();
    broadcast(now);

    over_ = events.room_over;
    context_.stats.room_ticks.add();
    context_.stats.refused_spawns.add(events.refused_spawns);
}

void Room::prefetch() const {
    for (const auto& player : players_) player->prefetch(tick_);
    for (const Session* session : audience_) tickline::prefetch(session);
    snapshots_.prefetch();
}

void Room::gather_inputs() {
    context_.inputs.clear();
    for (const auto& owned : players_) {
        Player& player = *owned;
        const InputBuffer::Taken taken = player.inputs.take(tick_);
        if (Session* session = player.session) {
            session->report.on_time = taken.on_time;
            session->expected_view_hash = taken.view_hash;
            if (session->report.newest_tick >= 0) {
                (taken.on_time ? context_.stats.inputs_on_time : context_.stats.inputs_late).add();
            }
        } else if (player.presence == Presence::playing) {
            count_absence(player);
        }
        context_.inputs.push_back({player.seat.slot, player.presence, taken.input});
        if (player.presence == Presence::joining) {
            player.presence = Presence::playing;
            if (journal_) journal_->on_seat(player.seat);
            report(RoomEvent::Kind::joined, {}, &player.seat);
        }
    }
}

void Room::count_absence(Player& player) {
    if (!is_long_absent(player)) return;
    player.claim = {};
    player.address_claim = {};
    if (age_ - player.absent_since > resume_ticks) release(player, "timed_out");
}

void Room::welcome_newcomers() {
    std::erase_if(unwelcomed_, [&](Session* session) {
        if (!is_safe(session->player->seated_at)) return false;
        welcome(*session);
        return true;
    });
}

void Room::finish_round() {
    ++rounds_;
    report(RoomEvent::Kind::round_over, level_name_);
}

void Room::remove_leavers() {
    std::erase_if(players_, [&](const auto& player) {
        if (player->presence != Presence::leaving) return false;
        roster_changes_.push_back(player->seat.slot);
        return true;
    });
}

// One message a tick, however many came and went.
void Room::announce_roster() {
    if (roster_changes_.empty()) return;
    std::ranges::sort(roster_changes_);
    roster_changes_.erase(std::ranges::unique(roster_changes_).begin(), roster_changes_.end());
    const std::vector<std::uint8_t> message = roster_of(roster_changes_);
    for (const Session* session : audience_) session->link->send_reliable(message);
    roster_changes_.clear();
}

// A next level that is missing, or of another game, was warned of when it was loaded. The match
// then goes on in the same one.
void Room::change_level() {
    std::shared_ptr<const Level> level = world_->level().shared_from_this();
    std::string name = level->next_level();
    if (auto next = context_.levels->find(name, level->game())) {
        level = std::move(next);
        level_name_ = std::move(name);
    }
    world_->enter_level(*level);
    if (journal_) journal_->on_level(level_name_, *world_);
    snapshots_.reset();
    for (Session* session : audience_) start_epoch(*session);
}

void Room::pose() {
    Scene& scene = context_.scene;
    world_->pose(scene);
    snapshots_.record(tick_, scene, context_.events.cues);
    auto view = scene.players.begin();
    for (const auto& player : players_) {
        while (view != scene.players.end() && view->slot < player->seat.slot) ++view;
        if (view != scene.players.end() && view->slot == player->seat.slot)
            player->score = view->score;
    }
}

void Room::broadcast(Time now) {
    RoomStats& stats = context_.stats;
    if (!audience_.empty()) audience_.front()->prepare_to_send();
    for (std::size_t i = 0; i < audience_.size(); ++i) {
        if (i + 1 < audience_.size()) audience_[i + 1]->prepare_to_send();
        Session* const session = audience_[i];
        Link& link = *session->link;
        if (session->player == nullptr && player(session->watched) == nullptr) {
            session->watched = players_.empty() ? no_slot : players_.front()->seat.slot;
        }
        const SnapshotSent sent =
            session->snapshots.send(snapshots_, session->watched, session->report, link, now);
        stats.snapshots[static_cast<std::size_t>(sent.kind)].add();
        stats.entities_deferred.add(sent.entities_deferred);
        stats.cues_dropped.add(sent.cues_dropped);
        if (!session->predicts) continue;
        const std::size_t link_rate =
            sent.kind != SnapshotKind::none ? session->snapshots.bytes_per_second() : 0;
        const std::size_t view_bytes =
            session->view.check(*world_, session->watched, tick_, session->expected_view_hash,
                                link_rate, link, context_.view_scratch);
        if (view_bytes > 0) {
            session->snapshots.charge(view_bytes);
            stats.exact_views.add();
        }
    }
}

}  // namespace tickline
