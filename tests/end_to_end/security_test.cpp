#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "net/http_client/http_client.hpp"
#include "tests/end_to_end/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;

std::string token_for(const std::string& secret, Words flags) {
    flags.insert(flags.begin(), "token");
    const std::string line = run_tickline(flags, {"TICKLINE_TOKEN_SECRET=" + secret}).out;
    return line.substr(0, line.find('\n'));
}

// Stops the server, and returns all that it has printed and stored.
std::string everything_written(Hosted& hosted) {
    hosted.server.signal(SIGINT);
    hosted.play_until([&] { return !hosted.server.running(); });
    std::string all = hosted.server.out() + hosted.server.err();
    for (const auto& entry : fs::recursive_directory_iterator{hosted.data}) {
        if (entry.is_regular_file()) all += read_file(entry.path());
    }
    return all;
}

TEST_CASE("tokens and passwords admit whom they should, and are written nowhere") {
    const std::string secret = "the-secret-that-signs-tokens";
    const std::string admin_token = "the-operators-own-token";
    const std::string password = "open sesame";
    Hosted hosted{{"--log-level", "debug", "--token-secret", secret, "--admin-token", admin_token}};
    CHECK(hosted.admin({"rooms", "--admin-token", "the-operators-own-tokem"}).status == 1);
    CHECK(http_call({.url = hosted.server.announced("Operator HTTP:") + "/v1/rooms"}).status ==
          401);
    REQUIRE(hosted.admin({"create", "main", "--password", password, "--admin-token", admin_token})
                .status == 0);

    const std::string ada = token_for(secret, {"--name", "Ada"});
    const std::string forged = token_for("another-secret-altogether", {"--name", "Ada"});
    const std::string viewer = token_for(secret, {"--name", "Bob", "--spectate"});
    CHECK(hosted.join({.password = password}).reason() == "This server needs a token.");
    CHECK_THAT(hosted.join({.password = password, .token = forged}).reason(),
               ContainsSubstring("token"));
    CHECK(hosted.join({.room = "other", .token = ada}).reason() ==
          "The token is for another room: see its claim \"room\".");
    CHECK(hosted.join({.token = ada}).reason() == "This room needs a password.");
    CHECK(hosted.join({.password = "guess", .token = ada}).reason() == "The password is wrong.");
    const Client& player = hosted.join({.name = "Mallory", .password = password, .token = ada});
    REQUIRE(player.state() == ClientState::joined);
    CHECK(player.session()->name == "Ada");
    const Client& watcher = hosted.join({.password = password, .token = viewer});
    REQUIRE(watcher.state() == ClientState::joined);
    CHECK(watcher.session()->slot == no_slot);

    const std::string written = everything_written(hosted);
    REQUIRE(written.find("\"Ada\" joined") != std::string::npos);
    for (const std::string& hidden : {secret, admin_token, password, ada, forged}) {
        CAPTURE(hidden);
        CHECK(written.find(hidden) == std::string::npos);
    }
}

TEST_CASE("the key and the admin token are for the server's user alone") {
    const Hosted hosted;
    for (const char* file : {"server.key", "admin.token"}) {
        CHECK(fs::status(hosted.data / file).permissions() ==
              (fs::perms::owner_read | fs::perms::owner_write));
    }
}

TEST_CASE("hostile names stay text in the log, the metrics and file names") {
    Hosted hosted{{"--log-format", "json"}};
    const Words names{"../../../escaped", "..", R"(escaped"} 1 {x=")", "{}%n%s\\", "<b>é/?#"};
    for (const std::string& name : names) {
        REQUIRE(hosted.join({.room = name, .name = name}).state() == ClientState::joined);
        const auto room = nlohmann::json::parse(hosted.admin({"inspect", name, "--json"}).out);
        CHECK(room.at("players").at(0).at("name") == name);
    }
    for (const char* name : {"two\nlines", "\x1b[2J", "\xff"}) {
        CHECK_THAT(hosted.join({.name = name}).reason(), ContainsSubstring("control characters"));
        CHECK_THAT(hosted.join({.room = name}).reason(), ContainsSubstring("control characters"));
    }
    CHECK_THAT(hosted.join({.level = levels_dir() / "ship.toml"}).reason(),
               ContainsSubstring("no such level"));
    CHECK_THAT(hosted.metrics(), !ContainsSubstring("escaped"));

    everything_written(hosted);
    std::istringstream log{hosted.server.err()};
    std::size_t joins = 0;
    for (std::string line; std::getline(log, line);) {
        const auto entry = nlohmann::json::parse(line);
        CHECK(entry.size() == 3);
        if (entry.at("message").get<std::string>().ends_with("joined in slot 0")) ++joins;
    }
    CHECK(joins == names.size());
    std::size_t recordings = 0;
    for (const auto& entry : fs::recursive_directory_iterator{hosted.data / "recordings"}) {
        if (entry.path().extension() == ".tlr") ++recordings;
    }
    CHECK(recordings == names.size());
}

TEST_CASE("a player plays on through junk and handshakes, which are counted") {
    Hosted hosted;
    const Client& player = hosted.join({});
    const std::string& address = hosted.server.address();
    Process flood{
        {binary_dir() / "tests/bin/flood", address.substr(address.find(':') + 1), "2000", "0.5"}};
    hosted.play_until([&] { return !flood.running(); });
    REQUIRE(flood.wait() == 0);
    const Tick after_flood = player.latest_tick();
    CHECK(hosted.play_until([&] { return player.latest_tick() > after_flood + 5; }));
    const std::string metrics = hosted.metrics();
    CHECK_THAT(metrics, ContainsSubstring("\ntickline_clients 1\n"));
    CHECK_THAT(metrics, !ContainsSubstring("{cause=\"malformed\"} 0\n"));
}

}  // namespace
}  // namespace tickline::test
