#include "tests/simulation/harness/cluster_chaos.hpp"

#include "tests/simulation/harness/cluster_rig.hpp"
#include "tests/simulation/harness/fate.hpp"

namespace tickline::simulation {
namespace {

using namespace std::chrono_literals;
using Death = Machine::Death;

constexpr Duration faulty_time = 6s;
constexpr Duration aftermath = 1500ms;  // No fault outlasts the storm by more.
constexpr Duration outage_promised = 4s;
constexpr double max_drift = 0.05;
constexpr std::size_t max_clients = 6;
constexpr std::array room_names{"red", "green", "blue"};
constexpr std::array death_names{"SIGTERM", "kill -9", "a power cut", "the loss of its disk"};

class ClusterStorm : public Fate {
public:
    ClusterStorm(Match& match, ChaosResult& result)
        : Fate(match, result.story),
          counts_(result.counts),
          rig_(match, pick(std::array<std::size_t, 5>{2, 3, 3, 3, 4})) {
        rig_.fleet.log = [this](const std::string& line) { tell("    " + line); };
        rig_.on_new_holder = [this](MemberMachine& holder, const std::string& room) {
            on_new_holder(holder, room);
        };
    }

    void run() {
        rig_.join(any_member(), room_names[0]);
        if (chance(50)) come();
        if (chance(60)) set_clocks();
        match_.run_for(500ms);
        if (chance(30)) try_one_fault();

        choose({&ClusterStorm::kill, &ClusterStorm::kill, &ClusterStorm::pause,
                &ClusterStorm::cut_link, &ClusterStorm::cut_off, &ClusterStorm::cut_off,
                &ClusterStorm::cut_off_in_stages, &ClusterStorm::spoil_etcd,
                &ClusterStorm::spoil_streams, &ClusterStorm::spoil_disk, &ClusterStorm::move_room,
                &ClusterStorm::drain, &ClusterStorm::come_or_go, &ClusterStorm::strike_newcomer,
                &ClusterStorm::strike_closing});
        if (chance(12)) chosen_.push_back(&ClusterStorm::restart_all);
        loses_disks_ = chance(50);
        strikes_heirs_ = chance(40);
        const Duration calm = pick(std::array{1s, 3s, 6s});
        end_ = match_.now() + faulty_time;
        while (match_.now() < end_) {
            (this->*pick(chosen_))(victim());
            rig_.look();
            match_.run_for(std::min(up_to(calm) + 1ms, std::max(end_ - match_.now(), 0ns)));
        }
        strikes_heirs_ = false;
        match_.run_for(std::max(troubled_until_ - match_.now(), 0ns));
        tell("all heals");
        rig_.settle();
        tell("the rooms close");
        rig_.finish();
    }

    void count() {
        const Custody& custody = rig_.fleet.custody;
        counts_["moves"] = custody.moves;
        counts_["recoveries"] = custody.recoveries;
        counts_["takeovers"] = custody.takeovers;
        counts_["takeovers held to 100 ms"] = custody.guarded_takeovers;
        counts_["rooms"] = custody.trails.size();
        counts_["rooms whose holder lost its disk"] = rig_.lost_folders;
        counts_["excused: rooms lost"] = rig_.lost_rooms;
        counts_["excused: rooms never stored"] = rig_.unstored_rooms;
        counts_["excused: events lost"] = rig_.lost_events;
        counts_["excused: players stranded"] = rig_.stranded_players;
    }

private:
    using Mishap = void (ClusterStorm::*)(MemberMachine&);

    // Each run leaves some kinds of mishap out, so that the others get to pile up.
    void choose(std::initializer_list<Mishap> mishaps) {
        for (const Mishap mishap : mishaps) {
            if (chance(50)) chosen_.push_back(mishap);
        }
    }

    MemberMachine& any_member() { return *pick(rig_.members); }
    std::string any_room() { return chance(60) ? room_names[0] : pick(room_names); }
    MemberMachine& victim() {
        const std::string room = any_room();
        MemberMachine* involved = chance(65) ? rig_.holder_of(room) : rig_.standby_of(room);
        return involved != nullptr ? *involved : any_member();
    }

