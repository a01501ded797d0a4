#include "tools/load/report_html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <array>
#include <ctime>
#include <functional>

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
body { max-width: 1120px; margin: 0 auto; padding: 24px; background: var(--page);
       color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 28px 0 8px; font-size: 17px; }
p { margin: 4px 0 12px; }
small, th, .faint { color: var(--faint); font-weight: normal; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.cards, .plots { display: grid; gap: 12px; }
.cards { grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); }
.plots { grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); }
.cards div, figure, table, .caveat { margin: 0; padding: 12px 16px; background: var(--card);
                                     border: 1px solid var(--rule); border-radius: 8px; }
.cards b { display: block; font-size: 26px; }
.caveat { margin-bottom: 12px; border-left: 4px solid var(--two); }
table { width: 100%; margin-bottom: 12px; }
th { width: 9em; text-align: left; vertical-align: top; }
figcaption { display: flex; gap: 14px; }
figcaption b { flex: 1; }
svg text { fill: var(--faint); font-size: 11px; }
.grid { stroke: var(--rule); }
.shade { fill: var(--rule); opacity: 0.5; }
.line { fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linejoin: round; }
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
    card("Clients", "clients_connected", 0, "");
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

std::string plots_html(const Report& report) {
    using Reading = std::function<std::optional<double>(const Sample&)>;
    const Timeline& timeline = report.timeline;
    double measured_from = 0;
    for (const Generator& generator : report.generators) {
        measured_from = std::max(measured_from, generator.measured_from_unix - timeline.start_unix);
    }

    std::string html;
    const auto plot = [&](const char* title, const char* unit,
                          std::initializer_list<std::pair<const char*, Reading>> readings) {
        Plot chart{title, unit, static_cast<double>(timeline.step_seconds), measured_from};
        for (const auto& [name, reading] : readings) {
            Plot::Line line{name, {}};
            for (const Sample& sample : timeline.samples) {
                line.values.push_back(sample.seconds >= 0.25 ? reading(sample) : std::nullopt);
            }
            if (std::ranges::any_of(line.values,
                                    [](const auto& value) { return value.has_value(); })) {
                chart.lines.push_back(std::move(line));
            }
        }
        if (!chart.lines.empty()) html += plot_html(chart);
    };
    const auto quantile = [](Histogram Traffic::* member, double share) -> Reading {
        return [=](const Sample& sample) {
            const Histogram& waits = sample.traffic.*member;
            return waits.count() > 0 ? std::optional{waits.quantile_ms(share)} : std::nullopt;
        };
    };
    const auto megabits = [](std::uint64_t Traffic::* bytes) -> Reading {
        return [=](const Sample& sample) {
            return static_cast<double>(sample.traffic.*bytes) * 8e-6 / sample.seconds;
        };
    };
    const auto server = [](double Sample::* gauge) -> Reading {
        return [=](const Sample& sample) {
            return sample.server_resident_mib > 0 ? std::optional{sample.*gauge} : std::nullopt;
        };
    };

    plot("Clients", "",
         {{"connected", [](const Sample& sample) { return static_cast<double>(sample.clients); }}});
    plot(
        "Snapshots", "%",
        {{"received", [](const Sample& sample) { return 100 * sample.traffic.received_ratio(); }}});
    plot("Input latency", "ms",
         {{"p50", quantile(&Traffic::input_latency, 0.5)},
          {"p99", quantile(&Traffic::input_latency, 0.99)},
          {"max", quantile(&Traffic::input_latency, 1)}});
    plot("Snapshot gap", "ms",
         {{"p50", quantile(&Traffic::gap, 0.5)},
          {"p99", quantile(&Traffic::gap, 0.99)},
          {"max", quantile(&Traffic::gap, 1)}});
    plot("CPU", "% of a core",
         {{"generator", &Sample::generator_cpu_percent},
          {"server", server(&Sample::server_cpu_percent)}});
    plot("Lateness, p99", "ms",
         {{"generator", quantile(&Traffic::generator_lateness, 0.99)},
          {"server", server(&Sample::server_lateness_p99_ms)}});
    plot("Traffic", "Mbit/s",
         {{"to clients", megabits(&Traffic::bytes_received)},
          {"from clients", megabits(&Traffic::bytes_sent)}});
    plot("Server tick", "ms", {{"p99", server(&Sample::server_tick_p99_ms)}});
    plot("Server memory", "MiB", {{"resident", server(&Sample::server_resident_mib)}});
    return "<h2>Over time</h2>\n<p class=\"faint\">Joining and warming up are shaded, and are not "
           "part of the figures.</p>\n<div class=\"plots\">\n" +
           html + "</div>\n";
}

}  // namespace

std::string report_to_html(const Report& report, const std::vector<Verdict>& verdicts) {
    const bool passed = all_met(verdicts);
    std::string html{page_head};
    html += fmt::format(
        "<h1>Tickline load test: <span class=\"{}\">{}</span></h1>\n"
        "<p class=\"faint\">{}</p>\n",
        passed ? "good" : "bad", passed ? "passed" : "failed",
        utc_text(report.timeline.start_unix));
    for (const std::string& caveat : caveats_of(report)) {
        html += fmt::format("<p class=\"caveat\">{}</p>\n", escape_html(caveat));
    }
    html += cards_html(report);
    if (!report.trials.empty()) {
        std::vector<Row> rows;
        rows.reserve(report.trials.size());
        for (const Trial& trial : report.trials) {
            rows.push_back({fmt::format("{} clients", trial.clients), describe(trial)});
        }
        html += table_html(capacity_sentence(report), rows);
    }
    html +=
        verdicts_html(verdicts) + plots_html(report) + table_html("Results", result_rows(report));
    for (const Generator& generator : report.generators) {
        html += table_html("Generator " + generator.id, setup_rows(generator));
    }
    return html + "</html>\n";
}

}  // namespace tickline::load
