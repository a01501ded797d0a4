#include <nlohmann/json.hpp>

#include "server/admin/api.hpp"
#include "server/web/web_link.hpp"
#include "tests/server/web/web_rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;

wire::JoinT join_of(std::string room, std::string password = {}, std::string token = {}) {
    wire::JoinT join;
    join.room = std::move(room);
    join.password = std::move(password);
    join.token = std::move(token);
    return join;
}

nlohmann::json lobby_of(const WebRig& rig, const std::string& target = "/rooms") {
    const std::string answer = rig.ask(target);
    return nlohmann::json::parse(answer.substr(answer.find("\r\n\r\n")));
}

std::string forwarded_for(const std::string& addresses) {
    return "X-Forwarded-For: " + addresses + "\r\n";
}

}  // namespace

TEST_CASE("the players' port serves the page and its art, and nothing else") {
    const WebRig rig;
    CHECK(rig.ask("/?from=friend").ends_with("the page"));
    CHECK_THAT(rig.ask("/"), ContainsSubstring("Content-Security-Policy: default-src 'self'"));
    CHECK(rig.ask("/assets/a%20b.png").ends_with("a sheet"));
    for (const char* target :
         {"/secret.json", "/../secret.json", "/assets/../secret.json", "/assets/%2e%2e/secret.json",
          "/assets/..%2fsecret.json", "/assets"}) {
        CHECK_THAT(rig.ask(target), ContainsSubstring(" 404 "));
    }
    for (const ApiRoute& route : api_routes()) {
        const std::string answer = rig.ask(std::string{route.path}, std::string{route.method});
        if (route.method == "GET" && route.path == "/rooms") continue;
        CHECK_THAT(answer, ContainsSubstring(route.method == "GET" ? " 404 " : " 405 "));
    }
    CHECK_THAT(rig.ask("/play"), ContainsSubstring(" 426 "));
}

TEST_CASE("a file that the browser has is not sent again") {
    const WebRig rig;
    const StaticFiles site{rig.folder.path()};
    const std::string tag = site.answer({"GET", "/"})->headers.at("ETag");
    const auto status = [&](const char* target) {
        return site
            .answer({.method = "GET", .target = target, .headers = {{"if-none-match", tag}}})
            ->status;
    };
    CHECK(status("/") == 304);
    CHECK(status("/assets/a%20b.png") == 200);
}

TEST_CASE("a module is served compressed, for good, under its hash") {
    const WebRig rig;
    const auto index = [&] {
        return nlohmann::json::parse(
            StaticFiles{rig.folder.path()}.answer({"GET", "/modules.json"})->body);
    };
    const nlohmann::json before = index();
    CHECK_FALSE(before.contains("game"));
    CHECK_THAT(rig.ask("/" + before["core"].get<std::string>()),
               ContainsSubstring("Content-Encoding: gzip") && ContainsSubstring("immutable") &&
                   ContainsSubstring("application/wasm") && ContainsSubstring("the client"));
    CHECK(index() == before);

    write_file(rig.folder / "game.wasm.gz", "\x1F\x8B old rules");
    const nlohmann::json old = index();
    write_file(rig.folder / "game.wasm.gz", "\x1F\x8B new rules");
    CHECK(index()["game"] != old["game"]);
    CHECK(index()["release"] != old["release"]);
    CHECK(index()["core"] == before["core"]);

    write_file(rig.folder / "game.wasm.gz", "");
    CHECK_THROWS_WITH(index(), ContainsSubstring("game.wasm.gz is not a gzipped module"));
}

TEST_CASE("a server without the page says so") {
    const TempDir folder;
    CHECK_THROWS_WITH(StaticFiles{folder.path()},
                      ContainsSubstring("built without the players' page"));
}

