#include "tests/market/town.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using wire::CloseReason;

TEST_CASE("the rules get a joiner's name and data, and apart from them the token's") {
    Town town{true};
    Visitor& ada = town.join({.token = "ada/rank=3", .data = "rank=99"});
    const Joiner expected{"ada", "rank=99", "rank=3"};
    CHECK(town.trader(ada).joiner == expected);
    town.restart(Town::first_rules());
    town.move(Town::first_rules());
    CHECK(town.room().player(0)->seat.joiner() == expected);
    town.verify_recordings();

    Visitor& wordy = town.join({.token = "bo/", .data = std::string(max_join_data_bytes + 1, 'x')});
    CHECK(wordy->close_field() == "data");
}

TEST_CASE("a game states its seats, and refuses a join with a reason") {
    Town town;
    Visitor& rude = town.join({.password = "pw", .data = "rude"});
    CHECK(town.host().room_names().empty());
    CHECK(rude->close_reason() == CloseReason::refused);
    CHECK(rude->reason() == "Mind your manners.");
    for (int i = 0; i < 4; ++i) CHECK(town.join({})->state() == ClientState::joined);
    CHECK(town.join({})->close_reason() == CloseReason::room_full);
}

TEST_CASE("a room takes settings as people type them, and is not made with wrong ones") {
    Town town;
    for (const char* wrong : {"bots=9", "bost=2", "bots", "bots=1,bots=2"}) {
        Visitor& maker = town.join({.settings = wrong});
        CHECK(maker->close_field() == "settings");
        CHECK_THAT(maker->reason(), ContainsSubstring("bo"));
        CHECK(town.host().room_names().empty());
    }
    town.join({.settings = " bots = 2 , "});
    CHECK(town.world().bots == 2);
    CHECK_THAT(town.join({.settings = "bots=3"}).last_line(), ContainsSubstring("own settings"));
}

TEST_CASE("teams and colours show in the player list, the results and the feed") {
    Town town;
    Visitor& ada = town.join({.name = "Ada", .settings = "bots=2"});
    CHECK(ada.entry().team == Team{"Even", 0xFF0000FF});
    ada->command("defect");
    ada->command("close");
    town.run(500ms);
    CHECK(ada.entry().team.name == "Odd");
    const RoundResults& results = ada.state().results().value();
    CHECK(results.verdict == "The market has closed.");
    CHECK(results.rows.at(0).player.team.name == "Odd");
    CHECK(results.rows.at(1).player.bot);
    CHECK_THAT(town.feed(), ContainsSubstring(R"("team":"Even","colour":"#ff0000")") &&
                                ContainsSubstring(R"("bot":true,"team":"Odd")") &&
                                ContainsSubstring(R"("verdict":"The market has closed.")"));
}

TEST_CASE("bots fill the empty seats, make way for people, and go with the last of them") {
    Town town;
    const auto bots = [&] {
        return std::ranges::count(town.host().inspect("fair")->players, true,
                                  &RoomInfo::Member::bot);
    };
    Visitor& ada = town.join({.settings = "bots=4"});
    town.run(300ms);
    CHECK(bots() == 3);
    CHECK(std::ranges::count(ada->roster(), true, &RosterEntry::bot) == 3);
    CHECK(town.world().traders.back().x > 10);
    CHECK(town.world().traders.back().commands == std::vector<std::string>{"buy"});

    Visitor& bo = town.join({});
    CHECK(bo.slot() == 3);
    CHECK(bots() == 2);
    CHECK(town.join({.data = "rude"})->close_reason() == CloseReason::refused);
    CHECK(town.world().traders.at(2).x > 30);

    town.restart(Town::first_rules());
    town.run(2s);
    town.move(Town::first_rules());
    town.run(2s);
    CHECK(bots() == 2);
    CHECK(town.world().traders.at(2).x > 200);

    bo->leave(town.now);
    town.run(200ms);
    CHECK(bots() == 3);
    ada->leave(town.now);
    town.run(200ms);
    CHECK(town.host().room_names().empty());
    CHECK_THAT(town.feed(), !ContainsSubstring("Bot"));
    town.verify_recordings();
}

TEST_CASE("a spectator takes a seat without leaving, or is told why not") {
    Town town{true};
    town.join({.level = "booth", .password = "pw", .token = "ada/"});
    Visitor& bo = town.join({.password = "pw", .token = "bo/", .spectate = true});
    Visitor& cy = town.join({.password = "pw", .token = "cy/watch"});
    bo->ask(wire::PartyAction::take_seat);
    cy->ask(wire::PartyAction::take_seat);
    town.run(300ms);
    CHECK(bo.last_line() == "The room is full.");
    CHECK(cy.last_line() == "Your token is for watching only.");
    CHECK(town.room().spectators() == 2);

    town.host().kick("fair", 0, "");
    bo->ask(wire::PartyAction::take_seat);
    town.run(500ms);
    REQUIRE(bo.slot() == 0);
    CHECK(bo->session()->predicting);
    town.restart(Town::first_rules());
    town.run(2s);
    CHECK(bo->state() == ClientState::joined);
    CHECK(bo.slot() == 0);
}

TEST_CASE("a player who is out does not get back in by joining again") {
    const bool by_token = GENERATE(false, true);
    Town town{by_token};
    const Ip home = Ip::v4(10, 1, 1, 1);
    town.join({.token = "bo/"});
    Visitor& ada = town.join({.name = "Ada", .token = "ada/"}, home);
    ada->command("faint");
    town.run(300ms);
    if (!by_token) ada->leave(town.now);
    town.run(300ms);
    Visitor& again = town.join({.name = "ada", .token = "ada/"}, home);
    CHECK(town.trader(again).out_ticks > 0);
    CHECK(town.world().traders.size() == 2);

    again->leave(town.now);
    town.run(5s);
    CHECK(town.world().traders.size() == 1);
    CHECK(town.events.back().detail == "left");
}

TEST_CASE("what a joiner chooses is what happens, or it is told why not") {
    Town town;
    Visitor& late = town.join({.intent = wire::Intent::existing});
    CHECK(late->close_reason() == CloseReason::no_such_room);
    Visitor& maker = town.join({.intent = wire::Intent::create});
    CHECK(maker->state() == ClientState::joined);
    Visitor& second_maker = town.join({.intent = wire::Intent::create});
    CHECK(second_maker->close_reason() == CloseReason::room_exists);
    CHECK(second_maker->close_field() == "room");
    CHECK(town.join({.level = "hall"}).last_line() ==
          "The room was open already, and plays square.");

    CHECK(town.join({.room = "Main", .password = "pw"})->close_field() == "room");
    CHECK(!town.join({.room = "main", .gather = true}).state().party());
    CHECK(town.join({.name = std::string(5000, 'a')})->close_field() == "name");
}

}  // namespace tickline::test
