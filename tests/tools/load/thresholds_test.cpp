#include "tools/load/thresholds.hpp"

#include "base/cli/command.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/load/samples.hpp"
#include "tools/load/capacity.hpp"
#include "tools/load/cause.hpp"

namespace tickline::load {
namespace {

bool sample_meets(std::string_view rule) {
    return all_met(judge(sample_report("a", 16, 50), {parse_threshold(rule)}));
}

// A search among servers that lose a client as soon as they have more than `limit`.
Report search_up_to(std::int64_t limit, std::int64_t first, std::int64_t sockets = 100'000) {
    std::vector<Threshold> thresholds{parse_threshold("disconnects==0")};
    return find_capacity({.servers = {"a:1"}, .clients = first}, sockets, thresholds,
                         [&](const Plan& plan) {
                             Report report = sample_report("a", plan.clients, 50);
                             report.incidents.disconnects = plan.clients > limit ? 1 : 0;
                             return report;
                         });
}

}  // namespace

TEST_CASE("a threshold compares a figure with its bound") {
    CHECK(sample_meets("input_latency_ms.p99<51"));
    CHECK(sample_meets(" input_latency_ms.p99 <= 50 "));
    CHECK(sample_meets("snapshot_bytes_mean=80"));
    CHECK(sample_meets("snapshots_received_ratio>=0.99"));
    CHECK_FALSE(sample_meets("input_latency_ms.p99<50"));
    CHECK_FALSE(sample_meets("clients_connected>16"));
    CHECK_FALSE(sample_meets("clients_connected==15"));
}

TEST_CASE("a figure that was not measured meets no threshold") {
    CHECK_FALSE(sample_meets("server.cpu_percent<100"));
    CHECK_FALSE(sample_meets("corrections==0"));  // Nobody predicted.
}

TEST_CASE("a malformed threshold is wrong usage") {
    const char* rule = GENERATE("", "resumes", "resumes<", "resumes=>1", "resumes<1ms",
                                "resumes<nan", "<1", "resumed<1");
    CAPTURE(rule);
    CHECK_THROWS_AS(parse_threshold(rule), UsageError);
}

TEST_CASE("a user's threshold replaces the default one on that figure") {
    std::vector<Threshold> thresholds{parse_threshold("disconnects<5")};
    add_defaults(thresholds, {"disconnects==0", "mismatches==0"});
    REQUIRE(thresholds.size() == 2);
    CHECK(thresholds[0].text() == "disconnects < 5");
    CHECK(thresholds[1].text() == "mismatches == 0");
}

TEST_CASE("the capacity is found to within 5% or a room, from above or below") {
    const auto [limit, first] = GENERATE(table<int, int>({{1000, 16}, {100, 2000}, {16, 16}}));
    const Report report = search_up_to(limit, first);
    CHECK(report.capacity() <= limit);
    CHECK(report.capacity() > limit - std::max(16, limit / 20));
    CHECK(std::cmp_equal(report.incidents.connected, report.capacity().value_or(0)));
}

TEST_CASE("a search that finds no limit says so") {
    CHECK(capacity_sentence(search_up_to(1000, 16, 64)) ==
          "Capacity: at least 64 clients. The search stopped because this generator can open no "
          "more sockets.");
    CHECK(search_up_to(0, 64).capacity() == 0);
}

TEST_CASE("a search names the trial that stopped it") {
    CHECK(capacity_sentence(search_up_to(40, 16)) ==
          "Capacity: 32 clients. The search stopped because 48 clients failed: The rule "
          "disconnects == 0 failed with 1.");
}

TEST_CASE("a server that dies under any trial, even the last, has no capacity") {
    const int fatal = GENERATE(32, 64);
    std::vector<Threshold> thresholds{parse_threshold("disconnects==0")};
    bool dead = false;
    const Report report =
        find_capacity({.servers = {"a:1"}}, 100'000, thresholds, [&](const Plan& plan) {
            Report trial = sample_report("a", plan.clients, 50);
            if (dead) trial.generators[0].error = "It does not answer.";
            dead = dead || plan.clients >= fatal;
            trial.incidents.disconnects = dead ? 1 : 0;
            return trial;
        });
    CHECK_FALSE(report.capacity());
    CHECK_THAT(capacity_sentence(report), ContainsSubstring("No capacity was found"));
}

}  // namespace tickline::load
