#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"
#include "tools/load/run.hpp"

namespace tickline::test {
namespace {

std::vector<std::string> load_on(const ServerProcess& server, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {program("tickline"), "load", server.address()});
    // A busy machine may hold up any process for a second.
    flags.emplace_back("--threshold=max_gap_ms<90000");
    return flags;
}

std::string recorded_match(const std::string& game) {
    return source_dir() / "tests/fixtures/recordings" / (game + "-1.tlr");
}

std::string report_of_first_release(const std::string& outcome) {
    return source_dir() / "tests/fixtures/load-reports" / ("0.1.0-" + outcome + ".json");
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
                                  "--key",        server.announced("Key fingerprint:"),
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
    CHECK(report.at("players_connected") == 4);
    CHECK(report.at("spectators_connected") == 1);
    CHECK(report.at("corrections").is_number());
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
                               ContainsSubstring("1 of 3 was refused: ") &&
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
        write_file(folder / "old.html", "passed");
        flags.insert(flags.end(), {"--html", folder / "old.html"});
        Process load{load_on(server, std::move(flags))};
        CHECK(load.wait() == status);
        CHECK_THAT(read_file(folder / "old.html"), !ContainsSubstring("passed"));
        return load.err();
    };
    CHECK_THAT(refusal(2, {"--threshold", "speed>1"}), ContainsSubstring("names no figure"));
    CHECK_THAT(refusal(2, {"127.0.0.1:99999"}), ContainsSubstring("not HOST:PORT"));
    CHECK_THAT(refusal(2, {"--room", "a", "--token", "b"}), ContainsSubstring("for one bot"));
    CHECK_THAT(refusal(2, {"--clients", "many"}), ContainsSubstring("a whole number"));
    CHECK_THAT(refusal(2, {"--clinets=2"}), ContainsSubstring("unknown option"));
    CHECK_THAT(refusal(2, {"--key", "12"}), ContainsSubstring("fingerprint"));
    CHECK_THAT(refusal(1, {"--key", std::string(32, '0')}), ContainsSubstring("key"));
    CHECK_THAT(refusal(1, {"--level", "nowhere"}), ContainsSubstring("level"));
    CHECK_THAT(refusal(1, {"--json", folder / "no/a.json"}), ContainsSubstring("cannot write"));
    CHECK_THAT(refusal(1, {"--inputs", folder / "absent"}), ContainsSubstring("absent: cannot"));
    CHECK_THAT(refusal(1, {"--recording", recorded_match("ship")}), ContainsSubstring("is of"));
}

TEST_CASE("a test whose first bot is refused reports that") {
    const TempDir data;
    const ServerProcess server{data.path()};
    Process load{load_on(server, {"--clients=1", "--level=nowhere", "--json=-"})};
    CHECK(load.wait() == 1);
    const auto report = nlohmann::json::parse(load.out());
    CHECK(report.at("passed") == false);
    CHECK(report.at("join_failures") == 1);
    CHECK(report.at("disconnects") == 0);
    CHECK(report.at("failure_reasons").size() == 1);
}

TEST_CASE("prediction with rules that the generator lacks is an error") {
    const TempDir data;
    const ServerProcess server{data.path()};
    const std::atomic<bool> stop = false;
    const load::Report report = load::run_test(
        {.servers = {server.address()}, .clients = 1, .predict_percent = 100}, Games{}, stop);
    CHECK_THAT(report.generators.at(0).error,
               ContainsSubstring("--predict") && ContainsSubstring("lacks the rules"));
}

TEST_CASE("the first release's reports merge, and the merge shows each and keeps a failure") {
    const std::string passed = report_of_first_release("passed");
    CHECK(Process{{program("tickline"), "merge", passed}}.wait() == 0);

    const TempDir folder;
    Process merge{{program("tickline"), "merge", passed, report_of_first_release("failed"),
                   "--json", folder / "sum.json"}};
    CHECK(merge.wait() == 1);
    CHECK(merge.out().starts_with(
        "Generator 9c0698a5 on generator-b failed: The rule input_latency_ms.p99 < 1 failed.\n"
        "This is a merge of 2 generators' reports, of which 1 failed."));
    CHECK_THAT(merge.out(), ContainsSubstring("5 of 5 joined") &&
                                ContainsSubstring("2 of 2 joined") &&
                                ContainsSubstring("7 of 7 joined"));
    CHECK(Process{{program("tickline"), "merge", folder / "sum.json"}}.wait() == 1);
}

TEST_CASE("a merge that fails spares a report that it was to read and replace") {
    const TempDir folder;
    const std::string report = read_file(report_of_first_release("passed"));
    write_file(folder / "sum.json", report);
    Process merge{{program("tickline"), "merge", folder / "sum.json", folder / "absent.json",
                   "--json", folder / "sum.json"}};
    CHECK(merge.wait() == 1);
    CHECK(read_file(folder / "sum.json") == report);
}

}  // namespace tickline::test
