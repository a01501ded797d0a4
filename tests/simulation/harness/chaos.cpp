#include "tests/simulation/harness/chaos.hpp"

#include <fmt/format.h>

#include "server/move/source.hpp"
#include "tests/simulation/harness/fate.hpp"
#include "tests/simulation/harness/machine.hpp"

namespace tickline::simulation {
namespace {

using namespace std::chrono_literals;

constexpr Duration storm_length = 8s;
constexpr std::size_t max_actors = 7;
constexpr int max_handovers = 6;  // A client follows only so many redirects in a row.

MatchOptions pick_setting(std::uint32_t seed) {
    Random random{(seed + 1) * 0xC2B2AE35U};
    const GameType* game = games().all()[seed / 3 % games().all().size()];
    std::vector<std::string> levels;
    for (const auto& [name, level] : bundled_levels().levels) {
        if (&level->game() == game) levels.push_back(name);
    }
    MatchOptions options{.seed = seed};
    options.level = levels.at(random.below(static_cast<std::uint32_t>(levels.size())));
    if (random.below(3) == 0) {
        const auto below_wrap = [&](unsigned bits) {
            return (1ULL << bits) - random.below(400) - 1;
        };
        options.server.host.first_tick = static_cast<Tick>(below_wrap(16 + (random.below(3) * 8)));
        options.server.host.first_epoch = ~random.below(4);
        options.server.counters = {below_wrap(16 + (random.below(3) * 8)),
                                   static_cast<std::uint16_t>(~random.below(8))};
    }
    return options;
}

class Storm : public Fate {
public:
    Storm(Match& match, const MatchOptions& options, std::string& story) : Fate(match, story) {
        match_.add_server({.name = "other:7777", .host = options.server.host});
        if (options.seed % 3 == 2) {
            match_.add_server({.name = "third:7777", .host = options.server.host});
            for (std::size_t index = 0; index < 3; ++index) fleet_.add(match_.server(index));
        }
        tell(fmt::format("level {}, first tick {}", options.level, options.server.host.first_tick));
    }

    void run() {
        // The first player is safely in before anything goes wrong, so the room stays open.
        Actor& first = match_.join();
        match_.run_until([&] { return first.stats().inputs_on_time != 0; }, 1s);
        if (fleet_.machines.empty()) {
            worsen_link(first);
            for (std::uint32_t more = random_.below(4); more > 0; --more) arrive();
            choose({&Storm::come_or_go, &Storm::watch_another, &Storm::move_room});
        } else {
            for (std::uint32_t more = random_.below(3); more > 0; --more) match_.join();
            chosen_ = {&Storm::hand_over, &Storm::hand_over, &Storm::hand_over};
            choose({&Storm::stop_server, &Storm::spoil_disk, &Storm::spoil_streams,
                    &Storm::come_or_go, &Storm::strike_newcomer, &Storm::strike_newcomer});
        }
        choose({&Storm::worsen_link, &Storm::cut_one_way, &Storm::cut_both_ways, &Storm::suspend,
                &Storm::rebind});

        const Duration calm = up_to(2s);
        for (const Time end = match_.now() + storm_length; match_.now() < end;) {
            match_.run_for(up_to(calm) + 1ms);
            Actor& victim = *pick(match_.actors());
            if (!chosen_.empty()) (this->*pick(chosen_))(victim);
        }
        match_.run_for(up_to(2s));
        settle();
    }

    void count(ChaosResult& result) {
        result.digest = match_.digest();
        result.counts["moves"] = fleet_.custody.moves;
        result.counts["recoveries"] = fleet_.custody.recoveries;
        for (const auto& actor : match_.actors()) {
            result.counts["snapshots"] += actor->stats().snapshots;
            result.counts["resumes"] += actor->stats().resumes;
            result.counts["corrections"] += actor->stats().corrections;
        }
    }

private:
    using Mishap = void (Storm::*)(Actor&);

    // Each run leaves some kinds of mishap out, so that the others get to pile up.
    void choose(std::initializer_list<Mishap> mishaps) {
        for (const Mishap mishap : mishaps) {
            if (chance(60)) chosen_.push_back(mishap);
        }
    }

