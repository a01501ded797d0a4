#include "tests/simulation/harness/match.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/level/load.hpp"

namespace tickline::simulation {
namespace {

using namespace std::chrono_literals;

constexpr Duration check_interval = 50ms;
constexpr Tick steady_ticks = 30;

std::shared_ptr<const LevelSet> levels_for(const MatchOptions& options) {
    auto levels = std::make_shared<LevelSet>(bundled_levels());
    levels->default_name = options.level;
    if (!options.level_text.empty()) {
        const LoadedLevel loaded = load_level(*options.games, options.level_text);
        if (!loaded.level) throw std::invalid_argument(describe(loaded.diagnostics.at(0), "level"));
        levels->levels[options.level] = loaded.level;
    }
    if (!levels->find(options.level)) throw std::invalid_argument("no level " + options.level);
    return levels;
}

bool same_players(const std::vector<RosterEntry>& roster, const RoomInfo& room) {
    return std::ranges::equal(roster, room.players, [](const auto& listed, const auto& player) {
        return listed.slot == player.slot && listed.name == player.name &&
               listed.connected == player.connected;
    });
}

}  // namespace

Match::Match(const MatchOptions& options)
    : random_((options.seed + 1) * 0x9E3779B1U),
      now_(1h),
      games_(options.games),
      levels_(levels_for(options)),
      counters_(options.server.counters) {
    add_server(options.server);
}

Server& Match::add_server(ServerOptions options) {
    options.counters = counters_;
    const auto index = static_cast<std::uint32_t>(servers_.size());
    const auto send = [this, index](Bytes datagram, const Address& to) {
        note_datagram(datagram);
        actors_.at(Actor::number_at(to))->accept(datagram, to, index);
    };
    RoomDependencies services{levels_, Entropy::from_seed(~std::uint64_t{random_.next()}),
                              &oracle_};
    return *servers_.emplace_back(
        std::make_unique<Server>(std::move(options), std::move(services), send));
}

Actor& Match::add(ActorOptions options) {
    options.client.counters = counters_;
    const auto number = static_cast<std::uint32_t>(actors_.size());
    return *actors_.emplace_back(
        std::make_unique<Actor>(*this, number, std::move(options), random_.next()));
}

Actor& Match::join(ActorOptions options) {
    Actor& actor = add(std::move(options));
    if (!run_until([&] { return actor.stats().snapshots != 0; }, 10s)) {
        throw Violation(actor.name() + " did not get in. " + actor.client().reason());
    }
    return actor;
}

void Match::move_room(Server& from, Server& to, Duration pause, const std::string& room) {
    const RoomImage image = from.host().freeze(room, now_).value();
    run_for(pause);
    to.host().adopt(image, now_);
    from.host().hand_over(room, to.redirect(), now_);
}

std::optional<std::uint32_t> Match::find_server(std::string_view name) const {
    for (std::uint32_t index = 0; index < servers_.size(); ++index) {
        if (servers_[index]->name() == name) return index;
    }
    return std::nullopt;
}

std::optional<RoomInfo> Match::room(std::string_view name) const {
    for (const auto& server : servers_) {
        if (!server->running()) continue;
        if (auto info = server->host().inspect(name)) return info;
    }
    return std::nullopt;
}

void Match::note_datagram(Bytes datagram) {
    if (datagram.size() > max_datagram_bytes) throw Violation("a datagram is too large");
    digest_ = (digest_ * 0x100000001B3) ^ hash_bytes(datagram) ^
              static_cast<std::uint64_t>(now_.time_since_epoch().count());
}

void Match::run_for(Duration duration) {
    const Time end = now_ + duration;
    Time next_check = now_;
    // A test may have reached into a host since it last ran.
    for (const auto& server : servers_) server->advance(now_);
    while (true) {
        Time next = events_.empty() ? never : events_.begin()->first;
        Actor* woken = nullptr;
        for (const auto& server : servers_) next = std::min(next, server->deadline());
        for (const auto& actor : actors_) {
            if (actor->next_event() >= next) continue;
            next = actor->next_event();
            woken = actor.get();
        }
        if (next > end) break;
        now_ = std::max(now_, next);

        while (!events_.empty() && events_.begin()->first <= now_) {
            events_.extract(events_.begin()).mapped()();
        }
        if (woken != nullptr) woken->advance();
        for (const auto& server : servers_) {
            if (server->deadline() <= now_) server->advance(now_);
        }
        if (now_ >= next_check) {
            check_servers();
            next_check = now_ + check_interval;
        }
    }
    now_ = end;
}

bool Match::run_until(const std::function<bool()>& done, Duration limit) {
    const Time end = now_ + limit;
    while (!done()) {
        if (now_ >= end) return false;
        run_for(std::min(tick_duration / 2, end - now_));
    }
    return true;
}

void Match::check_servers() const {
    // A client holds two connections at most. Those that it has given up linger until they expire.
    constexpr std::size_t max_connections_per_client = 24;
    for (const auto& server : servers_) {
        if (!server->running()) continue;
        const RoomService& host = server->host();
        if (host.stats().failed_rooms.get() != 0) throw Violation("a room has failed");
        if (host.stats().bad_messages.get() != 0) throw Violation("a client's message was bad");
        if (server->channel_stats().dropped(Drop::overflowed) != 0) {
            throw Violation("a reliable queue has overflowed");
        }
        if (server->channel_stats().connections.get() >
            max_connections_per_client * actors_.size()) {
            throw Violation("connections are piling up");
        }
        for (const std::string& name : host.room_names()) {
            for (const auto& player : host.room(name)->players()) {
                // A second seat would have been given another name.
                if (!player->seat.bot &&
                    std::ranges::count(actors_, player->seat.name, &Actor::name) == 0) {
                    throw Violation(player->seat.name + " is in the room twice");
                }
            }
        }
    }
    for (const auto& actor : actors_) {
        if (std::max(actor->up.in_flight(), actor->down.in_flight()) >= DelayLine::max_datagrams) {
            throw Violation("the link of " + actor->name() + " is flooded");
        }
    }
}

std::uint64_t Match::exact_views() const {
    std::uint64_t views = 0;
    for (const auto& server : servers_) {
        if (server->running()) views += server->host().stats().exact_views.get();
    }
    return views;
}

std::string Match::out_of_step(Actor& actor, const ClientStats& before) const {
    const Client& client = actor.client();
    if (client.state() == ClientState::closed) return {};
    if (client.state() != ClientState::joined) return "is not connected. " + client.reason();
    const std::optional<RoomInfo> info = room(client.session()->room);
    if (!info) return "is in a room that is gone";

    const ClientStats& stats = actor.stats();
    const Tick slack =
        3 + ((actor.frame_time + actor.down.faults.impairment.latency) / tick_duration);
    if (client.latest_tick() < info->tick - slack) return "is behind its room";
    if (static_cast<Tick>(stats.snapshots - before.snapshots) < steady_ticks - slack) {
        return "gets too few snapshots";
    }
    if (client.session()->slot != no_slot && (stats.inputs_late != before.inputs_late ||
                                              stats.inputs_on_time == before.inputs_on_time)) {
        return "is late with its inputs";
    }
    if (stats.input_lead > duration_of(slack + 8)) return "sends its inputs far too early";
    if (stats.interpolation_delay > duration_of(slack + 5)) return "draws far behind";
    return same_players(client.roster(), *info) ? "" : "has the wrong roster";
}

void Match::converge(Duration limit) {
    const Time end = now_ + limit;
    while (true) {
        std::vector<ClientStats> before;
        before.reserve(actors_.size());
        for (const auto& actor : actors_) before.push_back(actor->stats());
        const std::uint64_t views_before = exact_views();
        std::vector<Entity> drawn;
        for (const auto& actor : actors_) {
            const Client& client = actor->client();
            const bool plays = client.state() == ClientState::joined &&
                               client.session()->room == room_name &&
                               client.session()->slot != no_slot;
            if (const Entity* own = plays ? actor->own_entity() : nullptr) drawn.push_back(*own);
        }
        run_for(duration_of(steady_ticks));

        const std::optional<RoomInfo> info = room();
        const bool alone = info && info->players.size() == 1;
        std::string fault =
            alone && exact_views() != views_before ? "a prediction keeps failing" : "";
        for (const Entity& own : drawn) {
            if (alone && !oracle_.has_seen(room_name, own, info->tick)) {
                fault = "a player is drawn where it has never been";
            }
        }
        for (std::size_t i = 0; i < actors_.size(); ++i) {
            const std::string found = out_of_step(*actors_[i], before[i]);
            if (!found.empty()) fault = actors_[i]->name() + " " + found;
        }
        if (fault.empty()) return;
        if (now_ >= end) throw Violation("no convergence: " + fault);
    }
}

}  // namespace tickline::simulation
