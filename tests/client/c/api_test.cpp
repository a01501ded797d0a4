#include <cmath>
#include <memory>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"
#include "tickline/client.h"

namespace tickline::test {
namespace {

using Names = std::vector<std::string>;

std::string c_library() {
    return binary_dir() / "lib" / "libtickline.so.1";
}

struct Guest {
    std::unique_ptr<tickline_client, decltype(&tickline_close)> handle;
    std::int32_t state = TICKLINE_CONNECTING;
    Names log;

    explicit Guest(const tickline_options& options)
        : handle(tickline_connect(&options), tickline_close) {}
    Guest(const ServerProcess& server, tickline_options options)
        : Guest([&] {
              options.size = sizeof options;
              options.server = server.address().c_str();
              return options;
          }()) {}

    operator tickline_client*() const { return handle.get(); }

    void poll() {
        state = tickline_poll(*this);
        const Names kinds{"session", "sound ", "joined ", "left "};
        for (std::uint32_t i = 0; const tickline_event* event = tickline_get_event(*this, i); ++i) {
            log.push_back(kinds.at(static_cast<std::size_t>(event->kind)) + event->name);
        }
    }
    bool until(const std::function<bool()>& condition) {
        return eventually([&] { return poll(), condition(); });
    }
    [[nodiscard]] auto heard(const std::string& line) const {
        return std::ranges::count(log, line);
    }
    [[nodiscard]] const tickline_entity* body(const std::string& name) const {
        for (std::uint32_t i = 0; const tickline_player* row = tickline_get_player(*this, i); ++i) {
            if (row->name == name) return row->entity;
        }
        return nullptr;
    }
    void hold(const std::string& button) const {
        for (std::uint32_t i = 0; const char* name = tickline_get_button(*this, i); ++i) {
            if (name == button) tickline_hold(*this, 1U << i, nullptr, 0);
        }
    }
};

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
    const std::string novel(100'000, 'a');
    CHECK(reason({server, {.name = novel.c_str()}}).size() > 10);

    const std::string key = server.announced("Key fingerprint:");
    Guest pinned{server, {.key = key.c_str()}};
    CHECK(pinned.until([&] { return pinned.state == TICKLINE_JOINED; }));

    const tickline_options released{.size = offsetof(tickline_options, no_predict),
                                    .server = server.address().c_str(),
                                    .no_predict = 1};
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

TEST_CASE("a null client is a closed one") {
    tickline_hold(nullptr, 1, nullptr, 4);
    tickline_watch(nullptr, 0);
    tickline_impair(nullptr, 1, 1, 1);
    tickline_close(nullptr);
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
    CHECK(functions == 22);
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
