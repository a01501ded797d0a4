#include <latch>

#include "tests/server/admin/api_rig.hpp"

namespace tickline::test {

TEST_CASE("the OpenAPI file lists exactly the routes, and which need the token") {
    const ApiRig rig;
    std::size_t documented = 0;
    for (const json& path : openapi().at("paths")) documented += path.size();
    CHECK(documented == api_routes().size());
    for (const ApiRoute& route : api_routes()) {
        const std::string path{route.path};
        CAPTURE(path);
        CHECK(openapi().at("paths").at(path).at(lower_case(route.method)).contains("security") !=
              route.admin);
        CHECK(route.admin == path.starts_with("/v1/"));
        for (const char* authorization :
             {"", "Bearer ", "Bearer sesam", "Bearer sesamE", "sesame"}) {
            const unsigned status =
                answer(rig.api, {std::string{route.method}, path, authorization}).status;
            CHECK(status == (route.admin ? 401 : 200));
        }
    }
    CHECK(answer(rig.api, {"GET", "/v2"}).status == 404);
    CHECK(answer(rig.api, {"PUT", "/v1/rooms", "bearer sesame"}).headers.at("Allow") ==
          "GET, POST");
}

TEST_CASE("rooms are made, listed, inspected and closed, whatever their names") {
    const ApiRig rig;
    const std::string name = "../a b/\"<é>?%41";
    const std::string path = "/v1/rooms/" + percent_encode(name);
    REQUIRE(
        rig.create(json{{"name", name}, {"password", "hush"}, {"max_players", 4}, {"listed", false}}
                       .dump()) == 201);
    CHECK(rig.create(json{{"name", name}}.dump()) == 409);
    CHECK(rig.create(R"({"name":"b","level":"space"})") == 201);
    CHECK(rig.create(R"({"name":"c"})") == 201);
    CHECK(rig.create(R"({"name":"d"})") == 503);

    const json room = rig.call("GET", "/v1/rooms/{room}", path).second;
    CHECK(room.at("name") == name);
    CHECK(room.at("max_players") == 4);
    CHECK(room.at("has_password") == true);
    CHECK(rig.call("GET", "/v1/rooms").second.at("rooms").size() == 3);
    CHECK(rig.call("GET", "/v1/server").second.at("rooms") == 3);
    CHECK(rig.call("DELETE", "/v1/rooms/{room}/players/{player}", path + "/players/7").first ==
          404);
    CHECK(rig.call("DELETE", "/v1/rooms/{room}", path, R"({"reason":"Bye."})").first == 200);
    CHECK(rig.call("GET", "/v1/rooms/{room}", path).first == 404);

    json events;
    REQUIRE(eventually(
        [&] { return (events = rig.call("GET", "/v1/events").second.at("events")).size() == 4; }));
    CHECK(std::ranges::count_if(
              events, [](const json& event) { return event.value("reason", "") == "Bye."; }) == 1);
    CHECK(rig.call("GET", "/v1/events", "/v1/events?after=x").first == 400);
}

TEST_CASE("a wrong body is refused with its cause") {
    const ApiRig rig;
    const auto [body, cause] = GENERATE(
        table<std::string, std::string>({{"{", "JSON object"},
                                         {"[]", "JSON object"},
                                         {std::string(10'000, '['), "text, numbers or booleans"},
                                         {"{}", "needs a name"},
                                         {R"({"nmae":"a"})", "\"nmae\" is unknown"},
                                         {R"({"name":7})", "has to be text"},
                                         {R"({"name":"a\n"})", "control characters"},
                                         {R"({"name":"a","max_players":257})", "from 1 to 256"},
                                         {R"({"name":"a","level":"../space"})", "no such level"}}));
    const auto [status, error] = rig.call("POST", "/v1/rooms", {}, body);
    CHECK(status == 400);
    CHECK_THAT(error.at("error").get<std::string>(), ContainsSubstring(cause));
}

TEST_CASE("a server is healthy only while its ticks advance, and ready only until it drains") {
    ApiRig rig;
    REQUIRE(rig.create(R"({"name":"a"})") == 201);
    REQUIRE(eventually(
        [&] { return rig.call("GET", "/v1/rooms/{room}", "/v1/rooms/a").second.at("tick") > 0; }));
    const auto stall = std::make_shared<std::latch>(1);
    rig.server.post_to_room("a", [stall](RoomService&, Time) { stall->wait(); });
    CHECK(eventually([&] { return rig.call("GET", "/healthz").first == 503; }));
    stall->count_down();
    REQUIRE(eventually([&] { return rig.call("GET", "/readyz").first == 200; }));

    CHECK(rig.call("POST", "/v1/drain", {}, R"({"deadline_seconds":0})").first == 200);
    CHECK(rig.call("GET", "/readyz").first == 503);
    CHECK(rig.create(R"({"name":"b"})") == 503);
    CHECK(eventually([&] { return rig.server.rooms().empty(); }));

    CHECK(rig.call("DELETE", "/v1/drain").first == 200);
    CHECK(rig.call("GET", "/readyz").first == 200);
    CHECK(rig.create(R"({"name":"b"})") == 201);
}

TEST_CASE("a drain to another server tells which rooms have moved") {
    ApiRig rig;
    rig.api.locate = [](const std::string& target) {
        if (target == "down:1") throw std::runtime_error("no answer");
        return Redirect{target};
    };
    rig.api.move = [](const std::string& room, const std::string& target) {
        if (room == "stuck") throw std::runtime_error("refused");
        return Redirect{target};
    };
    rig.create(R"({"name":"free"})");
    rig.create(R"({"name":"stuck"})");
    CHECK(
        rig.call("POST", "/v1/rooms/{room}/move", "/v1/rooms/free/move", R"({"to":"b:1"})").first ==
        200);
    CHECK(rig.call("POST", "/v1/rooms/{room}/move", "/v1/rooms/stuck/move", R"({"to":"b:1"})")
              .first == 502);
    CHECK(rig.call("POST", "/v1/drain", {}, R"({"to":"down:1"})").first == 502);
    CHECK_FALSE(rig.server.draining());
    const json outcome = rig.call("POST", "/v1/drain", {}, R"({"to":"b:1"})").second;
    CHECK(outcome.at("moved") == json{"free"});
    CHECK(outcome.at("failed").at(0).at("room") == "stuck");
}

TEST_CASE("bans are made, listed and lifted") {
    const ApiRig rig;
    const auto call = [&](const std::string& method, const std::string& body = {}) {
        return rig.call(method, "/v1/bans", {}, body);
    };
    CHECK(call("POST", R"({"subject":"7b1e","seconds":60,"reason":"Cheating."})").first == 201);
    CHECK(call("POST", R"({"address":"2001:db8::7"})").second.at("address") == "2001:db8::");
    CHECK(call("POST", R"({"address":"2001:DB8::8"})").first == 201);
    CHECK(call("GET").second.at("bans").size() == 2);
    for (const char* wrong :
         {"{}", R"({"address":"example.org"})", R"({"address":"192.0.2.1:80"})",
          R"({"subject":"a","address":"192.0.2.1"})", R"({"subject":"a","seconds":0})"}) {
        CHECK(call("POST", wrong).first == 400);
    }
    CHECK(call("DELETE", R"({"address":"2001:db8::9"})").first == 200);
    CHECK(call("DELETE", R"({"address":"2001:db8::9"})").first == 404);
    CHECK(call("GET").second.at("bans").at(0).at("subject") == "7b1e");
}

}  // namespace tickline::test
