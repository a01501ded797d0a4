#include "tools/load/cause.hpp"

#include "tests/support/catch.hpp"
#include "tests/tools/load/samples.hpp"
#include "tools/load/report_html.hpp"

namespace tickline::load {
namespace {

using Kind = Event::Kind;

std::string headline_under(const Report& report, std::initializer_list<std::string> rules) {
    std::vector<Threshold> thresholds;
    add_defaults(thresholds, rules);
    return headline_of(report, judge(report, thresholds));
}

Report with_outage(const std::string& id, std::uint64_t clients, double at_seconds) {
    Report report = sample_report(id, 128, 50);
    report.incidents.longest_outage_us = 4'000'000;
    report.incidents.events = {{.at_seconds = at_seconds, .clients = clients, .seconds = 4}};
    return report;
}

}  // namespace

TEST_CASE("the headline gives the cause and the moment") {
    CHECK(headline_under(with_outage("a", 128, 5), {no_outage_rule()}) ==
          "The server stopped answering at 5.0 s, for 4.0 s.");
    CHECK(headline_under(with_outage("a", 3, 5), {no_outage_rule()}) ==
          "The server stopped answering 3 of 128 clients at 5.0 s, for 4.0 s.");
    CHECK(headline_under(sample_report("a", 16, 50), {"input_latency_ms.p99<40"}) ==
          "The rule input_latency_ms.p99 < 40 failed with 50, first at 1.0 s.");
    CHECK(headline_under(sample_report("a", 16, 50), {no_outage_rule()}) ==
          "Every rule held for 16 players over 10.0 s.");
}

TEST_CASE("what a rule allows is not given as the cause") {
    Report report = with_outage("a", 128, 5);
    report.incidents.join_failures = 28;
    for (int bot = 0; bot < 28; ++bot) {
        add_event(report.incidents.events, {Kind::refused, "The server is full.", 9.5 + bot});
    }
    CHECK(headline_under(report, {"max_gap_ms<5000", "join_failures==0"}) ==
          "From 9.5 s on, 28 of 128 were refused: The server is full.");
    CHECK_THAT(headline_under(report, {"max_gap_ms<5000"}),
               ContainsSubstring("The rules allow this: The server stopped answering"));
}

TEST_CASE("the page begins with the cause, marks it and draws the limit") {
    const Report report = with_outage("a", 128, 1.5);
    const std::string page =
        report_to_html(report, judge(report, {parse_threshold(no_outage_rule()),
                                              parse_threshold("input_latency_ms.p99<100")}));
    CHECK_THAT(page, ContainsSubstring("<h1 class=\"bad\">The server stopped answering at 1.5 s"));
    CHECK_THAT(page, ContainsSubstring("<line x1=\"75.00%\" x2=\"75.00%\""));
    CHECK_THAT(page, ContainsSubstring("class=\"key\">input_latency_ms.p99 &#60; 100"));
}

TEST_CASE("generators that began apart saw one outage") {
    Report earlier = with_outage("a", 128, 7);
    earlier.timeline.start_unix -= 2;
    Report sum = with_outage("b", 128, 5);
    sum.merge(earlier);
    CHECK(sum.incidents.events ==
          std::vector<Event>{{.at_seconds = 7, .clients = 256, .seconds = 4}});
}

TEST_CASE("the list of events is bounded, and keeps the longest outage") {
    std::vector<Event> events;
    for (int i = 0; i < 500; ++i) {
        add_event(events, {.at_seconds = 10.0 * i, .seconds = i == 400 ? 9.0 : 2.0});
    }
    CHECK(events.size() == max_events);
    CHECK(events.front().at_seconds == 0);
    CHECK(events.back().seconds == 9);
}

}  // namespace tickline::load