TEST_CASE("only allowed origins may connect") {
    const WebRig rig{{.origins = {WebUrl{" HTTPS://Friend.test:443/play/ "}.origin}}};
    const auto status = [&](const std::string& origin) {
        return BrowserSocket{rig}.upgrade("Origin: " + origin + "\r\n");
    };
    CHECK(BrowserSocket{rig}.upgrade() == 101);
    for (const char* origin : {"http://game.test", "https://game.test", "https://friend.test"}) {
        CHECK(status(origin) == 101);
    }
    for (const char* origin :
         {"http://other.test", "http://game.test:81", "http://game.test.other.test",
          "http://friend.test", "null", "*", ""}) {
        CAPTURE(origin);
        CHECK(status(origin) == 403);
    }
    CHECK(BrowserSocket{rig}.upgrade({}, "tickline.2") == 400);
    CHECK(BrowserSocket{rig}.upgrade({}, "tickline.2, tickline.1") == 101);
}

TEST_CASE("passwords hold, and only public rooms are listed") {
    WebRig rig;
    BrowserSocket host{rig}, guest{rig};
    CHECK(host.join(join_of("den", "sesame")) == "welcome");
    CHECK(BrowserSocket{rig}.join(join_of("den")) == "This room needs a password.");
    CHECK(BrowserSocket{rig}.join(join_of("den", "guess")) == "The password is wrong.");
    CHECK(BrowserSocket{rig}.join(join_of("den", "sesame")) == "welcome");
    CHECK(guest.join(join_of("\"park\"")) == "welcome");
    REQUIRE_FALSE(rig.server.ask_room("hidden", [](RoomService& rooms, Time now) {
        return rooms.create_room({.name = "hidden", .listed = false}, now);
    }));
    nlohmann::json lobby = lobby_of(rig);
    CHECK(lobby["about_levels"]["space"]["game"] == "ship");
    lobby.erase("about_levels");
    CHECK(lobby == nlohmann::json::parse(R"({
        "levels": ["space"], "makes_rooms": true, "needs_token": false, "rooms": [
        {"name": "\"park\"", "level": "space", "players": 1, "max_players": 256, "spectators": 0,
         "gathering": false}]})"));
}

TEST_CASE("an invitation says who is in a room, unless it is locked") {
    const WebRig rig;
    BrowserSocket host{rig}, guest{rig};
    CHECK(host.join(join_of("den", "sesame")) == "welcome");
    CHECK(guest.join(join_of("the park")) == "welcome");
    CHECK(lobby_of(rig, "/invitation?room=The%20Park")["room"]["names"] ==
          nlohmann::json::array({"Player 1"}));
    CHECK(lobby_of(rig, "/invitation?room=den") ==
          nlohmann::json::parse(R"({"room": {"name": "den", "level": "space", "locked": true}})"));
    for (const char* closed : {"/invitation?room=attic", "/invitation?room=%FF%00"}) {
        CHECK(lobby_of(rig, closed)["room"].is_null());
    }
}

TEST_CASE("a level has a picture, and nothing else has") {
    const WebRig rig;
    CHECK_THAT(rig.ask("/picture?level=space"), ContainsSubstring("ship/nebula"));
    CHECK_THAT(rig.ask("/picture?level=../space"), ContainsSubstring(" 404 "));
    CHECK_THAT(rig.ask("/picture"), ContainsSubstring(" 404 "));
}

TEST_CASE("tokens hold, and a server that demands them lists no room") {
    const auto check = [](std::string_view token) -> std::variant<Admission, std::string> {
        if (token == "good") return Admission{"den", "Ada"};
        return "The token is not valid.";
    };
    const WebRig rig{{}, {.check_token = check}};
    CHECK(BrowserSocket{rig}.join(join_of("den")) == "This server needs a token.");
    CHECK_THAT(BrowserSocket{rig}.join(join_of("den", "", "bad")), ContainsSubstring("not valid"));
    BrowserSocket invited{rig};
    CHECK(invited.join(join_of("den", "", "good")) == "welcome");
    CHECK(lobby_of(rig, "/invitation?room=den")["room"].is_null());
    CHECK(lobby_of(rig)["rooms"].empty());
}

