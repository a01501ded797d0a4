#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using wire::CloseReason;

TEST_CASE("the first join makes a room, and the last leave frees it") {
    RoomsRig rig;
    REQUIRE(rig.host.advance(rig.now) == never);
    NotingLink& ada = rig.join();
    NotingLink& unnamed = rig.join({.name = ""});
    rig.run(60);
    CHECK(ada.welcome().slot == 0);
    CHECK(ada.welcome().level_name == "first");
    CHECK(ada.welcome().level.empty());
    CHECK(ada.snapshots == 60);
    CHECK(ada.roster.at(1).first == "Player 2");

    rig.leave(unnamed);
    rig.run(1);
    CHECK(unnamed.reason() == CloseReason::left);
    CHECK(ada.roster.size() == 1);
    rig.leave(ada);
    rig.run(1);
    CHECK(rig.host.room_names().empty());
    CHECK(rig.host.advance(rig.now) == never);
    CHECK(rig.occupancy->clients == 0);
    CHECK(rig.occupancy->rooms == 0);
}

TEST_CASE("a join on any tick around a room's closing gets a running room") {
    const int delay = GENERATE(0, 1, 2, 3);
    const bool by_time_out = GENERATE(false, true);
    RoomsRig rig;
    NotingLink& first = rig.join();
    rig.send(first, {});
    rig.run(5);
    if (by_time_out) {
        rig.host.on_lost(first, rig.now);
        rig.run(Room::resume_ticks - 1);
    } else {
        rig.leave(first);
    }
    rig.run(delay);
    const NotingLink& second = rig.join({.name = "Grace"});
    rig.run(30);
    CHECK_FALSE(second.closed);
    CHECK(second.snapshots == 30);
    CHECK(rig.host.inspect("room")->players.size() == 1);
}

TEST_CASE("a player who joins and leaves between two ticks never reaches the game") {
    RoomsRig rig;
    const NotingLink& ada = rig.join();
    rig.run(1);
    rig.leave(rig.join({.name = "Brief"}));
    rig.run(1);
    CHECK(rig.count(RoomEvent::Kind::joined) == 1);
    CHECK(ada.roster.size() == 1);
}

TEST_CASE("each refusal gives its reason") {
    RoomsRig rig{
        {.max_rooms = 2, .max_clients = 3, .max_clients_per_address = 1, .player_limit = 1}};
    const Ip far = Ip::v4(192, 0, 2, 1);
    REQUIRE_FALSE(rig.join({.ip = far}).closed);
    CHECK(rig.join({.room = "other", .ip = far}).reason() == CloseReason::server_full);
    CHECK(rig.join().reason() == CloseReason::room_full);
    CHECK(rig.join({.room = "new", .level = "../first"}).reason() == CloseReason::no_such_level);
    CHECK_THAT(rig.links.back().notice->text, ContainsSubstring("first, second"));
    CHECK(rig.join({.name = std::string(33, 'a')}).reason() == CloseReason::bad_request);
    CHECK(rig.join({.name = "a\x1b[2J"}).reason() == CloseReason::bad_request);
    CHECK(rig.join({.room = "\xff"}).reason() == CloseReason::bad_request);

    REQUIRE_FALSE(rig.join({.room = "second"}).closed);
    CHECK(rig.join({.room = "third"}).reason() == CloseReason::server_full);
    REQUIRE_FALSE(rig.join({.spectator = true}).closed);
    CHECK(rig.join({.spectator = true}).reason() == CloseReason::server_full);

    NotingLink garbled;
    rig.host.on_open(garbled, encode_message(wire::LeaveT{}), rig.now);
    CHECK(garbled.reason() == CloseReason::bad_request);
}

TEST_CASE("an address holds no more seats than it may have clients") {
    RoomsRig rig{{.max_clients_per_address = 1}};
    const Ip far = Ip::v4(192, 0, 2, 1);
    NotingLink& player = rig.join({.ip = far});
    rig.send(player, {});
    rig.run(1);
    rig.host.on_lost(player, rig.now);
    CHECK(rig.join({.ip = far}).reason() == CloseReason::server_full);
    rig.run(Room::firm_ticks + 61);
    CHECK_FALSE(rig.join({.ip = far}).closed);
}

TEST_CASE(
    "joins past a thread's headroom wait for more, and are then refused, but players resume") {
    RoomsRig rig;
    const NotingLink& ada = rig.join();
    rig.run(1);
    rig.host.set_headroom(1, rig.now);
    const std::array newcomers{&rig.join(), &rig.join({.room = "other"}), &rig.join()};
    const NotingLink& resumed = rig.join({.ticket = ada.welcome().ticket});
    rig.run(60);
    CHECK(resumed.welcomes.size() == 1);
    CHECK(newcomers[0]->welcomes.size() == 1);
    CHECK(newcomers[1]->welcomes.empty());
    CHECK(rig.host.create_room({.name = "third"}, rig.now)->reason == CloseReason::server_full);

    rig.host.set_headroom(1, rig.now);
    rig.run(61);
    CHECK(newcomers[1]->welcomes.size() == 1);
    CHECK_FALSE(newcomers[2]->closed);
    rig.host.set_headroom(0, rig.now);
    CHECK(newcomers[2]->reason() == CloseReason::server_full);
}