    // Half of all faults are short, and half may well outlast a lease.
    Duration fault_length() {
        const Duration wished = chance(50) ? up_to(2s) : 1500ms + (random_.below(4000) * 1ms);
        const Duration length = std::clamp(end_ + aftermath - match_.now(), 0ns, wished);
        troubled_until_ = std::max(troubled_until_, match_.now() + length);
        return length;
    }
    void prolong(Time& until, Duration length) { until = std::max(until, match_.now() + length); }

    void set_clocks() {
        for (MemberMachine* machine : rig_.members) {
            const double drift =
                max_drift * (chance(50) ? pick(std::array{-1, 1}) : (2.0 * random_.unit()) - 1);
            OwnClock& clock = machine->server.clock;
            clock.set(match_.now(), clock.at(match_.now()), drift);
            tell(fmt::format("the clock of {} is off by {:.1f}%", machine->server.name(),
                             100 * drift));
        }
    }

    // What a cluster promises if only one thing goes wrong.
    void try_one_fault() {
        if (!rig_.all_guarded()) return;
        std::vector<std::pair<Actor*, ClientStats>> players;
        for (const auto& actor : match_.actors()) {
            if (actor->client().state() != ClientState::joined) continue;
            players.emplace_back(actor.get(), actor->stats());
        }
        end_ = match_.now() + outage_promised;
        const bool etcd_fails = chance(25);
        if (etcd_fails) {
            tell("etcd is down, and nothing else");
            rig_.etcd.go_down(outage_promised);
        } else {
            const Mishap mishap = pick(std::array{&ClusterStorm::kill, &ClusterStorm::kill,
                                                  &ClusterStorm::pause, &ClusterStorm::isolate});
            is_sudden_ = true;
            (this->*mishap)(victim());
            is_sudden_ = false;
        }
        rig_.look();

        constexpr Duration last_stretch = 200ms;
        match_.run_for(outage_promised - last_stretch);
        for (auto& [actor, before] : players) before.snapshots = actor->stats().snapshots;
        match_.run_for(last_stretch);
        for (const auto& [actor, before] : players) {
            if (actor->stats().snapshots == before.snapshots) {
                throw Violation(actor->name() + " is not playing 4 s after a single fault");
            }
            if (etcd_fails && actor->stats().resumes != before.resumes) {
                throw Violation(actor->name() + " is interrupted while etcd is down");
            }
        }
        ++counts_[etcd_fails ? "matches held to go on without etcd" : "faults held to 4 s"];
    }

    void end(MemberMachine& machine, Death death) {
        machine.downtime = chance(40) ? up_to(300ms) : fault_length();
        const char* name = death_names.at(static_cast<std::size_t>(death));
        if (death != Death::sigterm && !is_sudden_ && chance(30)) {
            const std::uint32_t changes = random_.below(20);
            tell(fmt::format("{} meets {} after {} changes to its disk", machine.server.name(),
                             name, changes));
            return machine.doom(changes, death);
        }
        tell(fmt::format("{} meets {}, for {} ms", machine.server.name(), name,
                         in_ms(machine.downtime)));
        death == Death::sigterm ? machine.terminate() : machine.stop(death);
    }

    void kill(MemberMachine& machine) {
        end(machine, static_cast<Death>(random_.below(loses_disks_ ? 4 : 3)));
    }

    void restart_all(MemberMachine& /*victim*/) {
        const auto death = static_cast<Death>(random_.below(3));
        for (MemberMachine* machine : rig_.members) end(*machine, death);
        if (chance(30)) stop_etcd();
        ++counts_["restarts of the whole cluster"];
    }

    void pause(MemberMachine& machine) {
        const Duration length = fault_length();
        tell(fmt::format("{} is paused for {} ms", machine.server.name(), in_ms(length)));
        machine.pause(length);
    }