    void arrive() {
        constexpr std::array rates{10, 30, 60, 60, 60, 75, 144};
        ActorOptions options;
        options.client.spectate = chance(20);
        options.client.max_bytes_per_second = chance(15) ? 8'000 : 0;
        options.predicts = chance(75);
        options.draws = chance(75);
        options.play = chance(50) ? Play::like_a_bot : Play::randomly;
        options.frame_time = Duration{1s} / pick(rates);
        options.drift = (random_.unit() - 0.5) * 0.002;
        Actor& actor = match_.add(options);
        tell(
            fmt::format("{} comes to {} with frames of {} ms", actor.name(),
                        options.client.spectate ? "watch" : (options.predicts ? "predict" : "play"),
                        in_ms(options.frame_time)));
        worsen_link(actor);
    }

    void worsen_link(Actor& actor) {
        for (Wire* wire : {&actor.up, &actor.down}) {
            Faults& faults = wire->faults;
            faults.impairment = {up_to(500ms), up_to(120ms), chance(70) ? 0.35 * share() : 0};
            faults.duplication = chance(40) ? 0.3 * share() : 0;
            faults.corruption = chance(40) ? 0.1 * share() : 0;
            tell(fmt::format(
                "{} {}: {} ms, jitter {} ms, {:.0f}% lost, {:.0f}% doubled, {:.0f}% damaged",
                actor.name(), wire == &actor.up ? "up" : "down",
                in_ms(faults.impairment.latency / 2), in_ms(faults.impairment.jitter),
                faults.impairment.loss * 100, faults.duplication * 100, faults.corruption * 100));
        }
    }

    void cut_one_way(Actor& actor) {
        const bool up = chance(50);
        const Duration length = up_to(7s);
        (up ? actor.up : actor.down).faults.cut_until = match_.now() + length;
        tell(
            fmt::format("{} is cut {} for {} ms", actor.name(), up ? "up" : "down", in_ms(length)));
    }

    void cut_both_ways(Actor& actor) {
        const Duration length = up_to(7s);
        actor.cut(length);
        tell(fmt::format("{} is cut off for {} ms", actor.name(), in_ms(length)));
    }

    void suspend(Actor& actor) {
        const Duration length = up_to(7s);
        actor.suspend(length);
        tell(fmt::format("{} sleeps for {} ms", actor.name(), in_ms(length)));
    }

    void rebind(Actor& actor) {
        actor.rebind(chance(50));
        tell(actor.name() + " changes its address");
    }

    void come_or_go(Actor& actor) {
        if (chance(50) && &actor != match_.actors().front().get()) {
            actor.client().leave(actor.clock());
            tell(actor.name() + " leaves");
        } else if (match_.actors().size() < max_actors) {
            arrive();
        }
    }

    void watch_another(Actor& actor) { actor.client().watch(static_cast<Slot>(random_.below(4))); }

    void move_room(Actor& /*actor*/) {
        constexpr int max_moves = 3;
        if (moves_ == max_moves) return;
        const auto from = static_cast<std::size_t>(moves_++ % 2);
        tell("the room moves to " + match_.server(1 - from).name());
        match_.move_room(match_.server(from), match_.server(1 - from), up_to(50ms));
    }

    Machine* room_keeper() {
        const auto found = std::ranges::find_if(
            fleet_.machines, [](const auto& machine) { return machine->has(Match::room_name); });
        return found != fleet_.machines.end() ? found->get() : nullptr;
    }

    // A move takes some 20 ms and as many changes to the disks. Most are struck on the way.
    void hand_over(Actor& /*actor*/) {
        Machine* from = room_keeper();
        Machine& to = *pick(fleet_.machines);
        if (from == nullptr || from == &to || moves_++ >= max_handovers) return;
        tell(fmt::format("{} is to move the room to {}", from->server.name(), to.server.name()));
        from->move(Match::room_name, to);
        for (Machine* side : {from, &to}) {
            if (chance(35)) strike(*side);
        }
    }

