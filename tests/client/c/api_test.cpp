#include <cmath>
#include <memory>
#include <sstream>

#include "tests/client/c/guest.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using Names = std::vector<std::string>;

std::string c_library() {
    return binary_dir() / "lib" / "libtickline.so.1";
}

// Everything that may be read, so that a sanitizer sees any pointer that dangles.
Names all_text(const tickline_client* client) {
    const tickline_session& session = *tickline_get_session(client);
    Names text{session.room,  session.name,  session.game,
               session.level, session.title, session.music->name};
    const auto add = [&](auto get) {
        for (std::uint32_t i = 0; const auto* item = get(client, i); ++i)
            text.push_back(item->name);
    };
    add(tickline_get_sprite);
    add(tickline_get_sound);
    add(tickline_get_hud_field);
    add(tickline_get_player);
    return text;
}

}  // namespace

TEST_CASE("a C client plays, and a spectator sees it come, move, shoot and go") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Guest ada{server, {.room = "space", .name = "Ada", .level = "ship"}};
    CHECK(tickline_get_session(ada) == nullptr);
    CHECK(tickline_get_frame(ada) == nullptr);
    REQUIRE(ada.until([&] { return ada.body("Ada") != nullptr; }));
    CHECK(ada.state == TICKLINE_JOINED);
    CHECK(ada.log.at(0) == "session");

    const tickline_session& session = *tickline_get_session(ada);
    CHECK(Names{session.room, session.game, session.level} == Names{"space", "ship", "ship"});
    CHECK(session.slot == 0);
    CHECK(session.view_width == 1920);
    CHECK(tickline_get_sprite(ada, ada.body("Ada")->sprite)->name == std::string{"ship/ship"});
    CHECK(tickline_get_backdrop(ada, 0) != nullptr);
    CHECK(tickline_get_axis(ada, 0) == nullptr);
    CHECK(tickline_get_hud_field(ada, 0)->value > 0);

    Guest watcher{server, {.spectate = 1, .room = "space"}};
    const auto both_until = [&](auto condition) {
        return watcher.until([&] { return ada.poll(), condition(); });
    };
    REQUIRE(both_until([&] { return watcher.body("Ada") != nullptr; }));
    CHECK(tickline_get_session(watcher)->slot == TICKLINE_NONE);
    CHECK(tickline_get_frame(watcher)->viewed_slot == 0);
    const float start = watcher.body("Ada")->x;
    ada.hold("right");
    REQUIRE(both_until([&] { return watcher.body("Ada")->x > start + 20; }));
    ada.hold("fire");
    REQUIRE(both_until([&] { return watcher.heard("sound ship/shot") > 0; }));

    std::pair<std::uint32_t, std::int32_t> previous{0, -1};
    int children = 0;
    for (std::uint32_t i = 0; const tickline_entity* entity = tickline_get_entity(watcher, i);
         ++i) {
        const std::pair order{entity->layer, entity->id};
        CHECK(std::exchange(previous, order) < order);
        if (entity->parent != watcher.body("Ada")->id) continue;
        ++children;
        CHECK(entity->y == Approx(watcher.body("Ada")->y).margin(30));
    }
    CHECK(children > 0);
    CHECK(tickline_get_stats(watcher)->snapshots > 0);

    ada.handle.reset();
    REQUIRE(watcher.until([&] { return watcher.heard("left Ada") == 1; }));
    CHECK(watcher.heard("joined Ada") == 1);
}

TEST_CASE("a C client moves with no word from its server, unless it is told not to predict") {
    const TempDir data;
    const ServerProcess server{data.path()};
    const char* level = GENERATE("arena", "ship");
    const bool predicts = GENERATE(true, false);
    CAPTURE(level, predicts);
    Guest ada{server, {.name = "Ada", .level = level, .no_predict = predicts ? 0U : 1U}};
    const auto frame = [&] { return *tickline_get_frame(ada); };
    REQUIRE(ada.until(
        [&] { return ada.body("Ada") && (frame().own_tick > frame().drawn_tick) == predicts; }));
    CHECK((tickline_get_session(ada)->predicting != 0) == predicts);
    CHECK(tickline_get_session(ada)->why_unpredicted == std::string{});
    CHECK(frame().drawn_tick <= static_cast<double>(frame().tick));
    CHECK(frame().drawn_tick > 0);

    tickline_impair(ada, 0, 0, 100);
    const std::uint64_t heard = tickline_get_stats(ada)->snapshots;
    const float start = ada.body("Ada")->x;
    ada.hold("right");
    REQUIRE(ada.until([&] { return ada.state == TICKLINE_RECONNECTING; }));
    CHECK(tickline_get_stats(ada)->snapshots == heard);
    CHECK((ada.body("Ada")->x > start) == predicts);

    tickline_impair(ada, 150, -1, std::nan(""));
    CHECK(ada.until([&] { return tickline_get_stats(ada)->round_trip_ms > 140; }));
}

