#include "tools/load/report.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/tools/load/samples.hpp"
#include "tools/load/plan.hpp"
#include "tools/load/report_html.hpp"
#include "tools/load/report_json.hpp"
#include "tools/load/summary.hpp"

namespace tickline::load {

TEST_CASE("the JSON report has the documented keys") {
    Report report = sample_report("a", 16, 50);
    report.incidents.disconnects = 1;
    report.incidents.resumes = 2;
    report.incidents.mismatches = 3;
    const auto json = nlohmann::json::parse(report_to_json(report, {}));
    CHECK(json.at("clients_connected") == 16);
    CHECK(json.at("disconnects") == 1);
    CHECK(json.at("resumes") == 2);
    CHECK(json.at("mismatches") == 3);
    CHECK(json.at("snapshots_received_ratio") == 0.99);
    CHECK(json.at("snapshot_bytes_mean") == 80);
    CHECK(json.at("max_gap_ms") == 17);
    for (const char* key : {"p50", "p99", "max"}) CHECK(json.at("input_latency_ms").at(key) == 50);
    CHECK(json.at("server").is_null());
}

TEST_CASE("a report survives being written and read") {
    Report report = sample_report("a", 16, 50);
    report.incidents.explain("the room is full");
    report.incidents.events = {{Event::Kind::lost, "kicked", 2.5}};
    report.generators[0].failure = "It failed.";
    report.generators[0].figures = own_figures(report);
    report.servers = {
        {.url = "http://a/metrics",
         .seconds = 10,
         .tick_duration = {{0.001, 5}, {std::numeric_limits<double>::infinity(), 6}}}};
    const std::string text = report_to_json(report, {});
    CHECK(report_from_json(text) == report);
    CHECK(report_from_json("\xEF\xBB\xBF" + text + "\r\n") == report);
}

TEST_CASE("a file that is no report is refused with the cause") {
    const std::string whole = report_to_json(sample_report("a", 16, 50), {});
    for (const std::string& text : {std::string{}, std::string{"{}"}, std::string(100'000, '['),
                                    whole.substr(0, whole.size() / 2)}) {
        CHECK_THROWS_WITH(report_from_json(text), ContainsSubstring("not a load report"));
    }
    CHECK_THROWS_WITH(report_from_json(R"({"report_version": 9})"), ContainsSubstring("version 9"));
}

TEST_CASE("merged percentiles are those of all clients, not a mean of percentiles") {
    Report sum = sample_report("a", 98, 20);
    sum.merge(sample_report("b", 2, 400));
    CHECK(figure_of(sum, "clients_connected") == 100);
    CHECK(*figure_of(sum, "input_latency_ms.p90") == Approx(20).epsilon(0.016));
    CHECK(figure_of(sum, "input_latency_ms.p99") == 400);
    CHECK(sum.timeline.samples.at(1).traffic == sum.traffic);
    CHECK(sum.timeline.samples.at(1).clients == 100);
    CHECK(caveats_of(sum).empty());
    CHECK_THROWS_WITH(sum.merge(sample_report("b", 2, 400)), ContainsSubstring("counted twice"));
}

TEST_CASE("a merge gives the worst server, though each generator knew its own by one URL") {
    Report sum = sample_report("a", 16, 50);
    Report other = sample_report("b", 16, 50);
    sum.servers = {{.url = "http://localhost:7778", .seconds = 11, .cpu_seconds = 1}};
    other.servers = {{.url = "http://localhost:7778", .seconds = 10, .cpu_seconds = 8}};
    sum.merge(other);
    CHECK(figure_of(sum, "server.cpu_percent") == 80);
}

TEST_CASE("a merge of generators that ran one after the other says so") {
    Report later = sample_report("b", 16, 50);
    later.generators[0].measured_from_unix += 3600;
    later.timeline.start_unix += 3600;
    Report sum = sample_report("a", 16, 50);
    sum.merge(later);
    CHECK(sum.timeline.samples.size() <= Timeline::max_samples);
    CHECK_THAT(caveats_of(sum).at(0), ContainsSubstring("did not run at the same time"));
}

TEST_CASE("a long test's timeline stays small and loses no count") {
    Traffic traffic;
    traffic.snapshots = 60;
    Timeline timeline;
    for (int second = 0; second < 5000; ++second) {
        timeline.record(second, {.seconds = 1, .traffic = traffic, .clients = 7});
    }
    CHECK(timeline.samples.size() <= Timeline::max_samples);
    std::uint64_t snapshots = 0;
    for (const Sample& sample : timeline.samples) snapshots += sample.traffic.snapshots;
    CHECK(snapshots == 5000 * 60);
    CHECK(timeline.samples.front().clients == 7);
}

TEST_CASE("a report says when the generator was the limit") {
    Report report = sample_report("a", 16, 50);
    CHECK_FALSE(report.generator_limited());
    SECTION("by its CPU") {
        report.generators[0].cpu_percent = 95;
    }
    SECTION("by falling behind") {
        report.generators[0].lateness_p99_ms = 20;
    }
    CHECK_THAT(summary_of(report, {}), ContainsSubstring("was the limit"));
}

TEST_CASE("names and reasons stay text on the page and in the terminal") {
    const std::string hostile = "<script>\x1b[2J\"&";
    Report report = sample_report(hostile, 16, 50);
    report.generators[0].settings["room"] = hostile;
    report.generators[0].cpu_percent = 95;
    report.incidents.explain(hostile);
    report.incidents.events = {{Event::Kind::refused, hostile}};
    report.trials = {{16, hostile}};
    const std::string page = report_to_html(report, {});
    CHECK_THAT(page, !ContainsSubstring("<script") && ContainsSubstring("&#60;script&#62;"));
    CHECK_THAT(summary_of(report, {}), !ContainsSubstring("\x1b"));
}

TEST_CASE("a report's settings hold no secret") {
    const Plan plan{.password = "hush", .token = "hush", .token_secret = "hush"};
    for (const auto& [flag, value] : settings_of(plan)) CHECK(value != "hush");
}

TEST_CASE("a server's figures are the growth of its metrics") {
    const auto scrape = [](int cpu_seconds, int quick_ticks, int ticks) {
        const std::string bucket = "\ntickline_tick_duration_seconds_bucket{le=";
        return parse_scrape(
                   "# HELP tickline_clients 7\ntickline_clients 100\n"
                   "process_cpu_seconds_total " +
                   std::to_string(cpu_seconds) + bucket + "\"0.002\"} " +
                   std::to_string(quick_ticks) + bucket + "\"+Inf\"} " + std::to_string(ticks))
            .value();
    };
    Report report = sample_report("a", 16, 50);
    ServerUsage& server = report.servers.emplace_back();
    server.add(scrape(5, 0, 1000), scrape(8, 600, 1600), 10);
    server.add(scrape(8, 600, 1600), scrape(0, 1, 1), 10);  // A restart.
    CHECK(figure_of(report, "server.cpu_percent") == 30);
    CHECK(figure_of(report, "server.cpu_us_per_client_tick") == 50);
    CHECK(*figure_of(report, "server.tick_ms.p50") == Approx(1));
    CHECK_FALSE(parse_scrape("<html>Not found</html>"));
}

}  // namespace tickline::load