TEST_CASE("a room keeps the password of the join that made it") {
    RoomsRig rig;
    REQUIRE_FALSE(rig.join({.password = "sesame"}).closed);
    CHECK(rig.join().reason() == CloseReason::denied);
    CHECK(rig.join({.password = "Sesame", .spectator = true}).reason() == CloseReason::denied);
    CHECK_FALSE(rig.join({.password = "sesame"}).closed);
}

TEST_CASE("a token decides room, name and role, and makes one player at most") {
    RoomsRig rig{
        {.player_limit = 1,
         .check_token = [](std::string_view token) -> std::variant<Admission, std::string> {
             if (token == "forged") return "The token is forged.";
             return Admission{"room", "Grace", token == "watch"};
         }}};
    CHECK(rig.join().reason() == CloseReason::denied);
    const NotingLink& forger = rig.join({.token = "forged"});
    REQUIRE(forger.reason() == CloseReason::denied);
    CHECK(forger.notice->text == "The token is forged.");
    CHECK(rig.join({.room = "other", .token = "play"}).reason() == CloseReason::denied);
    const NotingLink& first = rig.join({.token = "play"});
    CHECK(rig.join({.token = "watch"}).welcome().role == wire::Role::spectator);
    CHECK(first.welcome().name == "Grace");
    rig.run(1);
    const NotingLink& second = rig.join({.token = "play"});
    rig.run(2);
    CHECK_FALSE(second.closed);
    CHECK(second.snapshots == 1);
    CHECK(first.reason() == CloseReason::replaced);
    CHECK(rig.host.inspect("room")->players.size() == 1);
}

TEST_CASE("a ticket resumes its own player, and only until it is revoked") {
    RoomsRig rig;
    NotingLink& ada = rig.join();
    const NotingLink& grace = rig.join({.name = "Grace"});
    const auto ticket = ada.welcome().ticket;
    rig.send(ada, holding(Walk::right), 3, 3);
    rig.send(ada, {}, 4);
    rig.run(5);

    SECTION("after two minutes away") {
        rig.host.on_lost(ada, rig.now);
        rig.run(120 * ticks_per_second);
        CHECK_FALSE(grace.roster.at(0).second);
        const NotingLink& back = rig.join({.name = "Anyone", .ticket = ticket});
        rig.run(1);
        CHECK(back.welcome().name == "Ada");
        CHECK(back.welcome().epoch != ada.welcome().epoch);
        CHECK(rig.score(back) == 3);
        CHECK(grace.roster.at(0).second);
    }
    SECTION("while the old connection lives") {
        CHECK(rig.join({.ticket = ticket}).welcome().slot == 0);
        CHECK(ada.reason() == CloseReason::replaced);
        CHECK(rig.host.inspect("room")->players.size() == 2);
    }
    SECTION("not once its slot has gone to another") {
        REQUIRE(rig.host.kick("room", 0, "Out."));
        CHECK(ada.reason() == CloseReason::kicked);
        CHECK(rig.join({.ticket = ticket}).reason() == CloseReason::cannot_resume);
        rig.run(1);
        CHECK(rig.join({.name = "Edsger"}).welcome().slot == 0);
        CHECK(rig.join({.ticket = ticket}).reason() == CloseReason::cannot_resume);
    }
    SECTION("not after the wait is over") {
        rig.host.on_lost(ada, rig.now);
        rig.run(Room::resume_ticks + 2);
        CHECK(rig.join({.ticket = ticket}).reason() == CloseReason::cannot_resume);
    }
}

TEST_CASE("a player who is lost just after its welcome gets back in") {
    RoomsRig rig;
    NotingLink& silent = rig.join();
    rig.run(5);
    rig.host.on_lost(silent, rig.now);
    rig.run(60);
    CHECK(rig.join({.ticket = silent.welcome().ticket}).welcome().slot == 0);
}

TEST_CASE("spectators make no room, take no slot, and wait only so long for a player") {
    RoomsRig rig{{.player_limit = 1, .wait_for_players = 2s}};
    CHECK(rig.join({.spectator = true}).reason() == CloseReason::no_such_room);
    REQUIRE_FALSE(rig.host.create_room({.name = "room"}, rig.now));
    const NotingLink& watcher = rig.join({.spectator = true});
    rig.run(60);
    CHECK(watcher.snapshots == 60);
    SECTION("who comes") {
        CHECK(rig.join().welcome().slot == 0);
        rig.run(120);
        CHECK_FALSE(watcher.closed);
    }
    SECTION("who does not") {
        rig.run(62);
        CHECK(watcher.reason() == CloseReason::room_closed);
    }
}

TEST_CASE("a join that makes a room waits for the levels to be read again") {
    int requests = 0;
    RoomsRig rig{{}, [&] { ++requests; }};
    const NotingLink& ada = rig.join({.level = "edited"});
    NotingLink& lost = rig.join();
    rig.host.on_lost(lost, rig.now);
    CHECK(ada.welcomes.empty());

    auto levels = std::make_shared<LevelSet>(*walk_levels());
    levels->levels["edited"] = levels->find("second");
    rig.host.set_levels(levels, rig.now);
    CHECK(ada.welcome().level_name == "edited");
    requests = 0;
    CHECK_FALSE(rig.join().welcomes.empty());
    CHECK(requests == 0);
}

}  // namespace tickline::test
