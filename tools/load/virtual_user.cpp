#include "tools/load/virtual_user.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "protocol/token/token.hpp"

namespace tickline::load {
namespace {

using namespace std::chrono_literals;

constexpr Duration join_patience = 30s;  // The client gives up sooner, unless it hears something.
constexpr Duration leave_patience = 1s;
constexpr Duration silence_of_the_lost = 2s;

std::string token_for(const Plan& plan, const Seat& seat) {
    if (plan.token_secret.empty()) return plan.token;
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    return mint_token(
        {.room = seat.room, .player = seat.name, .spectator = seat.spectator, .expires = now + 1h},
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
    latency_ = {};
    session_serial_ = 0;
    link_.emplace(ClientOptions{.server = seat_.server,
                                .room = seat_.room,
                                .name = seat_.name,
                                .level = seat_.level,
                                .password = plan.password,
                                .token = token_for(plan, seat_),
                                .spectate = seat_.spectator,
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
    if (client.latest_tick() >= 0) {
        ++(has_played_ ? tally_.incidents.rejoins : tally_.incidents.connected);
        tally_.incidents.join_time.record(now - phase_began_);
        if (!std::exchange(has_played_, true)) ++shared_.settled;
        heard_ = now;
        // The first snapshot ends the join, so it was not owed.
        counted_.snapshots = client.stats().snapshots;
        counted_.snapshot_bytes = client.stats().snapshot_bytes;
        enter(Phase::playing, now);
    } else if (client.state() == ClientState::closed) {
        fail_to_join(client.reason());
    } else if (now - phase_began_ > join_patience) {
        fail_to_join("the server did not answer the join");
    }
}

void VirtualUser::while_playing(Time now) {
    const Client& client = link_->client();
    count_traffic();
    if (client.state() == ClientState::closed) {
        lose(client.reason(), now);
        return;
    }
    const ClientRoom* session = client.session();
    if (session == nullptr || session->serial == session_serial_ || seat_.spectator) return;
    session_serial_ = session->serial;
    pilot_.prepare(shared_.repertoire.script_for(*session, static_cast<std::size_t>(index_)),
                   shared_.games.find(session->game, session->rules_version));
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
    counted_ = stats;
}

void VirtualUser::on_snapshot(const SnapshotSample& sample) {
    if (phase_ != Phase::playing) return;
    heard_ = polled_;
    if (sample.gap > Duration{}) tally_.traffic.gap.record(sample.gap);
}

void VirtualUser::on_input_latency(Duration latency) {
    if (phase_ == Phase::playing) latency_.answered(latency, polled_, tally_.traffic.input_latency);
}

void VirtualUser::fail_to_join(const std::string& reason) {
    if (seat_.scout && !has_played_) {
        const bool names_server = reason.find(seat_.server) != std::string::npos;
        throw std::runtime_error(
            names_server ? reason : fmt::format("cannot join {}: {}", seat_.server, reason));
    }
    ++tally_.incidents.join_failures;
    tally_.incidents.explain(reason);
    if (!has_played_) ++shared_.settled;
    link_.reset();
    phase_ = Phase::refused;
}

void VirtualUser::lose(const std::string& reason, Time now) {
    ++tally_.incidents.disconnects;
    tally_.incidents.explain(reason);
    tally_.traffic.gap.record(now - heard_);
    latency_.abandon(now, tally_.traffic.input_latency);
    link_.reset();
    enter(Phase::lost, now);
}

bool VirtualUser::churn(Time now) {
    if (phase_ != Phase::playing || link_->client().state() != ClientState::joined) return false;
    leave(now);
    return true;
}

void VirtualUser::retire(Time now) {
    if (phase_ == Phase::playing) {
        if (polled_ - heard_ > silence_of_the_lost) {
            lose("still without snapshots when the test ended", now);
            return;
        }
        // A wait that has not ended counts too, if it is already longer than a usual one.
        if (polled_ - heard_ > tick_duration) tally_.traffic.gap.record(polled_ - heard_);
    }
    if (phase_ == Phase::playing || phase_ == Phase::joining) leave(now);
}

void VirtualUser::leave(Time now) {
    link_->client().leave(now);
    enter(Phase::leaving, now);
}

void VirtualUser::enter(Phase phase, Time now) {
    phase_ = phase;
    phase_began_ = now;
}

}  // namespace tickline::load
