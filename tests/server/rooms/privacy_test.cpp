#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using wire::CloseReason;

namespace {

// A token here is "SUBJECT/NAME", or the subject alone.
RoomServiceSettings with_tokens() {
    return {.check_token = [](std::string_view token) -> std::variant<Admission, std::string> {
        const std::size_t slash = token.find('/');
        const std::string name{slash != std::string_view::npos ? token.substr(slash + 1) : ""};
        return Admission{"Room", std::string{token.substr(0, slash)}, false, name};
    }};
}

}  // namespace

TEST_CASE("a password for a room that is open to all is refused") {
    RoomsRig rig;
    rig.join();
    const NotingLink& host = rig.join({.password = "sesame"});
    REQUIRE(host.reason() == CloseReason::denied);
    CHECK_THAT(host.notice->text, ContainsSubstring("has no password"));
}

TEST_CASE("a locked room that empties keeps its name, level and password for ten minutes") {
    RoomsRig rig;
    NotingLink& maker = rig.join({.level = "second", .password = "sesame"});
    rig.run(5);
    rig.leave(maker);
    rig.run(595 * ticks_per_second);
    CHECK(rig.join({.password = "mine now"}).reason() == CloseReason::denied);
    SECTION("for those who know it") {
        CHECK(rig.join({.password = "sesame"}).welcome().level_name == "second");
    }
    SECTION("and no longer") {
        rig.run(7 * ticks_per_second);
        CHECK(rig.join({.password = "mine now"}).welcome().level_name == "first");
    }
    SECTION("but not from the operator") {
        CHECK(rig.host.create_room({.name = "room", .level = "misspelt"}, rig.now));
        CHECK(rig.host.inspect("room"));
        CHECK_FALSE(rig.host.create_room({.name = "room"}, rig.now));
    }
}

TEST_CASE("one address cannot keep more unused locked rooms than it may have clients") {
    RoomsRig rig{{.max_clients_per_address = 2}};
    const Ip far = Ip::v4(192, 0, 2, 1);
    const bool vanishes = GENERATE(false, true);
    for (const char* room : {"a", "b"}) {
        NotingLink& maker = rig.join({.room = room, .password = "sesame", .ip = far});
        rig.run(1);
        vanishes ? rig.host.on_lost(maker, rig.now) : rig.leave(maker);
        rig.run(Room::firm_ticks + 120);
    }
    CHECK(rig.join({.room = "c", .ip = far}).reason() == CloseReason::server_full);
}

TEST_CASE("wrong passwords are slowed for their address, and the right one still gets in") {
    RoomsRig rig;
    rig.join({.password = "sesame"});
    const Ip guesser = Ip::v4(192, 0, 2, 1);
    std::vector<const NotingLink*> guesses;
    guesses.reserve(10);
    for (int i = 0; i < 10; ++i)
        guesses.push_back(&rig.join({.password = std::to_string(i), .ip = guesser}));
    const NotingLink& neighbour = rig.join({.password = "sesame", .ip = guesser});
    CHECK(rig.join({.password = "sesame", .ip = Ip::v4(192, 0, 2, 2)}).welcomes.size() == 1);
    CHECK(rig.join({.room = "other", .ip = guesser}).welcomes.size() == 1);

    CHECK(rig.join({.password = "one more", .ip = guesser}).reason() == CloseReason::server_full);

    rig.run(9 * ticks_per_second);
    CHECK(std::ranges::count(guesses, true, &NotingLink::closed) == 3 + 4);
    CHECK(neighbour.welcomes.empty());
    rig.run(8 * ticks_per_second);
    CHECK(neighbour.welcomes.size() == 1);
}

TEST_CASE("the subject says who a player is, and the name only what others see") {
    RoomsRig rig{with_tokens()};
    const NotingLink& first = rig.join({.token = "1/Ada"});
    CHECK(rig.join({.token = "2/Ada"}).welcome().name == "Ada 2");
    CHECK(rig.join({.token = "0b7c3a52-5f0e-4c1d-9a55-1d2f6e8b9c70"}).welcome().name == "Player 3");
    CHECK_THAT(rig.join({.token = "4/" + std::string(33, 'a')}).notice->text,
               ContainsSubstring("claim \"name\""));
    rig.run(1);
    CHECK_FALSE(first.closed);
    const NotingLink& renamed = rig.join({.token = "1/Grace"});
    rig.run(1);
    CHECK(first.reason() == CloseReason::replaced);
    CHECK(renamed.welcome().name == "Grace");
}

TEST_CASE("a refused join does not throw out the player who is in") {
    RoomsRig rig{with_tokens()};
    const NotingLink& in = rig.join({.password = "sesame", .token = "Ada"});
    rig.run(1);
    CHECK(rig.join({.password = "wrong", .token = "Ada"}).reason() == CloseReason::denied);
    rig.run(2);
    CHECK_FALSE(in.closed);

    // Once it has been thrown out, its twin gets the place whatever the load, also in a drain.
    rig.host.drain(rig.now + 1min);
    rig.host.set_headroom(0, rig.now);
    const NotingLink& twin = rig.join({.password = "sesame", .token = "Ada"});
    rig.run(2);
    CHECK(twin.welcomes.size() == 1);
}

TEST_CASE("a ban holds in a drain, and spares a recovered player whose address is unknown") {
    RoomsRig before{with_tokens()};
    before.join({.token = "Ada"});
    RoomsRig rig{with_tokens()};
    rig.host.adopt(before.host.freeze("room", before.now).value(), rig.now);
    const auto bans = std::make_shared<Bans>();
    bans->subjects["Eve"] = bans->sources[Ip{}] = {never, "Out."};
    rig.host.set_bans(bans, rig.now);
    CHECK(rig.host.inspect("room")->players.size() == 1);
    rig.host.drain(never, Redirect{"192.0.2.1:7777"});
    rig.host.close_room("room", "");
    CHECK(rig.join({.token = "Eve"}).reason() == CloseReason::denied);
}

TEST_CASE("a ban sends a player away and keeps it out until it ends") {
    RoomsRig rig{with_tokens()};
    const Ip far = Ip::v4(192, 0, 2, 1);
    const NotingLink& bystander = rig.join({.token = "2/Ada"});
    const NotingLink& cheat = rig.join({.token = "1/Ada", .ip = far});
    const NotingLink& watching = rig.join({.token = "1/Ada", .spectator = true, .ip = far});
    rig.run(1);
    const auto bans = std::make_shared<Bans>();
    (GENERATE(true, false) ? bans->subjects["1"] : bans->sources[far]) = {rig.now + 1s, "Out."};
    rig.host.set_bans(bans, rig.now);
    CHECK(cheat.notice->text == "Out.");
    CHECK(watching.closed);
    CHECK_FALSE(bystander.closed);
    CHECK(rig.join({.token = "1/Someone", .ip = far}).reason() == CloseReason::denied);
    CHECK(rig.join({.ticket = cheat.welcome().ticket}).reason() == CloseReason::cannot_resume);
    rig.run(61);
    CHECK_FALSE(rig.join({.token = "1/Ada", .ip = far}).closed);
}

}  // namespace tickline::test
