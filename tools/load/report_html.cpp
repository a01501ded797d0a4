#include "tools/load/report_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <functional>

#include "tools/load/cause.hpp"
#include "tools/load/plot.hpp"
#include "tools/load/summary.hpp"

namespace tickline::load {
namespace {

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tickline load test</title>
<style>
:root { --page: #f5f6f8; --card: #fff; --ink: #1c2330; --faint: #667085; --rule: #e3e6ec;
        --good: #157f4b; --bad: #c4302b; --one: #2563c9; --two: #c9690a; --three: #8b4fc7; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151c; --card: #1b202b; --ink: #e6e9ef; --faint: #98a2b3; --rule: #2d3442;
          --good: #3fb97d; --bad: #f0706a; --one: #6ba3f8; --two: #f0a44b; --three: #bb8ff0; }
}
body { max-width: 1120px; margin: 0 auto; padding: clamp(12px, 3vw, 24px); background: var(--page);
       color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 4px; font-size: clamp(20px, 3vw, 26px); line-height: 1.25; }
h2 { margin: 28px 0 8px; font-size: 17px; }
p { margin: 4px 0 12px; }
small { font-size: 13px; }
small, th, .faint { color: var(--faint); font-weight: normal; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.cards, .plots { display: grid; gap: 12px; }
.cards { grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); }
.plots { grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); }
.cards div, figure, table, .caveat { margin: 0; padding: 12px 16px; background: var(--card);
                                     border: 1px solid var(--rule); border-radius: 8px; }
.cards div { padding: 12px; }
.cards b { display: block; font-size: 23px; }
.caveat { margin-bottom: 12px; border-left: 4px solid var(--two); }
table { width: 100%; margin-bottom: 12px; }
th { width: 7.5em; text-align: left; vertical-align: top; }
@media (max-width: 500px) { th { width: 5.5em; } table, figure { padding: 10px; } }
figcaption, footer { display: flex; flex-wrap: wrap; gap: 0 14px; }
figcaption b { flex: 1 0 auto; }
figure div { padding: 22px 14px 26px 42px; }
figure div > svg { display: block; width: 100%; height: 150px; }
svg:not(:root) { overflow: visible; }
svg text { fill: var(--faint); font-size: 13px; }
.mark rect { fill: var(--bad); opacity: 0.14; }
.mark line { stroke: var(--bad); stroke-width: 1.5; }
.mark text { fill: var(--bad); font-weight: bold; }
.limit { stroke: var(--ink); stroke-dasharray: 5 4; }
.key::before { content: ""; display: inline-block; width: 20px; margin-right: 6px;
               border-top: 1px dashed var(--ink); vertical-align: middle; }
.grid { stroke: var(--rule); }
.shade { fill: var(--rule); opacity: 0.5; }
.line { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round;
        vector-effect: non-scaling-stroke; }
circle { fill: currentColor; stroke: transparent; stroke-width: 10; }
.series0 { color: var(--one); }
.series1 { color: var(--two); }
.series2 { color: var(--three); }
</style>
)";

std::string table_html(std::string_view heading, const std::vector<Row>& rows) {
    std::string html = fmt::format("<h2>{}</h2>\n<table>\n", escape_html(heading));
    for (const Row& row : rows) {
        html += fmt::format("<tr><th>{}<td>{}\n", escape_html(row.label), escape_html(row.text));
    }
    return html + "</table>\n";
}

std::string utc_text(double unix_time) {
    const auto seconds = static_cast<std::time_t>(unix_time);
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S UTC", &parts)};
}