    void cut_link(MemberMachine& machine) {
        MemberMachine& other = victim();
        if (&other == &machine) return;
        const Duration length = fault_length();
        const bool both_ways = chance(50);
        machine.hold_streams_to(other, length);
        if (both_ways) other.hold_streams_to(machine, length);
        tell(fmt::format("{} cannot reach {}{} for {} ms", machine.server.name(),
                         other.server.name(), both_ways ? ", nor the other way," : "",
                         in_ms(length)));
    }

    void isolate(MemberMachine& machine) { cut(machine, 100); }
    void cut_off(MemberMachine& machine) { cut(machine, chance(50) ? 85 : 40); }

    // Each direction to members, etcd and clients with this chance.
    void cut(MemberMachine& machine, std::uint32_t percent) {
        const Duration length = fault_length();
        std::string ways;
        const auto cuts = [&](const char* way) {
            if (!chance(percent)) return false;
            ways += way;
            return true;
        };
        const bool outwards = cuts(" to members");
        const bool inwards = cuts(" from members");
        for (MemberMachine* other : rig_.members) {
            if (other != &machine && outwards) machine.hold_streams_to(*other, length);
            if (other != &machine && inwards) other->hold_streams_to(machine, length);
        }
        if (cuts(" to etcd")) prolong(machine.etcd_path.requests_cut_until, length);
        if (cuts(" from etcd")) prolong(machine.etcd_path.answers_cut_until, length);
        if (percent == 100 || chance(50)) {
            if (cuts(" to clients")) prolong(machine.server.mute_until, length);
            if (cuts(" from clients")) prolong(machine.server.deaf_until, length);
        }
        tell(fmt::format("{} is cut for {} ms:{}", machine.server.name(), in_ms(length), ways));
    }

    // It has only its standbys' word to go by: first to run on, and then to learn what it has lost.
    void cut_off_in_stages(MemberMachine& machine) {
        const Duration length = end_ + aftermath - match_.now();
        prolong(machine.etcd_path.requests_cut_until, length);
        prolong(troubled_until_, length);
        tell(fmt::format("{} is cut from etcd for {} ms", machine.server.name(), in_ms(length)));
        if (chance(50)) match_.run_for(std::min<Duration>(2600ms, length / 2));
        const Duration apart = std::min(fault_length(), length / 2);
        for (MemberMachine* other : rig_.members) {
            if (other == &machine) continue;
            machine.hold_streams_to(*other, apart);
            other->hold_streams_to(machine, apart);
        }
        tell(fmt::format("{} is cut from members for {} ms", machine.server.name(), in_ms(apart)));
    }

    void stop_etcd() {
        const Duration length = fault_length();
        tell(fmt::format("etcd is down for {} ms", in_ms(length)));
        rig_.etcd.go_down(length);
    }

    void spoil_etcd(MemberMachine& machine) {
        if (chance(40)) return stop_etcd();
        const Duration length = fault_length();
        const bool for_all = chance(50);
        for (MemberMachine* each : rig_.members) {
            if (for_all || each == &machine) prolong(each->etcd_path.flaky_until, length);
        }
        tell(fmt::format("etcd is flaky to {} for {} ms", for_all ? "all" : machine.server.name(),
                         in_ms(length)));
    }

    void spoil_streams(MemberMachine& machine) {
        const Duration length = fault_length();
        const std::uint32_t percent = random_.below(8);
        machine.streams = {up_to(500ms), [=, this] { return chance(percent); }};
        match_.at(match_.now() + length, [&machine] { machine.streams = {}; });
        // A stream that is cut is given up only when it has not answered.
        for (MemberMachine* each : rig_.members)
            prolong(each->shaken_until, length + Peers::answer_time);
        tell(fmt::format(
            "for {} ms, what {} writes to members takes up to {} ms, and {}% cuts its stream",
            in_ms(length), machine.server.name(), in_ms(machine.streams.delay), percent));
    }

    void spoil_disk(MemberMachine& machine) {
        const bool full = chance(50);
        const Duration length = fault_length();
        full ? machine.fill_disk(random_.below(2000), length) : machine.stall_disk(length);
        tell(fmt::format("the disk of {} is {} for {} ms", machine.server.name(),
                         full ? "full" : "stuck", in_ms(length)));
    }