TEST_CASE("behind a trusted proxy, limits count each client's own address") {
    const WebRig rig{{.proxies = {IpRange{"127.0.0.1"}, IpRange{"10.0.0.0/9"}}},
                     {.max_clients_per_address = 1}};
    BrowserSocket first{rig}, second{rig};
    CHECK(first.join({}, forwarded_for("192.0.2.1")) == "welcome");
    CHECK(second.join({}, forwarded_for("192.0.2.1, 10.128.0.1")) == "welcome");
    for (const std::string& headers :
         {forwarded_for("192.0.2.1"), forwarded_for("192.0.2.9, 192.0.2.1"),
          forwarded_for("192.0.2.1,10.127.0.1"),
          forwarded_for("::1") + forwarded_for("192.0.2.1")}) {
        CHECK_THAT(BrowserSocket{rig}.join({}, headers), ContainsSubstring("from your address"));
    }
}

TEST_CASE("a proxy may give an address with its port, but nothing else") {
    const WebRig rig{{.proxies = {IpRange{"127.0.0.1"}, IpRange{"10.0.0.0/8"}}},
                     {.max_clients_per_address = 1}};
    BrowserSocket first{rig}, second{rig};
    CHECK(first.join({}, forwarded_for("192.0.2.1:50123")) == "welcome");
    CHECK(second.join({}, forwarded_for("[2001:db8::1]:443")) == "welcome");
    for (const char* same : {"192.0.2.1", "192.0.2.1:80, 10.0.0.1:1234", "::ffff:192.0.2.1",
                             "2001:db8::1", "[2001:db8::1]"}) {
        CAPTURE(same);
        CHECK_THAT(BrowserSocket{rig}.join({}, forwarded_for(same)),
                   ContainsSubstring("from your address"));
    }
    for (const char* nonsense :
         {"unknown", "proxy.test:80", "192.0.2.3:70000", "192.0.2.3:", "80", "[192.0.2.3]:80"}) {
        CAPTURE(nonsense);
        CHECK(BrowserSocket{rig}.upgrade(forwarded_for(nonsense)) == 400);
    }
}

TEST_CASE("a client's own word for its address counts for nothing") {
    const WebRig rig{{}, {.max_clients_per_address = 1, .exempt_loopback = false}};
    BrowserSocket first{rig};
    CHECK(first.join({}, forwarded_for("192.0.2.1")) == "welcome");
    CHECK_THAT(BrowserSocket{rig}.join({}, forwarded_for("192.0.2.2")),
               ContainsSubstring("from your address"));
}

TEST_CASE("one address may connect only so often") {
    const WebRig rig{{.proxies = {IpRange{"127.0.0.1"}}}, {}, {.per_source_per_second = 1}};
    CHECK(
        eventually([&] { return BrowserSocket{rig}.upgrade(forwarded_for("192.0.2.1")) == 429; }));
    CHECK(BrowserSocket{rig}.upgrade(forwarded_for("192.0.2.2")) == 101);
}

TEST_CASE("sockets are counted, and idle ones make way") {
    const WebRig rig{{.limits = {.sockets = 3, .unjoined = 1}}};
    BrowserSocket idle{rig}, first{rig}, second{rig}, third{rig};
    CHECK(idle.upgrade() == 101);
    CHECK(first.join({}) == "welcome");
    CHECK(idle.receive() == nullptr);
    CHECK(second.join({}) == "welcome");
    CHECK(third.join({}) == "welcome");
    CHECK(BrowserSocket{rig}.upgrade() == 503);
    third.send(encode_message(wire::LeaveT{}));
    CHECK(third.read_to_end() == "You have left the room.");
    CHECK(eventually([&] { return BrowserSocket{rig}.upgrade() == 101; }));
}