std::string cards_html(const Report& report) {
    std::string html;
    const auto card = [&](const char* label, const char* figure, int decimals, const char* unit,
                          double scale = 1) {
        const std::optional<double> value = figure_of(report, figure);
        if (!value) return;
        html += fmt::format("<div><small>{}</small><b>{:.{}f}{}</b></div>", label, *value * scale,
                            decimals, unit);
    };
    card("Players joined", "players_connected", 0, "");
    if (report.planned_spectators() > 0) card("Spectators joined", "spectators_connected", 0, "");
    card("Snapshots received", "snapshots_received_ratio", 2, "%", 100);
    card("Mean snapshot", "snapshot_bytes_mean", 0, " B");
    card("Input latency, p99", "input_latency_ms.p99", 0, " ms");
    card("Longest gap", "max_gap_ms", 0, " ms");
    card("Server CPU", "server.cpu_percent", 0, "%");
    return "<div class=\"cards\">" + html + "</div>\n";
}

std::string verdicts_html(const std::vector<Verdict>& verdicts) {
    std::string html = "<h2>Thresholds</h2>\n<table>\n";
    for (const Verdict& verdict : verdicts) {
        html += fmt::format("<tr><th class=\"{}\">{}<td>{} <span class=\"faint\">({})</span>\n",
                            verdict.met ? "good" : "bad", verdict.met ? "met" : "failed",
                            escape_html(verdict.threshold.text()), verdict.value_text());
    }
    return html + "</table>\n";
}

// The cause of a failure comes first.
std::vector<Plot::Mark> marks_of(const Report& report, const std::vector<Verdict>& verdicts) {
    std::vector<Plot::Mark> marks;
    marks.reserve(report.incidents.events.size() + 1);
    for (const Event& event : report.incidents.events) {
        marks.push_back({describe(event, report), event.at_seconds, event.seconds});
    }
    const std::optional<Cause> cause = cause_of_failure(report, verdicts);
    if (cause && cause->at_seconds) {
        marks.insert(marks.begin(), {cause->sentence, *cause->at_seconds});
    }
    return marks;
}

// The thresholds on the figures whose names begin in one of these ways.
std::vector<Plot::Limit> limits_on(const std::vector<Verdict>& verdicts,
                                   std::initializer_list<std::string_view> figures,
                                   double scale = 1) {
    std::vector<Plot::Limit> limits;
    for (const Verdict& verdict : verdicts) {
        const Threshold& rule = verdict.threshold;
        for (const std::string_view figure : figures) {
            if (rule.figure.starts_with(figure))
                limits.push_back({rule.text(), rule.bound * scale});
        }
    }
    return limits;
}