    void strike(MemberMachine& machine) {
        (this->*pick(std::array{&ClusterStorm::kill, &ClusterStorm::kill, &ClusterStorm::pause,
                                &ClusterStorm::cut_off}))(machine);
        rig_.look();
    }

    void strike_within(Duration limit, MemberMachine* machine) {
        match_.run_for(limit * random_.below(1000) / 1000);
        if (machine != nullptr) strike(*machine);
    }

    // It is struck between its win in etcd and its first ticks, or else the room may be over
    // before the old holder is back.
    void on_new_holder(MemberMachine& holder, const std::string& room) {
        if (!strikes_heirs_) return;
        if (chance(50)) {
            match_.at(match_.now() + up_to(30ms), [this, &holder] { strike(holder); });
        } else if (chance(50)) {
            match_.at(match_.now() + 50ms, [=, this, &holder] {
                tell(room + " is closed on " + holder.server.name());
                rig_.close_room(room, holder);
            });
        }
    }

    void move_room(MemberMachine& /*victim*/) {
        const std::string room = any_room();
        MemberMachine* from = rig_.holder_of(room);
        MemberMachine& to = any_member();
        if (from == nullptr || from == &to) return;
        tell(fmt::format("{} is to move {} to {}", from->server.name(), room, to.server.name()));
        from->move(room, to);
        for (MemberMachine* side : {from, &to}) {
            if (chance(30)) strike_within(25ms, side);
        }
    }

    void drain(MemberMachine& machine) {
        const Duration length = fault_length();
        tell(fmt::format("{} drains for {} ms", machine.server.name(), in_ms(length)));
        machine.drain();
        match_.at(match_.now() + length, [&machine] { machine.undrain(); });
        if (chance(30)) strike_within(40ms, &any_member());
    }

    std::string come() {
        std::string room = any_room();
        if (match_.actors().size() >= max_clients) return room;
        const MemberMachine& door = any_member();
        tell(fmt::format("{} asks {} for {}", rig_.add(door, room).name(), door.server.name(),
                         room));
        return room;
    }

    std::string go() {
        Actor& actor = *pick(match_.actors());
        tell(actor.name() + " leaves");
        actor.client().leave(actor.clock());
        return actor.room();
    }

    void come_or_go(MemberMachine& /*victim*/) { chance(70) ? come() : go(); }

    // Within a few ticks of its join, before or after its welcome.
    void strike_newcomer(MemberMachine& /*victim*/) {
        const std::string room = come();
        match_.run_for(random_.below(200) * 1ms);
        strike_within(1ms, chance(70) ? rig_.holder_of(room) : rig_.standby_of(room));
    }

    void strike_closing(MemberMachine& /*victim*/) {
        std::string room = pick(room_names);
        if (chance(50)) {
            room = go();
        } else {
            tell(room + " is closed");
            for (MemberMachine* machine : rig_.members) rig_.close_room(room, *machine);
        }
        if (chance(60)) strike_within(60ms, rig_.holder_of(room));
        if (chance(70)) come();
    }

    ChaosResult::Counts& counts_;
    ClusterRig rig_;
    std::vector<Mishap> chosen_{&ClusterStorm::come_or_go};
    Time end_;
    Time troubled_until_;
    bool loses_disks_ = true;
    bool strikes_heirs_ = false;
    bool is_sudden_ = false;  // A death does not wait for a change to the disk.
};

}  // namespace

ChaosResult run_cluster_chaos(std::uint32_t seed) {
    ChaosResult result;
    // Rounds end in `ship`, and their results are events.
    Match match{{.seed = seed, .level = seed % 4 == 0 ? "ship" : "arena"}};
    try {
        ClusterStorm storm{match, result};
        try {
            storm.run();
        } catch (const std::exception& error) {
            storm.tell(error.what());
            throw;
        }
        storm.count();
    } catch (const std::exception& error) {
        result.failure = error.what();
    }
    result.digest = match.digest();
    return result;
}

}  // namespace tickline::simulation