TEST_CASE("a C client resumes after its server is killed, and nobody seems to come or go") {
    const TempDir data;
    std::optional<ServerProcess> server{data.path()};
    const std::string address = server->address();
    Guest ada{*server, {.name = "Ada"}};
    REQUIRE(ada.until([&] { return ada.body("Ada") && tickline_get_frame(ada)->tick > 120; }));
    const Names before = all_text(ada);
    CHECK(tickline_get_prop(ada, 0)->width > 0);

    server.reset();
    REQUIRE(ada.until([&] { return ada.state == TICKLINE_RECONNECTING; }));
    CHECK(ada.body("Ada") != nullptr);
    server.emplace(data.path(), Names{"--listen", address});
    REQUIRE(ada.until([&] { return ada.heard("session") == 2 && ada.body("Ada"); }));
    CHECK(all_text(ada) == before);
    CHECK(tickline_get_stats(ada)->resumes == 1);
    CHECK(ada.log == Names{"session", "joined Ada", "session"});
}

TEST_CASE("every failure is a closed client with a reason") {
    const TempDir data;
    ServerProcess server{data.path()};
    const auto reason = [](Guest guest) {
        REQUIRE(guest.until([&] { return guest.state == TICKLINE_CLOSED; }));
        CHECK(tickline_get_frame(guest) == nullptr);
        return std::to_string(tickline_close_code(guest)) + " " + tickline_reason(guest);
    };
    CHECK_THAT(reason(Guest{{.size = 0}}), ContainsSubstring("-1 The options' size"));
    CHECK_THAT(reason(Guest{{.size = sizeof(tickline_options), .server = "127.0.0.1:port"}}),
               ContainsSubstring("port"));
    CHECK_THAT(reason({server, {.key = "nonsense"}}), ContainsSubstring("-1 The key"));
    CHECK_THAT(reason({server, {.level = "nowhere"}}), ContainsSubstring("7 "));
    CHECK_THAT(reason({server, {.intent = 3}}), ContainsSubstring("-1 The intent"));
    const std::string novel(100'000, 'a');
    CHECK(reason({server, {.name = novel.c_str()}}).size() > 10);

    const std::string key = server.announced("Key fingerprint:");
    Guest pinned{server, {.key = key.c_str()}};
    CHECK(pinned.until([&] { return pinned.state == TICKLINE_JOINED; }));

    const tickline_options released{.size = offsetof(tickline_options, no_predict),
                                    .server = server.address().c_str(),
                                    .no_predict = 1,
                                    .intent = 99};
    Guest older{released};
    REQUIRE(older.until([&] { return older.state == TICKLINE_JOINED; }));
    CHECK(tickline_get_session(older)->predicting != 0);

    struct {
        tickline_options known;
        const char* added_later;
    } newer{{.size = sizeof newer, .server = server.address().c_str()}, nullptr};
    Guest modest{newer.known};
    CHECK(modest.until([&] { return modest.state == TICKLINE_JOINED; }));
    newer.added_later = "something";
    CHECK_THAT(reason(Guest{newer.known}), ContainsSubstring("this version of the library lacks"));
}

TEST_CASE("C clients gather, talk, start together and are ruled by their host") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Guest ada{server,
              {.room = "ours", .name = "Ada", .gather = 1, .intent = TICKLINE_INTENT_CREATE}};
    REQUIRE(ada.until([&] { return tickline_get_level(ada, 0) != nullptr; }));
    CHECK(tickline_get_party(ada)->gathering == 1);

    Guest rival{server, {.room = "ours", .intent = TICKLINE_INTENT_CREATE}};
    REQUIRE(rival.until([&] { return ada.poll(), rival.state == TICKLINE_CLOSED; }));
    CHECK(tickline_close_code(rival) == TICKLINE_CLOSE_ROOM_EXISTS);
    CHECK(tickline_close_field(rival) == std::string{"room"});

    Guest bo{server, {.spectate = 1, .room = "ours", .name = "Bo"}};
    const auto until = [&](auto condition) {
        return bo.until([&] { return ada.poll(), condition(); });
    };
    REQUIRE(until([&] { return bo.state == TICKLINE_JOINED; }));
    tickline_ask(bo, TICKLINE_ASK_TAKE_SEAT, nullptr);
    REQUIRE(until([&] { return tickline_get_member(bo, 1) != nullptr; }));
    CHECK(tickline_get_member(bo, 0)->host == 1);
    CHECK(tickline_get_level(bo, 0) == nullptr);
    tickline_ask(bo, TICKLINE_ASK_START, nullptr);
    REQUIRE(until([&] { return bo.has_read("Only the host"); }));
    tickline_ask(bo, 256 + TICKLINE_ASK_READY, nullptr);

    tickline_chat(bo, "<b>hello</b>", 0);
    REQUIRE(until([&] { return ada.has_read("Bo: <b>hello</b>"); }));
    CHECK(tickline_get_member(ada, 1)->ready == 0);
    const tickline_line line = ada.all(tickline_get_line).back();
    tickline_mute(ada, line.speaker, 1);
    CHECK(line.text == std::string{"<b>hello</b>"});  // Until the next poll.
    ada.poll();
    CHECK_FALSE(ada.has_read("hello"));

    tickline_ask(ada, TICKLINE_ASK_PICK_LEVEL, "ship");
    REQUIRE(until([&] { return tickline_get_session(bo)->game == std::string{"ship"}; }));
    tickline_ask(ada, TICKLINE_ASK_READY, nullptr);
    tickline_ask(bo, TICKLINE_ASK_READY, nullptr);
    REQUIRE(until([&] { return tickline_get_frame(bo) && tickline_get_frame(bo)->starts_in > 0; }));
    CHECK(tickline_get_party(bo)->gathering == 0);

    tickline_ask(ada, TICKLINE_ASK_CHAT_OFF, nullptr);
    REQUIRE(until([&] { return tickline_get_party(bo)->chat_off == 1; }));
    tickline_ask(ada, TICKLINE_ASK_REMOVE, "Bo");
    REQUIRE(until([&] { return bo.state == TICKLINE_CLOSED; }));
    CHECK(tickline_close_code(bo) == TICKLINE_CLOSE_KICKED);
}