TEST_CASE("a socket that breaks the rules is closed, and the room plays on") {
    WebRig rig;
    BrowserSocket bystander{rig}, visitor{rig};
    REQUIRE(bystander.join({}) == "welcome");
    REQUIRE(visitor.join({}) == "welcome");
    const std::vector<std::uint8_t> inputs = encode_message(wire::InputsT{});
    SECTION("too large") {
        visitor.send(std::vector<std::uint8_t>(max_client_message_bytes + 1));
    }
    SECTION("text") {
        visitor.send({}, 1);
    }
    SECTION("too many") {
        for (int i = 0; i < 20'000; ++i) visitor.send(inputs);
    }
    CHECK(visitor.read_to_end().empty());
    CHECK(eventually([&] {
        return std::ranges::count(rig.inspect("main").players, true,
                                  &RoomInfo::Member::connected) == 1;
    }));
    const Tick now = rig.inspect("main").tick;
    while (bystander.next_snapshot() <= now) continue;
}

TEST_CASE("a first message that is no join is refused in words") {
    const WebRig rig;
    BrowserSocket visitor{rig};
    REQUIRE(visitor.upgrade() == 101);
    visitor.send(std::vector<std::uint8_t>(GENERATE(0, 3, 64), 0xFE));
    CHECK(visitor.read_to_end() == "The first message must be a join.");
}

TEST_CASE("a socket that never joins is closed") {
    const WebRig rig{{.limits = {.join_timeout = 1s}}};
    BrowserSocket visitor{rig};
    REQUIRE(visitor.upgrade() == 101);
    CHECK(visitor.receive() == nullptr);
}

TEST_CASE("a client that has fallen silent is lost") {
    WebRig rig{{.limits = {.silence_timeout = 1s}}};
    BrowserSocket visitor{rig};
    REQUIRE(visitor.join({}) == "welcome");
    CHECK(eventually([&] { return rig.server.occupancy().clients == 0; }));
}

TEST_CASE("a slow socket gets the newest snapshot, not a backlog") {
    WebRig rig;
    BrowserSocket visitor{rig};
    REQUIRE(visitor.join({}) == "welcome");
    const Tick first = visitor.next_snapshot();
    Tick now = first;
    REQUIRE(eventually([&] { return (now = rig.inspect("main").tick) > first + 240; }));
    int old = 0;
    while (visitor.next_snapshot() < now) ++old;
    CHECK(old < 120);
}

TEST_CASE("a server that stops says why") {
    std::optional<WebRig> rig{std::in_place};
    BrowserSocket visitor{*rig};
    REQUIRE(visitor.join({}) == "welcome");
    rig.reset();
    CHECK(visitor.read_to_end() == "The server is shutting down.");
}

TEST_CASE("a link whose socket takes nothing overflows instead of growing") {
    int wakes = 0;
    WebLink link{{}, [&] { ++wakes; }};
    const std::vector<std::uint8_t> message(1 << 20);
    link.send_reliable(message);
    CHECK_FALSE(link.backed_up());
    link.send_unreliable(Bytes{message}.first(10));
    CHECK(link.take()->message(1).size() == 10);
    CHECK(link.backed_up());
    CHECK(link.take() == nullptr);
    CHECK_FALSE(link.backed_up());
    for (int i = 0; i < 4 + 2; ++i) link.send_reliable(message);
    CHECK_FALSE(link.overflowed());
    link.send_reliable(message);
    CHECK(link.overflowed());
    CHECK(wakes == 9);
}

TEST_CASE("a public URL gives the socket's, and wrong web flags are named") {
    CHECK(WebUrl{"https://Example.org/Play"}.socket() == "wss://example.org/Play/play");
    CHECK(WebUrl{"http://[::1]:7780"}.socket() == "ws://[::1]:7780/play");
    const TempDir data;
    for (const std::string flag : {"--web-url=example.org", "--web-origin=ftp://example.org",
                                   "--web-url=http://example.org:70000",
                                   "--trusted-proxy=10.0.0.0/33", "--trusted-proxy=proxy"}) {
        Process server{{program("tickline"), "serve", "--data", data.path(), "--web", flag}};
        CHECK(server.wait() == 2);
        CHECK_THAT(server.err(), ContainsSubstring(flag.substr(0, flag.find('=')) + ": "));
    }
}

}  // namespace tickline::test
