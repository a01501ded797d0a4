#include "games/ship/register.hpp"
#include "server/move/source.hpp"
#include "tests/simulation/common.hpp"
#include "tests/simulation/harness/machine.hpp"

namespace tickline::simulation {
namespace {

using Death = Machine::Death;

// One player in a room on `source`, and an empty `target`.
struct TwoMachines {
    TwoMachines() { match.run_for(500ms); }

    std::string move(Machine& from, const Machine& to) {
        const Machine::Outcome outcome = from.move(Match::room_name, to);
        match.run_until([&] { return outcome->has_value(); }, 10s);
        return outcome->value_or("no word");
    }
    void require_play_on(const Machine& machine) {
        match.converge();
        REQUIRE(source.has(Match::room_name) == (&machine == &source));
        REQUIRE(target.has(Match::room_name) == (&machine == &target));
        REQUIRE(player.client().state() == ClientState::joined);
    }
    // The source writes its greeting, its hello, its offer and then its commit.
    void lose_from_write(int first) {
        source.streams.cut = [first, count = 0]() mutable { return ++count >= first; };
    }

    Match match;
    Fleet fleet{match};
    Machine& source = fleet.add(match.server());
    Machine& target = fleet.add(match.add_server({.name = "other:7777"}));
    Actor& player = match.join({.frame_time = 4ms});
};

}  // namespace

TEST_CASE_METHOD(TwoMachines, "a room moves away and back, and late joins follow it") {
    REQUIRE(move(source, target).empty());
    require_play_on(target);
    CHECK(in_ms(player.stats().max_gap) < 100);
    source.stop(Death::kill);
    match.run_for(1s);
    match.join();
    CHECK(target.server.host().stats().clients.get() == 2);

    REQUIRE(move(target, source).empty());
    require_play_on(source);
    for (Machine* machine : {&source, &target}) machine->stop(Death::power_cut);
    require_play_on(source);
    CHECK(fleet.custody.moves == 2);
}

TEST_CASE_METHOD(TwoMachines, "a crowd that has just moved holds up no other room") {
    for (int i = 0; i < 250; ++i) {
        match.add({.client = {.server = {}, .room = "crowd", .max_bytes_per_second = 1000},
                   .predicts = false,
                   .draws = false});
    }
    match.run_for(1s);
    const Machine::Outcome crowd = source.move("crowd", target);
    REQUIRE(match.run_until([&] { return *crowd == ""; }, 1s));
    REQUIRE(move(source, target).empty());
    match.run_for(500ms);
    CHECK(player.stats().resumes == 1);
    CHECK(in_ms(player.stats().max_gap) < 100);
}

TEST_CASE_METHOD(TwoMachines, "a move that cannot be made says why, and the room plays on") {
    std::string reason;
    const Machine* to = &target;
    SECTION("another secret") {
        target.secret = "known to no one else";
        target.start();
        reason = "the same --move-secret";
    }
    SECTION("other rules") {
        add_ship(target.games = {});
        target.start();
        reason = "lacks the game \"platformer\" with rules version";
    }
    SECTION("the target drains") {
        target.server.host().drain(never);
        reason = "not taking new rooms";
    }
    SECTION("the target is down") {
        target.downtime = 1h;
        target.stop(Death::kill);
        reason = "listen there";
    }
    SECTION("the target is the source") {
        to = &source;
        reason = "this very server";
    }
    SECTION("the target's disk is full") {
        target.fill_disk(0, 1s);
        reason = "cannot record the room";
    }
    SECTION("the target's disk is stuck") {
        target.stall_disk(3s);
        reason = "not answered in time";
    }
    SECTION("the source's disk is full") {
        source.fill_disk(0, 1s);
        reason = "handover cannot be recorded";
    }
    CHECK_THAT(move(source, *to), ContainsSubstring(reason) && ContainsSubstring("stays here"));
    match.run_for(2s);
    require_play_on(source);
    if (target.server.running() && !target.server.host().draining()) {
        CHECK_FALSE(target.server.host().create_room({Match::room_name}, match.now()));
    }
}

TEST_CASE_METHOD(TwoMachines, "a room does not displace another of its name") {
    REQUIRE_FALSE(target.server.host().create_room({Match::room_name}, match.now()));
    const std::uint64_t other = target.server.host().room(Match::room_name)->spec().id;
    CHECK_THAT(move(source, target), ContainsSubstring("exists already"));
    match.converge();
    CHECK(player.stats().resumes == 0);
    CHECK(target.server.host().room(Match::room_name)->spec().id == other);
}

TEST_CASE_METHOD(TwoMachines, "a room runs nowhere until its commit gets through") {
    lose_from_write(4);
    CHECK_THAT(move(source, target), ContainsSubstring("has been handed over"));
    if (GENERATE(false, true)) source.stop(Death::power_cut);
    if (GENERATE(false, true)) target.stop(Death::power_cut);
    match.run_for(5s);
    CHECK_FALSE(match.room());

    source.heal();
    require_play_on(target);
}

TEST_CASE_METHOD(TwoMachines, "a staged room whose source has forgotten it frees its name") {
    source.stall_disk(1s);
    source.move(Match::room_name, target);
    match.run_for(100ms);
    source.stop(Death::kill);
    require_play_on(source);
    player.client().leave(player.clock());

    REQUIRE(target.server.host().create_room({Match::room_name}, match.now()));
    match.run_for(MoveContext::verdict_patience);
    CHECK_FALSE(target.server.host().create_room({Match::room_name}, match.now()));
}

TEST_CASE_METHOD(TwoMachines, "a name is redirected for as long as its room runs elsewhere") {
    const bool restarts = GENERATE(false, true);
    Machine& third = fleet.add(match.add_server({.name = "third:7777"}));
    REQUIRE(move(source, target).empty());
    REQUIRE(move(target, third).empty());
    match.run_for(2 * MoveSource::inquiry_patience);
    match.join();
    REQUIRE(third.server.host().stats().clients.get() == 2);

    SECTION("the room closes") {
        third.server.host().close_room(Match::room_name, "");
        match.run_for(3 * MoveSource::inquiry_interval);
    }
    SECTION("the room closes while its first server is down") {
        source.downtime = 2 * MoveSource::inquiry_interval;
        source.stop(Death::sigterm);
        third.server.host().close_room(Match::room_name, "");
        match.run_for(source.downtime + 1s);
    }
    SECTION("its server goes for good") {
        third.downtime = 1h;
        third.stop(Death::kill);
        match.run_for(MoveSource::inquiry_patience + (3 * MoveSource::inquiry_interval));
    }
    target.downtime = 1h;
    target.stop(Death::kill);
    source.downtime = 0s;
    if (restarts) source.stop(Death::sigterm);
    match.run_for(1s);
    CHECK_FALSE(source.has(Match::room_name));
    match.join();
    CHECK(source.has(Match::room_name));
}

TEST_CASE_METHOD(TwoMachines, "a room that closes where it began leaves no redirect behind") {
    REQUIRE(move(source, target).empty());
    REQUIRE(move(target, source).empty());
    source.server.host().close_room(Match::room_name, "");
    match.run_for(2 * MoveSource::inquiry_interval);
    match.join({.client = {.server = target.server.name()}});
    CHECK(target.has(Match::room_name));
}

TEST_CASE("whichever side dies at whichever change to its disk, one of them runs the room") {
    const bool source_dies = GENERATE(true, false);
    const Death death = GENERATE(Death::kill, Death::power_cut);
    std::array<int, 2> times_moved{};
    for (std::uint64_t changes = 0; changes < 20; ++changes) {
        CAPTURE(source_dies, death, changes);
        TwoMachines both;
        // So that the player is safe from a power cut.
        both.source.stop(Death::sigterm);
        both.require_play_on(both.source);

        (source_dies ? both.source : both.target).doom(changes, death);
        both.source.move(Match::room_name, both.target);
        both.match.run_for(1s);
        const bool moved = !both.source.has(Match::room_name);
        both.require_play_on(moved ? both.target : both.source);
        ++times_moved.at(moved ? 1 : 0);
    }
    CHECK(times_moved[0] > 0);
    CHECK(times_moved[1] > 0);
}

}  // namespace tickline::simulation