TEST_CASE("a C client gets a map, teams and bots, and buys with a game's button") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Guest ada{server, {.room = "fort", .name = "Ada", .level = "outpost", .settings = "bots=4"}};
    REQUIRE(ada.until([&] { return tickline_get_member(ada, 3) && ada.body("Ada"); }));
    CHECK_THAT(tickline_get_session(ada)->description, ContainsSubstring("flag"));
    CHECK_THAT(tickline_get_session(ada)->help, ContainsSubstring("\n"));
    CHECK(ada.all(tickline_get_axis).back().source == TICKLINE_SEEN);
    CHECK(std::ranges::count(ada.all(tickline_get_member), 1U, &tickline_member::bot) == 3);
    const tickline_player& self = *tickline_get_player(ada, 0);
    CHECK(self.member->team == std::string{"Red"});
    CHECK(self.colour == self.entity->tint);

    const tickline_tile_layer& ground = *tickline_get_tile_layer(ada, 0);
    const std::uint16_t last = ground.cells[(ground.columns * ground.rows) - 1];
    CHECK(tickline_get_tile(ada, 0, last - 1U)->width == ground.tile_width);

    const auto offers_boots = [&] {
        return std::ranges::any_of(ada.all(tickline_get_widget), [](const tickline_widget& widget) {
            return widget.kind == TICKLINE_WIDGET_BUTTON &&
                   widget.command == std::string{"buy Boots"};
        });
    };
    REQUIRE(ada.until(offers_boots));
    CHECK(tickline_command(ada, "two\nlines") == 0);
    CHECK(tickline_command(ada, "buy Boots") == 1);
    CHECK(ada.until([&] { return !offers_boots(); }));
    CHECK(ada.has_read("one line"));
    tickline_chat(ada, "left", 1);
    REQUIRE(ada.until([&] { return ada.has_read("Ada: left"); }));
    CHECK(std::ranges::count(ada.all(tickline_get_line), TICKLINE_LINE_TEAM_CHAT,
                             &tickline_line::kind) == 1);
}

