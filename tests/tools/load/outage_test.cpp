// The load test against a real server that is killed or frozen.

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

// Four players and a spectator, who play until finish().
struct Played {
    explicit Played(std::vector<std::string> flags = {}) : load{command(std::move(flags))} {
        load.await("4 of 4 players, 1 of 1 spectators");
    }

    [[nodiscard]] std::vector<std::string> command(std::vector<std::string> flags) const {
        flags.insert(flags.begin(),
                     {program("tickline"), "load", server.address(), "--clients=4",
                      "--spectators=1", "--json", folder / "a.json", "--html", folder / "a.html"});
        flags.emplace_back("--duration=0");
        return flags;
    }

    // Until a line of progress that is printed from now on holds `text`.
    void await_next(std::string_view text) {
        const std::size_t seen = load.err().size();
        REQUIRE(eventually([&] { return load.err().find(text, seen) != std::string::npos; }));
    }

    void freeze(Process& process) {
        process.signal(SIGSTOP);
        std::this_thread::sleep_for(std::chrono::seconds{2});
        process.signal(SIGCONT);
        await_next("4 of 4 players, 1 of 1 spectators");
    }

    int finish() {
        load.signal(SIGINT);
        const int status = load.wait();
        report = nlohmann::json::parse(read_file(folder / "a.json"));
        UNSCOPED_INFO(load.out());
        return status;
    }

    // On a busy machine the generator may have stood still first, which is then the headline.
    [[nodiscard]] std::string events() const { return report.at("events").dump(); }

    TempDir folder;
    ServerProcess server{folder / "data", {"--max-load", "2"}};
    Process load;
    nlohmann::json report;
};

}  // namespace

TEST_CASE("a server that is killed shortly before the end fails the test") {
    Played played{{"--threshold", "disconnects<=5"}};
    played.server.signal(SIGKILL);
    played.await_next("0 of 4 players, 0 of 1 spectators");
    std::this_thread::sleep_for(std::chrono::seconds{1});
    CHECK(played.finish() == 1);
    CHECK_THAT(played.events(), ContainsSubstring("The server stopped answering at") &&
                                    ContainsSubstring("still silent"));
    CHECK(played.load.out().starts_with(played.report.at("summary").get<std::string>()));
    CHECK(played.report.at("input_latency_ms").at("max") > 1000);
    CHECK_THAT(read_file(played.folder / "a.html"), ContainsSubstring("class=\"mark\""));
}

TEST_CASE("a frozen server fails the test unless a rule allows it, and costs no player") {
    const bool allowed = GENERATE(false, true);
    Played played{allowed ? std::vector<std::string>{"--threshold", "max_gap_ms<90000"}
                          : std::vector<std::string>{}};
    played.freeze(played.server);
    CHECK(played.finish() == (allowed ? 0 : 1));
    CHECK_THAT(played.events(), ContainsSubstring("The server stopped answering at"));
    CHECK(played.report.at("disconnects") == 0);
}

TEST_CASE("an outage counts while warming up too") {
    Played played{{"--warmup", "1000"}};
    played.freeze(played.server);
    played.finish();
    CHECK(played.report.at("max_gap_ms") > 1000);
}

TEST_CASE("a generator that stands still does not blame the server") {
    Played played;
    played.freeze(played.load);
    CHECK(played.finish() == 1);
    CHECK_THAT(played.events(), ContainsSubstring("The generator itself stood still"));
}

TEST_CASE("a search whose server dies finds no capacity") {
    const TempDir folder;
    ServerProcess server{folder / "data", {"--max-load", "2"}};
    Process load{{program("tickline"), "load", server.address(), "--find-capacity", "--clients=2",
                  "--room-size=2", "--duration=1", "--threshold=snapshots_received_ratio>=0",
                  "--threshold=max_gap_ms<90000", "--json=-"}};
    load.await("2 clients held");
    server.signal(SIGKILL);
    CHECK(load.wait() == 1);
    const auto report = nlohmann::json::parse(load.out());
    CHECK(report.at("passed") == false);
    CHECK(report.at("capacity").at("clients").is_null());
    CHECK_THAT(report.at("summary").get<std::string>(),
               ContainsSubstring("No capacity") && ContainsSubstring(server.address()));
}

}  // namespace tickline::test
