#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

TEST_CASE("a missing input repeats the last one for 250 ms") {
    RoomsRig rig;
    NotingLink& ada = rig.join();
    rig.send(ada, holding(Walk::right));
    rig.run(60);
    CHECK(rig.score(ada) == 1 + 15);
}

TEST_CASE("a late input takes effect from the next tick") {
    RoomsRig rig;
    NotingLink& ada = rig.join();
    rig.run(10);
    rig.send(ada, holding(Walk::right), -3);
    rig.run(2);
    rig.send(ada, {}, -9);  // Older still, so it changes nothing.
    rig.run(2);
    CHECK(rig.score(ada) == 4);
    CHECK(rig.host.stats().inputs_late.get() == 4);
}

TEST_CASE("a client gains nothing by what it sends") {
    RoomsRig rig;
    NotingLink& ada = rig.join();
    SECTION("faster") {
        for (int tick = 0; tick < 30; ++tick) {
            for (Tick ahead = 1; ahead <= 10; ++ahead) rig.send(ada, holding(Walk::right), ahead);
            rig.run(1);
        }
        CHECK(rig.score(ada) == 30);
    }
    SECTION("far ahead") {
        for (const Tick ahead : {InputBuffer::depth + 1, Tick{100'000}, Tick{1} << 62}) {
            rig.send(ada, holding(Walk::right), ahead);
        }
        rig.run(200);
        CHECK(rig.score(ada) == 0);
        CHECK(rig.host.stats().inputs_too_early.get() == 2);
        CHECK(rig.host.stats().bad_messages.get() == 1);
    }
    SECTION("twice for one tick") {
        rig.send(ada, {}, 20, 20);
        rig.send(ada, holding(Walk::right), 20, 20);
        rig.run(20);
        rig.send(ada, holding(Walk::right), 0, 20);
        rig.run(20);
        CHECK(rig.score(ada) == 0);
    }
}

TEST_CASE("a day of ticks does not drift") {
    Schedule schedule{4};
    RoomsRig rig;
    rig.join();
    Room& any_room = const_cast<Room&>(*rig.host.room("room"));
    const Time first = schedule.add(any_room, rig.now).deadline;
    Schedule::Slice& slice = schedule.next();
    for (int tick = 0; tick < 24 * 3600 * ticks_per_second; ++tick) {
        Schedule::pass(slice, slice.deadline + 3ms);
    }
    CHECK(slice.deadline == first + 24h);
}

TEST_CASE("rooms are spread over the tick") {
    RoomsRig rig{{.slices = 4}};
    for (int room = 0; room < 8; ++room) rig.join({.room = std::to_string(room)});
    Time due = rig.host.advance(rig.now);
    for (int slice = 1; slice <= 8; ++slice) {
        const Time next = rig.host.advance(due);
        CHECK(std::chrono::abs((next - due) - (tick_duration / 4)) < 1us);
        CHECK(rig.host.stats().room_ticks.get() == 2U * slice);
        due = next;
    }
}

TEST_CASE("a short stall is caught up and a long one is skipped") {
    RoomsRig rig;
    rig.join();
    const auto stall = [&](Tick ticks) {
        rig.now = rig.host.advance(rig.now) + duration_of(ticks) + 1ms;
        while (rig.host.advance(rig.now) <= rig.now) {
        }
        return rig.host.room("room")->newest_tick();
    };
    CHECK(stall(10) == 11);
    CHECK(stall(600) == 12);
    CHECK(rig.host.stats().skipped_ticks.get() == 600);
}

TEST_CASE("a room whose game throws is closed with a reason, and the others go on") {
    RoomsRig rig{{.slices = 1}};
    NotingLink& clumsy = rig.join({.room = "a"});
    const NotingLink& other = rig.join({.room = "b"});
    rig.send(clumsy, holding(Walk::fail));
    rig.run(10);
    CHECK(clumsy.reason() == wire::CloseReason::room_closed);
    CHECK_THAT(clumsy.notice->text, ContainsSubstring("tripped"));
    CHECK(other.snapshots == 10);
    CHECK(rig.host.stats().failed_rooms.get() == 1);
}

TEST_CASE("a game's events end rounds, levels and rooms") {
    RoomsRig rig;
    NotingLink& ada = rig.join({.predicts = true});
    const auto tap = [&](Walk::Button button) {
        rig.send(ada, holding(button));
        rig.run(1);
    };
    tap(Walk::right);
    tap(Walk::end_round);
    REQUIRE(rig.events.back().round == 1);
    CHECK(rig.events.back().standings.at(0).player == "Ada");
    CHECK(rig.events.back().standings.at(0).result.score == 1);

    tap(Walk::next_level);
    CHECK(ada.welcomes.size() == 2);
    CHECK(std::string(ada.welcome().level.begin(), ada.welcome().level.end()) == "second's text");
    CHECK(ada.roster.size() == 1);
    tap(Walk::next_level);  // Its successor is missing.
    CHECK(ada.welcome().level_name == "second");

    tap(Walk::end_room);
    CHECK(ada.reason() == wire::CloseReason::room_closed);
}

TEST_CASE("the exact view travels only when its hash differs") {
    RoomsRig rig;
    NotingLink& ada = rig.join({.predicts = true});
    const auto play = [&](std::int32_t believed_x, int ticks) {
        StateWriter view;
        view(believed_x);
        for (int tick = 0; tick < ticks; ++tick) {
            rig.send(ada, {}, 1, 1, static_cast<std::uint32_t>(view.hash()) | 1);
            rig.run(1);
        }
    };
    rig.run(1);
    CHECK(ada.views == 1);
    play(0, 120);
    CHECK(ada.views == 1);
    play(7, 1);
    CHECK(ada.views == 2);
    play(7, 60);
    CHECK(ada.views == 12);
}

TEST_CASE("a room that is catching up reports the lead that inputs will have once it has") {
    RoomsRig rig;
    NotingLink& link = rig.join();
    rig.run(2);
    const InputReport& report = rig.host.room("room")->player(0)->session->report;
    rig.send(link, {}, 2);
    const Duration usual = report.lead;

    rig.now += 200ms;
    rig.send(link, {}, 5);  // It has waited in the socket.
    CHECK(report.lead == usual);
    rig.send(link, {}, 15);
    CHECK(std::chrono::abs(report.lead - usual - tick_duration) < 1us);
}

}  // namespace tickline::test