TEST_CASE("a null client is a closed one") {
    tickline_hold(nullptr, 1, nullptr, 4);
    tickline_watch(nullptr, 0);
    tickline_impair(nullptr, 1, 1, 1);
    tickline_chat(nullptr, "hi", 0);
    tickline_mute(nullptr, "Bo", 1);
    tickline_ask(nullptr, TICKLINE_ASK_READY, nullptr);
    tickline_close(nullptr);
    CHECK(tickline_command(nullptr, "buy") == 0);
    CHECK(tickline_close_field(nullptr) == std::string{});
    CHECK(tickline_get_tile(nullptr, 0, 0) == nullptr);
    CHECK(tickline_get_line(nullptr, 0) == nullptr);
    CHECK(tickline_get_party(nullptr) == nullptr);
    CHECK(tickline_get_results(nullptr) == nullptr);
    CHECK(tickline_poll(nullptr) == TICKLINE_CLOSED);
    CHECK(tickline_get_entity(nullptr, 0) == nullptr);
    CHECK(tickline_get_button(nullptr, 0) == nullptr);
    CHECK(tickline_get_session(nullptr) == nullptr);
}

// Programs that are already built depend on these.
TEST_CASE("the released fields stay where they are") {
    if (sizeof(void*) != 8) return;
    CHECK(tickline_api_version() == TICKLINE_API_VERSION);
    CHECK(offsetof(tickline_options, key) == 56);
    CHECK(offsetof(tickline_options, no_predict) == 64);
    CHECK(offsetof(tickline_session, blend_ticks) == 72);
    CHECK(offsetof(tickline_asset, fallback) == 8);
    CHECK(offsetof(tickline_axis, max) == 16);
    CHECK(offsetof(tickline_prop, height) == 24);
    CHECK(offsetof(tickline_backdrop, drift) == 12);
    CHECK(offsetof(tickline_hud_field, value) == 20);
    CHECK(offsetof(tickline_frame, steady_camera_y) == 32);
    CHECK(offsetof(tickline_entity, scale) == 48);
    CHECK(offsetof(tickline_player, connected) == 32);
    CHECK(offsetof(tickline_event, sound) == 16);
    CHECK(offsetof(tickline_stats, loss) == 40);
}

TEST_CASE("the library exports what its header declares and nothing else") {
    Process nm{{"nm", "--dynamic", "--defined-only", "--format=just-symbols", c_library()}};
    REQUIRE(nm.wait() == 0);
    const std::string header = read_file(source_dir() / "client/c/include/tickline/client.h");
    std::istringstream symbols{nm.out()};
    int functions = 0;
    for (std::string symbol; symbols >> symbol;) {
        if (symbol.starts_with("TICKLINE_")) continue;  // A version's name.
        CHECK_THAT(header, ContainsSubstring(" " + symbol.substr(0, symbol.find('@')) + "("));
        ++functions;
    }
    CHECK(functions == 36);
}

TEST_CASE("the C example plays") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Process walker{{binary_dir() / "tests/bin/walker", server.address()}};
    REQUIRE(walker.wait() == 0);
    for (const char* line : {"playing platformer on arena", "Walker joined",
                             "sound platformer/jump", "draw platformer/player frame"}) {
        CHECK_THAT(walker.out(), ContainsSubstring(line));
    }
}

TEST_CASE("the Python example plays", "[.][python]") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Process follower{{"python3", source_dir() / "examples/python-client/follower.py",
                      server.address(), "--seconds", "2", "--library", c_library()}};
    const float start = std::stof(follower.await("0 s: Follower at "));
    CHECK(std::stof(follower.await("2 s: Follower at ")) > start + 20);
    CHECK(follower.wait() == 0);
}

}  // namespace tickline::test
