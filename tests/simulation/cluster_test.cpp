#include "server/journal/layout.hpp"
#include "tests/simulation/common.hpp"
#include "tests/simulation/harness/cluster_chaos.hpp"
#include "tests/simulation/harness/cluster_rig.hpp"

namespace tickline::simulation {
namespace {

using Death = Machine::Death;

struct FourMembers {
    std::size_t places_of(const std::string& room) const {
        return static_cast<std::size_t>(
            std::ranges::count_if(rig.members, [&](const auto* each) { return each->has(room); }));
    }
    bool plays(Actor& actor) { return measure(match, actor, 200ms).snapshots != 0; }
    // With a room, once its standby has it.
    Actor& first_player() {
        Actor& player = rig.join(*rig.members[0], "red");
        REQUIRE(match.run_until([&] { return rig.all_guarded(); }, 5s));
        return player;
    }
    void require_nothing_lost() {
        rig.settle();
        rig.finish();
        REQUIRE(rig.lost_rooms + rig.unstored_rooms + rig.lost_events + rig.stranded_players == 0);
    }

    Match match;
    ClusterRig rig{match, 4};
};

}  // namespace

TEST_CASE("a cluster keeps its promises through faults, and heals after") {
    constexpr std::uint32_t seeds = 200 / thrift;
    ChaosResult::Counts totals =
        require_seeds_to_pass(seeds, run_cluster_chaos, "tickline-soak --cluster");
    // Were the faults to stop biting, or the excuses to cover them all, that would prove nothing.
    CHECK(totals["moves"] > seeds / 20);
    CHECK(totals["recoveries"] > seeds / 20);
    CHECK(totals["takeovers"] > seeds / 20);
    CHECK(totals["takeovers held to 100 ms"] > seeds / 50);
    CHECK(totals["faults held to 4 s"] > seeds / 20);
    CHECK(totals["excused: rooms lost"] < totals["rooms"] / 8);
}

TEST_CASE("a cluster's seed replays exactly") {
    CHECK(run_cluster_chaos(1000).digest == run_cluster_chaos(1000).digest);
}

TEST_CASE("first joins at different members meet in one room") {
    const auto seed = GENERATE(range(0U, 10U));
    CAPTURE(seed);
    Match match{{.seed = seed}};
    ClusterRig rig{match, 3};
    for (const MemberMachine* door : rig.members) rig.add(*door, "red");
    rig.settle();
    CHECK(match.room("red").value().players.size() == 3);
    CHECK(std::ranges::count_if(rig.members, [](auto* each) { return each->has("red"); }) == 1);
}

TEST_CASE("a member that is slow to let a moved room go still stands by for it") {
    const auto seed = GENERATE(range(0U, 5U));
    CAPTURE(seed);
    Match match{{.seed = seed}};
    ClusterRig rig{match, 2};
    rig.join(*rig.members[0], "red");
    MemberMachine& source = *rig.holder_of("red");
    MemberMachine& target = *rig.standby_of("red");
    source.step_delay = 100ms;
    source.move("red", target);
    REQUIRE(match.run_until([&] { return target.has("red"); }, 2s));
    match.run_for(800ms);
    CHECK(target.stats().rooms_without_standby.get() == 0);
    CHECK(source.stats().standing_by.get() == 1);
}

TEST_CASE_METHOD(FourMembers, "a new room goes to the least loaded member") {
    std::set<const MemberMachine*> holders;
    for (const char* room : {"a", "b", "c", "d"}) {
        rig.join(*rig.members[0], room);
        holders.insert(rig.holder_of(room));
    }
    CHECK(holders.size() == 4);

    for (const char* room : {"a", "b", "d"}) rig.join(*rig.members[1], room);
    match.run_for(500ms);
    rig.join(*rig.members[1], "e");
    CHECK(rig.holder_of("e") == rig.holder_of("c"));
}

TEST_CASE_METHOD(FourMembers, "members tell an etcd that has lost its data of their rooms") {
    Actor& player = first_player();
    rig.etcd.lose_data();
    match.run_for(4s);
    REQUIRE(rig.etcd.has(room_key("red")));
    REQUIRE(plays(player));

    rig.holder_of("red")->stop(Death::lost_disk);
    match.run_for(4s);
    CHECK(plays(player));
    require_nothing_lost();
}

TEST_CASE_METHOD(FourMembers,
                 "a member that restarts without its rooms hands them to their standbys") {
    Actor& player = first_player();
    MemberMachine& holder = *rig.holder_of("red");
    const MemberMachine& standby = *rig.standby_of("red");
    holder.stop(Death::kill);
    for (const std::string& path : holder.disk().paths()) {
        if (path.starts_with(ledger_folder)) holder.disk().remove(path);
    }
    match.run_for(3s);
    CHECK(standby.has("red"));
    CHECK(plays(player));
    require_nothing_lost();
}

TEST_CASE_METHOD(FourMembers,
                 "a room that three holders have died of is left to the last one's folder") {
    Actor& player = first_player();
    MemberMachine* holder = nullptr;
    for (int death = 1; death <= 3; ++death) {
        holder = rig.holder_of("red");
        holder->downtime = 1h;
        holder->stop(Death::kill);
        match.run_for(5s);
        REQUIRE(places_of("red") == (death < 3 ? 1 : 0));
    }
    holder->start();
    match.run_for(5s);
    CHECK(holder->has("red"));
    CHECK(plays(player));
    require_nothing_lost();
}

TEST_CASE_METHOD(FourMembers, "a room that keeps crashing its member is not handed on") {
    first_player();
    MemberMachine& holder = *rig.holder_of("red");
    const std::uint64_t id = match.room("red").value().spec.id;
    holder.stop(Death::kill);
    std::vector<std::uint64_t> crashes(max_crashes_per_room, id);
    holder.disk()
        .open(crash_list_path, Disk::Access::create)
        ->write(
            0, {reinterpret_cast<const std::uint8_t*>(crashes.data()), crashes.size() * sizeof id});
    match.run_for(3s);
    CHECK(rig.fleet.custody.takeovers == 0);
    CHECK(places_of("red") == 0);
    CHECK(rig.fleet.backend.feeds_with(id_text(id) + "-room_closed") == 4);
}

TEST_CASE_METHOD(FourMembers,
                 "a welcome and its event wait for the standby, and snapshots do not") {
    Actor& player = first_player();
    MemberMachine& holder = *rig.holder_of("red");
    const std::set<std::string>& told = rig.fleet.backend.ids_at(holder.server.name());
    const std::size_t told_before = told.size();
    rig.standby_of("red")->pause(800ms);
    Actor& newcomer = rig.add(holder, "red");
    match.run_for(500ms);
    CHECK(plays(player));
    CHECK(match.room("red").value().players.size() == 2);
    CHECK(newcomer.client().session() == nullptr);
    CHECK(told.size() == told_before);

    match.run_for(300ms);
    CHECK(newcomer.client().session() != nullptr);
    CHECK(told.size() == told_before + 1);
    require_nothing_lost();
}

}  // namespace tickline::simulation