    void strike(Machine& machine) {
        constexpr std::array names{"SIGTERM", "kill -9", "a power cut"};
        const std::uint32_t kind = random_.below(3);
        const auto death = static_cast<Machine::Death>(kind);
        machine.downtime = up_to(2s);
        if (death != Machine::Death::sigterm && chance(50)) {
            const std::uint32_t changes = random_.below(20);
            tell(fmt::format("{} meets {} after {} changes to its disk", machine.server.name(),
                             names.at(kind), changes));
            return machine.doom(changes, death);
        }
        match_.run_for(random_.below(25'000) * 1us);
        tell(fmt::format("{} meets {}", machine.server.name(), names.at(kind)));
        machine.stop(death);
    }

    void stop_server(Actor& /*actor*/) { strike(*pick(fleet_.machines)); }

    // Within a few ticks of its join, before or after its welcome.
    void strike_newcomer(Actor& /*actor*/) {
        if (match_.actors().size() >= max_actors) return;
        Actor& newcomer = match_.add();
        tell(newcomer.name() + " comes to play");
        match_.run_for(random_.below(120) * 1ms);
        if (Machine* keeper = room_keeper()) strike(*keeper);
    }

    void spoil_disk(Actor& /*actor*/) {
        Machine& machine = *pick(fleet_.machines);
        const bool full = chance(60);
        const Duration length = up_to(4s);
        full ? machine.fill_disk(random_.below(2000), length) : machine.stall_disk(length);
        tell(fmt::format("the disk of {} is {} for {} ms", machine.server.name(),
                         full ? "full" : "stuck", in_ms(length)));
    }

    void spoil_streams(Actor& /*actor*/) {
        Machine& machine = *pick(fleet_.machines);
        const std::uint32_t percent = random_.below(30);
        machine.streams = {chance(20) ? up_to(3s) : 1ms, [=, this] { return chance(percent); }};
        tell(fmt::format("what {} writes to servers takes up to {} ms, and {}% cuts its stream",
                         machine.server.name(), in_ms(machine.streams.delay), percent));
    }

    // Whatever has been left half done, the room is somewhere, and can go anywhere.
    void settle_fleet() {
        for (const auto& machine : fleet_.machines) machine->heal();
        match_.run_for(2 * MoveSource::answer_time);
        for (const auto& to : fleet_.machines) {
            Machine* from = room_keeper();
            if (from == nullptr) throw Violation("the room is lost");
            if (from == to.get()) continue;
            const Machine::Outcome outcome = from->move(Match::room_name, *to);
            match_.run_for(300ms);
            if (*outcome != "") throw Violation("a move fails: " + outcome->value_or("no word"));
        }
        for (const auto& machine : fleet_.machines) machine->verify_recordings();
    }

    void settle() {
        tell("the network heals");
        for (const auto& actor : match_.actors()) actor->heal();
        if (!fleet_.machines.empty()) settle_fleet();
        match_.converge();
        // A first join may be lost to the storm. Whoever got in has to be there still.
        for (const auto& actor : match_.actors()) {
            const Client& client = actor->client();
            if (client.state() == ClientState::closed && client.session() != nullptr &&
                client.close_reason() != wire::CloseReason::left) {
                throw Violation(actor->name() + " was lost. " + client.reason());
            }
        }

        RoomInfo room = match_.room().value();
        std::erase_if(room.players, [](const RoomInfo::Member& player) { return player.bot; });
        const RoomInfo::Member& last = pick(room.players);
        tell("all players but " + last.name + " are sent away");
        const Server& keeper = fleet_.machines.empty()
                                   ? match_.server(static_cast<std::size_t>(moves_ % 2))
                                   : room_keeper()->server;
        for (const RoomInfo::Member& player : room.players) {
            if (player.slot != last.slot) keeper.host().kick(room.spec.name, player.slot, "");
        }
        if (last.connected) match_.converge();
        if (fleet_.machines.empty()) return;
        for (const auto& machine : fleet_.machines) machine->server.host().shut_down(match_.now());
        match_.run_for(100ms);
        fleet_.backend.check_all_have_left();
    }

    Fleet fleet_{match_};
    std::vector<Mishap> chosen_;
    int moves_ = 0;
};

}  // namespace

ChaosResult run_chaos(std::uint32_t seed) {
    ChaosResult result;
    const MatchOptions options = pick_setting(seed);
    Match match{options};
    Storm storm{match, options, result.story};
    try {
        storm.run();
    } catch (const std::exception& error) {
        result.failure = error.what();
        storm.tell(result.failure);
    }
    storm.count(result);
    return result;
}

}  // namespace tickline::simulation
