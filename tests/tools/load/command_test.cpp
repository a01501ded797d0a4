#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

std::vector<std::string> load_on(const ServerProcess& server, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {program("tickline"), "load", server.address()});
    return flags;
}

std::string recorded_match(const std::string& game) {
    return source_dir() / "tests/fixtures/recordings" / (game + "-1.tlr");
}

}  // namespace

TEST_CASE("bots with tokens play both games, and the report merges") {
    const TempDir folder;
    const std::string secret = "a secret of some length";
    ServerProcess server{folder / "data", {"--token-secret", secret, "--max-load", "1"}};
    Process load{load_on(server, {"--clients",    "4",
                                  "--room-size",  "2",
                                  "--spectators", "1",
                                  "--level",      "arena",
                                  "--level",      "ship",
                                  "--predict",    "50",
                                  "--threads",    "2",
                                  "--duration",   "1.5",
                                  "--metrics",    server.announced("Operator HTTP:"),
                                  "--json",       folder / "a.json",
                                  "--html",       folder / "a.html"}),
                 {"TICKLINE_TOKEN_SECRET=" + secret}};
    const int status = load.wait();
    CAPTURE(load.out(), load.err());
    REQUIRE(status == 0);

    const std::string text = read_file(folder / "a.json");
    const auto report = nlohmann::json::parse(text);
    CHECK(report.at("clients_connected") == 5);
    CHECK(report.at("snapshots_received") > 0);
    CHECK(report.at("input_latency_ms").at("p50") > 0);
    CHECK(report.at("server").at("rooms") == 2);
    CHECK_THAT(text, !ContainsSubstring(secret));
    CHECK_THAT(read_file(folder / "a.html"), ContainsSubstring("<svg"));

    Process merge{{program("tickline"), "merge", folder / "a.json", "--json", "-", "--threshold",
                   "clients_connected>5"}};
    CHECK(merge.wait() == 1);
    CHECK(nlohmann::json::parse(merge.out()).at("raw") == report.at("raw"));
}

TEST_CASE("bots that the server turns away fail the test, which says what to change") {
    const TempDir data;
    const ServerProcess server{
        data.path(), {"--limit-loopback", "--max-clients-per-address", "2", "--max-load", "1"}};
    // The ramp lets the first bot in first: without it, the test would not start at all.
    Process load{load_on(server, {"--clients", "3", "--ramp", "1.5", "--duration", "0.1"})};
    CHECK(load.wait() == 1);
    CHECK_THAT(load.out(), ContainsSubstring("2 of 3 joined") &&
                               ContainsSubstring("--max-clients-per-address"));
}

TEST_CASE("an endless test reports on Ctrl-C") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Process load{load_on(server, {"--clients", "2", "--room", "main", "--duration", "0", "--json",
                                  "-", "--recording", recorded_match("platformer")})};
    load.await("measuring  ");  // A line of figures.
    load.signal(SIGINT);
    CHECK(load.wait() == 0);
    CHECK(nlohmann::json::parse(load.out()).at("clients_connected") == 2);
}

TEST_CASE("a test that is stopped before it measures does not pass") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Process load{load_on(server, {"--clients", "1", "--warmup", "1000"})};
    load.await("1 of 1 clients joined");
    load.signal(SIGTERM);
    CHECK(load.wait() == 1);
    CHECK_THAT(load.out(), ContainsSubstring("before the measurement began"));
}

TEST_CASE("a test that cannot start says why") {
    const TempDir folder;
    const ServerProcess server{folder / "data"};
    const auto refusal = [&](int status, std::vector<std::string> flags) {
        Process load{load_on(server, std::move(flags))};
        CHECK(load.wait() == status);
        return load.err();
    };
    CHECK_THAT(refusal(2, {"--threshold", "speed>1"}), ContainsSubstring("names no figure"));
    CHECK_THAT(refusal(2, {"127.0.0.1:99999"}), ContainsSubstring("not HOST:PORT"));
    CHECK_THAT(refusal(2, {"--room", "a", "--token", "b"}), ContainsSubstring("for one bot"));
    CHECK_THAT(refusal(1, {"--level", "nowhere"}), ContainsSubstring("level"));
    CHECK_THAT(refusal(1, {"--json", folder / "no/a.json"}), ContainsSubstring("cannot write"));
    CHECK_THAT(refusal(1, {"--inputs", folder / "absent"}), ContainsSubstring("absent: cannot"));
    CHECK_THAT(refusal(1, {"--recording", recorded_match("ship")}), ContainsSubstring("is of"));
}

}  // namespace tickline::test
