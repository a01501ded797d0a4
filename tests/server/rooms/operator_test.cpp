#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using wire::CloseReason;

TEST_CASE("the operator's rooms are the only ones when joins may not make any") {
    RoomsRig rig{{.create_on_join = false}};
    CHECK(rig.join().reason() == CloseReason::no_such_room);
    REQUIRE_FALSE(rig.host.create_room({.name = "room", .level = "second"}, rig.now));
    CHECK(rig.host.create_room({.name = "room"}, rig.now));
    rig.run(60);
    const NotingLink& ada = rig.join();
    CHECK(ada.welcome().level_name == "second");
    CHECK(rig.host.close_room("room", "Bedtime."));
    CHECK(ada.notice->text == "Bedtime.");
    CHECK_FALSE(rig.host.close_room("room", "Again."));
}

TEST_CASE("draining closes each room at its round's end or at the deadline") {
    RoomsRig rig;
    NotingLink& quick = rig.join({.room = "quick"});
    const NotingLink& slow = rig.join({.room = "slow"});
    rig.host.drain(rig.now + 1s);
    CHECK(rig.join({.room = "new"}).reason() == CloseReason::draining);
    rig.send(quick, holding(Walk::end_round));
    rig.run(30);
    CHECK(quick.reason() == CloseReason::draining);
    CHECK_FALSE(slow.closed);
    rig.run(31);
    CHECK(slow.reason() == CloseReason::draining);
}

TEST_CASE("a stopping server tells every client why") {
    RoomsRig rig;
    const NotingLink& ada = rig.join();
    rig.host.stop(rig.now);
    CHECK(ada.reason() == CloseReason::shutting_down);
    CHECK(rig.join().reason() == CloseReason::shutting_down);
}

TEST_CASE("a frozen room either goes on where it was or where it is handed to") {
    RoomsRig source;
    NotingLink& ada = source.join({.password = "sesame"});
    source.send(ada, holding(Walk::right), 5, 5);
    source.run(5);
    const NotingLink& newcomer = source.join({.name = "Grace", .password = "sesame"});
    const RoomImage image = source.host.freeze("room", source.now).value();
    REQUIRE(image.seats.size() == 2);
    const NotingLink& waiting = source.join({.name = "Edsger", .password = "sesame"});
    source.run(10);
    CHECK(source.host.room("room")->newest_tick() == image.tick);
    CHECK(waiting.welcomes.empty());

    SECTION("thawed") {
        source.host.thaw("room", source.now);
        source.run(1);
        CHECK(source.host.room("room")->newest_tick() == image.tick + 1);
        CHECK(waiting.snapshots == 1);
    }
    SECTION("handed over") {
        RoomsRig target;
        REQUIRE_FALSE(target.host.reserve("room", 2));
        const NotingLink& early = target.join({.ticket = newcomer.welcome().ticket});
        source.host.hand_over("room", {"192.0.2.1:7777"}, source.now);
        target.host.adopt(image, target.now);
        CHECK(ada.notice->redirect->address == "192.0.2.1:7777");
        CHECK(waiting.reason() == CloseReason::moved);
        CHECK(source.join().reason() == CloseReason::moved);
        CHECK(early.welcome().name == "Grace");

        const NotingLink& followed = target.join({.ticket = ada.welcome().ticket});
        target.run(1);
        CHECK(target.score(followed) == 7);  // Still walking.
        CHECK(target.join().reason() == CloseReason::denied);
    }
}

}  // namespace tickline::test
