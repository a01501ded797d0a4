#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using wire::CloseReason;

TEST_CASE("a room is found however its name is typed") {
    const auto [made, typed] =
        GENERATE(table<std::string, std::string>({{"friends", "Friends"},
                                                  {"friends", " friends "},
                                                  {"our  game", "OUR\u00A0GAME"},
                                                  {"caf\u00E9", "CAFE\u0301"},
                                                  {"Stra\u00DFe", "strasse"},
                                                  {"abc", "\uFF41\uFF42\u200B\uFF43"},
                                                  {"", "  "},
                                                  {"", "Main"}}));
    CAPTURE(made, typed);
    RoomsRig rig;
    const NotingLink& first = rig.join({.room = made});
    CHECK(rig.join({.room = typed}).welcome().room == first.welcome().room);
    CHECK(rig.host.room_names().size() == 1);
    RoomPlacement placement{2};
    const RoomPlacement::Hold held = placement.hold(typed);
    CHECK(placement.hold(name_key(typed)).thread() == held.thread());
}

TEST_CASE("names in a room can be seen and told apart") {
    RoomsRig rig;
    const auto shown = [&](const std::string& name) {
        return rig.join({.name = name}).welcome().name;
    };
    CHECK(shown("Ada") == "Ada");
    CHECK(shown("Ada") == "Ada 2");
    CHECK(shown(" ada\u200E") == "ada 3");
    CHECK(shown("A\u200Dda\u3164") == "Ada 4");
    CHECK(shown("Ada 2") == "Ada 2 2");
    CHECK(shown("Player 7") == "Player 7");
    CHECK(shown(" ") == "Player 7 2");
    CHECK(shown("\u00A0\u2800") == "Player 8");
    CHECK(shown("\u0301\uFE0F\u115F") == "Player 9");
    const std::string family = "\U0001F469\u200D\U0001F467";
    CHECK(shown(family) == family);
}

TEST_CASE("limits on names count characters") {
    RoomsRig rig{{.player_name = {18, 256}}};
    const std::string name = "Александр Петрович";
    CHECK(rig.join({.name = name}).welcome().name == name);
    CHECK(rig.join({.name = name}).welcome().name == "Александр Петров 2");
    CHECK(rig.join({.name = name + "ъ"}).notice->text ==
          "The player name has 19 characters; the limit is 18.");
    CHECK(rig.join({.room = "a" + std::string(600, ' ')}).reason() == CloseReason::bad_request);
    std::string heap_of_accents = "a";
    for (int i = 0; i < 200; ++i) heap_of_accents += "\u0316";
    CHECK(rig.join({.name = heap_of_accents}).reason() == CloseReason::bad_request);
}

}  // namespace tickline::test