std::string plots_html(const Report& report, const std::vector<Verdict>& verdicts) {
    using Reading = std::function<std::optional<double>(const Sample&)>;
    const Timeline& timeline = report.timeline;
    const std::vector<Plot::Mark> marks = marks_of(report, verdicts);

    std::string html;
    const auto plot = [&](const char* title, const char* unit, std::vector<Plot::Limit> limits,
                          std::initializer_list<std::pair<const char*, Reading>> readings) {
        Plot chart{.title = title,
                   .unit = unit,
                   .step_seconds = static_cast<double>(timeline.step_seconds),
                   .shaded_seconds = report.measured_from_seconds(),
                   .limits = std::move(limits),
                   .marks = marks};
        for (const auto& [name, reading] : readings) {
            Plot::Line line{name, {}};
            for (const Sample& sample : timeline.samples) {
                line.values.push_back(sample.seconds >= Sample::min_seconds ? reading(sample)
                                                                            : std::nullopt);
            }
            if (std::ranges::any_of(line.values,
                                    [](const auto& value) { return value.has_value(); })) {
                chart.lines.push_back(std::move(line));
            }
        }
        if (!chart.lines.empty()) html += plot_html(chart);
    };
    const auto figure = [](const char* name, double scale = 1) -> Reading {
        return [=](const Sample& sample) {
            const std::optional<double> value = figure_of(sample, name);
            return value ? std::optional{*value * scale} : std::nullopt;
        };
    };
    const auto megabits = [](std::uint64_t Traffic::* bytes) -> Reading {
        return [=](const Sample& sample) {
            return static_cast<double>(sample.traffic.*bytes) * 8e-6 / sample.seconds;
        };
    };
    const Reading players = [](const Sample& sample) {
        return static_cast<double>(sample.clients);
    };
    const Reading spectators = [&](const Sample& sample) {
        return report.planned_spectators() > 0
                   ? std::optional{static_cast<double>(sample.spectators)}
                   : std::nullopt;
    };
    const double planned = figure_of(report, "players").value_or(0);

    plot("Clients served", "", {{fmt::format("{} players planned", planned), planned}},
         {{"players", players}, {"spectators", spectators}});
    plot("Snapshots", "%", limits_on(verdicts, {"snapshots_received_ratio"}, 100),
         {{"received", figure("snapshots_received_ratio", 100)}});
    plot("Input latency", "ms", limits_on(verdicts, {"input_latency_ms"}),
         {{"p50", figure("input_latency_ms.p50")},
          {"p99", figure("input_latency_ms.p99")},
          {"max", figure("input_latency_ms.max")}});
    plot("Snapshot gap", "ms", limits_on(verdicts, {"gap_ms", "max_gap_ms"}),
         {{"p50", figure("gap_ms.p50")},
          {"p99", figure("gap_ms.p99")},
          {"max", figure("gap_ms.max")}});
    plot(
        "CPU", "% of a core", limits_on(verdicts, {"generator.cpu_percent", "server.cpu_percent"}),
        {{"generator", figure("generator.cpu_percent")}, {"server", figure("server.cpu_percent")}});
    plot("Lateness, p99", "ms",
         limits_on(verdicts, {"generator.lateness_ms", "server.tick_lateness_ms"}),
         {{"generator", figure("generator.lateness_ms.p99")},
          {"server", figure("server.tick_lateness_ms.p99")}});
    plot("Traffic", "Mbit/s", {},
         {{"to clients", megabits(&Traffic::bytes_received)},
          {"from clients", megabits(&Traffic::bytes_sent)}});
    plot("Server tick", "ms", limits_on(verdicts, {"server.tick_ms"}),
         {{"p99", figure("server.tick_ms.p99")}});
    plot("Server memory", "MiB", limits_on(verdicts, {"server.resident_mib"}),
         {{"resident", figure("server.resident_mib")}});
    return "<h2>Over time</h2>\n<p class=\"faint\">Joining and warming up are grey, and what went "
           "wrong is red. A wait is shown where it ended.</p>\n<div class=\"plots\">\n" +
           html + "</div>\n";
}

}  // namespace

std::string report_to_html(const Report& report, const std::vector<Verdict>& verdicts) {
    const bool passed = all_met(verdicts);
    std::string html{page_head};
    html += fmt::format(
        "<h1 class=\"{0}\">{1}</h1>\n"
        "<p class=\"faint\">Tickline load test: <b class=\"{0}\">{2}</b>, {3}. {4}</p>\n",
        passed ? "good" : "bad", escape_html(headline_of(report, verdicts)),
        passed ? "passed" : "failed", utc_text(report.timeline.start_unix),
        report.is_merged() ? escape_html(merge_sentence(report)) : "");
    for (const std::string& caveat : caveats_of(report)) {
        html += fmt::format("<p class=\"caveat\">{}</p>\n", escape_html(caveat));
    }
    const bool anyone_joined = report.incidents.connected > 0;
    if (anyone_joined) html += cards_html(report);
    if (!report.trials.empty()) {
        std::vector<Row> rows;
        rows.reserve(report.trials.size());
        for (const Trial& trial : report.trials) {
            rows.push_back({fmt::format("{} clients", trial.clients), describe(trial)});
        }
        html += table_html("Trials", rows);
    }
    if (!report.incidents.events.empty()) html += table_html("What went wrong", event_rows(report));
    html += verdicts_html(verdicts);
    if (anyone_joined) {
        html += plots_html(report, verdicts) + table_html("Results", result_rows(report));
    }
    for (const Generator& generator : report.generators) {
        html +=
            table_html("Generator on " + generator.machine.host, generator_rows(report, generator));
    }
    return html + "</html>\n";
}

}  // namespace tickline::load
