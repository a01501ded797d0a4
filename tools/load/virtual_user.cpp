#include "tools/load/virtual_user.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "protocol/token/token.hpp"
#include "protocol/wire.hpp"

namespace tickline::load {
namespace {

using namespace std::chrono_literals;

constexpr Duration join_patience = 30s;  // A client that was answered never gives up by itself.
constexpr Duration silence_of_the_cut_off = 500ms;
constexpr Duration leave_patience = 1s;
constexpr Duration silence_of_the_lost = 2s;

// With the run in the subject, two generators' bots in one room do not replace each other.
std::string token_for(const Plan& plan, const Seat& seat, std::uint32_t run) {
    if (plan.token_secret.empty()) return plan.token;
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    return mint_token({.room = seat.room,
                       .player = fmt::format("load-{:08x}-{}", run, seat.name),
                       .spectator = seat.spectator,
                       .expires = now + 1h,
                       .name = seat.name},
                      plan.token_secret);
}

}  // namespace

VirtualUser::VirtualUser(Shared& shared, std::int64_t index, Tally& tally)
    : tally_(tally),
      shared_(shared),
      index_(index),
      seat_(seat_of(shared.plan, index, shared.run)),
      seeds_(seat_.seed) {}

bool VirtualUser::wants_to_join(Time now) const {
    if (phase_ != Phase::waiting || now < shared_.start + seat_.join_after) return false;
    return !seat_.spectator || shared_.settled >= shared_.plan.clients;  // Its room must exist.
}

void VirtualUser::join(Time now) {
    const Plan& plan = shared_.plan;
    pilot_ = Pilot{seeds_.next()};
    counted_ = {};
    heard_ = polled_ = now;
    longest_unpolled_ = {};
    session_serial_ = 0;
    link_.emplace(ClientOptions{.server = seat_.server,
                                .room = seat_.room,
                                .name = seat_.name,
                                .level = seat_.level,
                                .password = plan.password,
                                .token = token_for(plan, seat_, shared_.run),
                                .spectate = seat_.spectator,
                                .pin = seat_.pin,
                                .data = plan.join_data,
                                .settings = plan.settings,
                                .gather = plan.gather,
                                .games = seat_.predicts ? &shared_.games : nullptr,
                                .input = [this](Tick) { return pilot_.next(link_->client()); },
                                .observer = this},
                  Impairment{.latency = from_seconds(plan.latency_ms / 1000),
                             .jitter = from_seconds(plan.jitter_ms / 1000),
                             .loss = plan.loss_percent / 100,
                             .seed = seeds_.next() * 0x9E3779B1});
    enter(Phase::joining, now);
}

void VirtualUser::poll(Time now) {
    if (phase_ == Phase::playing || phase_ == Phase::lost) {
        tally_.traffic.client_us += static_cast<std::uint64_t>((now - polled_ + 500ns) / 1us);
    }
    longest_unpolled_ = std::max(longest_unpolled_, now - polled_);
    polled_ = now;
    if (!link_) return;

    link_->poll(now);
    if (phase_ == Phase::joining) while_joining(now);
    if (phase_ == Phase::playing) while_playing(now);
    if (phase_ == Phase::leaving &&
        (link_->next_poll() == never || now - phase_began_ > leave_patience)) {
        link_.reset();
        enter(Phase::waiting, now);
    }
    due_ = link_ && shared_.plan.delays() ? link_->next_poll() : never;
}

void VirtualUser::while_joining(Time now) {
    const Client& client = link_->client();
    const std::uint64_t datagrams = client.stats().datagrams_received;
    const bool answered = datagrams != std::exchange(counted_.datagrams_received, datagrams);
    // A slow join is no outage while others are served. With heavy churn, though, nobody else may
    // be there to notice one.
    if (has_played_ && (answered || shared_.served_players > 0)) end_wait(true);

    if (client.latest_tick() >= 0) {
        if (seat_.spectator && !has_played_) ++tally_.incidents.spectators_connected;
        ++(has_played_ ? tally_.incidents.rejoins : tally_.incidents.connected);
        tally_.incidents.join_time.record(now - phase_began_);
        if (!std::exchange(has_played_, true)) ++shared_.settled;
        heard_ = now;
        longest_unpolled_ = {};
        latency_ = LatencyMeter{seat_.spectator ? never : now};
        // The first snapshot ends the join, so it was not owed.
        counted_.snapshots = client.stats().snapshots;
        counted_.snapshot_bytes = client.stats().snapshot_bytes;
        enter(Phase::playing, now);
    } else if (client.state() == ClientState::closed) {
        fail_to_join(client.reason());
    } else if (now - phase_began_ > join_patience) {
        fail_to_join(client.reason().empty() ? "the server did not answer the join"
                                             : client.reason());
    }
}

void VirtualUser::while_playing(Time now) {
    const Client& client = link_->client();
    count_traffic();
    if (client.state() == ClientState::closed) {
        lose(client.reason(), now);
        return;
    }
    set_served(now - heard_ < silence_of_the_cut_off);
    const ClientRoom* session = client.session();
    if (session == nullptr || session->serial == session_serial_ || seat_.spectator) return;
    session_serial_ = session->serial;
    if (seat_.predicts && !session->predicting) {
        throw std::runtime_error("--predict is impossible. " + session->why_unpredicted);
    }
    if (shared_.plan.gather) link_->client().ask(wire::PartyAction::ready);
    pilot_.prepare(shared_.repertoire.script_for(*session, static_cast<std::size_t>(index_)),
                   shared_.games.find(session->game, session->rules_version));
}

void VirtualUser::set_served(bool served) {
    if (served == std::exchange(served_, served)) return;
    auto& count = seat_.spectator ? shared_.served_spectators : shared_.served_players;
    if (served) {
        ++count;
    } else {
        --count;
    }
}

void VirtualUser::end_wait(bool answered) {
    const Time began = std::exchange(heard_, polled_);
    const Duration wait = polled_ - began;
    const bool own_fault = 2 * std::exchange(longest_unpolled_, {}) > wait;
    if (wait <= from_seconds(outage_seconds)) return;

    Incidents& incidents = tally_.incidents;
    incidents.longest_outage_us =
        std::max(incidents.longest_outage_us, static_cast<std::uint64_t>(wait / 1us));
    add_event(incidents.events,
              {.kind = own_fault ? Event::Kind::stall : Event::Kind::outage,
               .detail = !own_fault && shared_.plan.servers.size() > 1 ? seat_.server : "",
               .at_seconds = to_seconds(began - shared_.start),
               .seconds = to_seconds(wait),
               .unended = !answered});
}

void VirtualUser::note(Event::Kind kind, const std::string& reason) {
    add_event(tally_.incidents.events,
              {.kind = kind, .detail = reason, .at_seconds = to_seconds(polled_ - shared_.start)});
}

void VirtualUser::count_traffic() {
    const ClientStats& stats = link_->client().stats();
    const auto growth = [&](std::uint64_t ClientStats::* count) {
        return stats.*count - counted_.*count;
    };
    Traffic& traffic = tally_.traffic;
    traffic.snapshots += growth(&ClientStats::snapshots);
    traffic.snapshot_bytes += growth(&ClientStats::snapshot_bytes);
    traffic.bytes_received += growth(&ClientStats::bytes_received);
    traffic.bytes_sent += growth(&ClientStats::bytes_sent);
    traffic.inputs_on_time += growth(&ClientStats::inputs_on_time);
    traffic.inputs_late += growth(&ClientStats::inputs_late);
    traffic.corrections += growth(&ClientStats::corrections);
    tally_.incidents.resumes += growth(&ClientStats::resumes);
    tally_.incidents.mismatches += growth(&ClientStats::mismatches);
    tally_.incidents.malformed += growth(&ClientStats::malformed);
    if (growth(&ClientStats::mismatches) > 0) note(Event::Kind::mismatch, "");
    counted_ = stats;
}

void VirtualUser::on_snapshot(const SnapshotSample& sample) {
    if (phase_ != Phase::playing) return;
    end_wait(true);
    if (sample.gap > Duration{}) tally_.traffic.gap.record(sample.gap);
}

void VirtualUser::on_input_latency(Duration latency) {
    if (phase_ == Phase::playing) latency_.answered(latency, polled_, tally_.traffic.input_latency);
}

void VirtualUser::fail_to_join(const std::string& reason) {
    const std::optional<wire::CloseReason> refusal = link_->client().close_reason();
    if (has_played_) end_wait(false);
    ++tally_.incidents.join_failures;
    tally_.incidents.explain(reason);
    note(refusal ? Event::Kind::refused : Event::Kind::not_joined, reason);

    // That others got there first says nothing against the test.
    const bool full =
        refusal == wire::CloseReason::server_full || refusal == wire::CloseReason::room_full;
    if (seat_.scout && !has_played_ && !full) {
        const bool names_server = reason.find(seat_.server) != std::string::npos;
        throw std::runtime_error(
            names_server ? reason : fmt::format("cannot join {}: {}", seat_.server, reason));
    }
    if (!has_played_) ++shared_.settled;
    link_.reset();
    phase_ = Phase::refused;
}

void VirtualUser::lose(const std::string& reason, Time now) {
    ++tally_.incidents.disconnects;
    if (seat_.spectator) ++tally_.incidents.spectators_lost;
    tally_.incidents.explain(reason);
    note(Event::Kind::lost, reason);
    stop_playing();
    link_.reset();
    enter(Phase::lost, now);
}

// A wait that has not ended counts too, if it is already longer than a usual one.
void VirtualUser::stop_playing() {
    if (polled_ - heard_ > tick_duration) tally_.traffic.gap.record(polled_ - heard_);
    latency_.abandon(polled_, tally_.traffic.input_latency);
    end_wait(false);
    set_served(false);
}

bool VirtualUser::churn(Time now) {
    if (!served_ || link_->client().state() != ClientState::joined) return false;
    leave(now);
    return true;
}

void VirtualUser::retire(Time now) {
    if (phase_ == Phase::playing && polled_ - heard_ > silence_of_the_lost) {
        lose("still without snapshots when the test ended", now);
    }
    if (phase_ == Phase::joining && has_played_) end_wait(false);
    if (phase_ == Phase::playing || phase_ == Phase::joining) leave(now);
}

void VirtualUser::leave(Time now) {
    if (phase_ == Phase::playing) stop_playing();
    link_->client().leave(now);
    enter(Phase::leaving, now);
}

void VirtualUser::enter(Phase phase, Time now) {
    phase_ = phase;
    phase_began_ = now;
}

}  // namespace tickline::load
