#include "tools/load/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/plain_text.hpp"
#include "tools/load/cause.hpp"

namespace tickline::load {
namespace {

std::string percentiles_text(const Histogram& waits) {
    if (waits.count() == 0) return "not measured";
    return fmt::format("p50 {:.1f} ms, p90 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms",
                       waits.quantile_ms(0.5), waits.quantile_ms(0.9), waits.quantile_ms(0.99),
                       waits.max_ms());
}

std::string wrapped(const std::string& text, std::size_t indent) {
    constexpr std::size_t width = 80;
    std::string lines;
    std::size_t column = indent;
    std::istringstream words{printable(text)};
    for (std::string word; words >> word; column += word.size()) {
        if (column > indent && column + word.size() >= width) {
            lines += '\n' + std::string(indent, ' ');
            column = indent;
        } else if (column > indent) {
            lines += ' ';
            ++column;
        }
        lines += word;
    }
    return lines + '\n';
}

std::string table_text(const std::vector<Row>& rows) {
    std::string text = "\n";
    for (const Row& row : rows) text += fmt::format("  {:<15}{}", row.label, wrapped(row.text, 17));
    return text;
}

std::string own_figures_text(const Generator& generator) {
    const auto figure = [&](const char* name) {
        const auto found = generator.figures.find(name);
        return found != generator.figures.end() ? found->second : 0;
    };
    return fmt::format(
        "{} of {} joined, {} lost, {:.2f}% of snapshots, longest gap {:.0f} ms, "
        "input latency p99 {:.1f} ms",
        figure("clients_connected"), generator.clients, figure("disconnects"),
        100 * figure("snapshots_received_ratio"), figure("max_gap_ms"),
        figure("input_latency_ms.p99"));
}

}  // namespace

std::vector<Row> result_rows(const Report& report) {
    const auto figure = [&](std::string_view name) { return figure_of(report, name).value_or(0); };
    const Incidents& incidents = report.incidents;
    std::vector<Row> rows;
    rows.push_back({"players", fmt::format("{} of {} joined, {} lost", figure("players_connected"),
                                           figure("players"),
                                           incidents.disconnects - incidents.spectators_lost)});
    if (report.planned_spectators() > 0) {
        rows.push_back(
            {"spectators", fmt::format("{} of {} joined, {} lost", incidents.spectators_connected,
                                       report.planned_spectators(), incidents.spectators_lost)});
    }
    rows.push_back({"all clients",
                    fmt::format("{} resumed, {} replaced", incidents.resumes, incidents.rejoins)});
    for (const auto& [reason, count] : incidents.reasons) {
        rows.push_back({"", fmt::format("{} failed: {}", count, reason)});
    }
    rows.push_back({"measured for", fmt::format("{:.1f} s", figure("duration_seconds"))});
    rows.push_back({"snapshots", fmt::format("{:.2f}% received, {:.1f} bytes each, {} mismatched",
                                             100 * figure("snapshots_received_ratio"),
                                             figure("snapshot_bytes_mean"), incidents.mismatches)});
    rows.push_back({"snapshot gap", percentiles_text(report.traffic.gap)});
    rows.push_back({"input latency", percentiles_text(report.traffic.input_latency)});
    if (const auto on_time = figure_of(report, "inputs_on_time_ratio")) {
        const std::optional<double> corrections = figure_of(report, "corrections");
        rows.push_back({"inputs", fmt::format("{:.2f}% on time, {}", 100 * *on_time,
                                              corrections ? fmt::format("{} predictions corrected",
                                                                        *corrections)
                                                          : "none predicted")});
    }
    rows.push_back({"join time", percentiles_text(incidents.join_time)});
    rows.push_back({"per client", fmt::format("{:.1f} kB/s down, {:.1f} kB/s up",
                                              figure("bytes_per_client_second.received") / 1000,
                                              figure("bytes_per_client_second.sent") / 1000)});
    if (report.servers.empty()) {
        rows.push_back({"server", "not measured; --metrics URL adds its CPU and tick time"});
    } else {
        rows.push_back(
            {report.servers.size() == 1 ? "server" : "worst server",
             fmt::format("{:.1f}% of a core, {:.1f} us per client and tick, {:.1f} MiB",
                         figure("server.cpu_percent"), figure("server.cpu_us_per_client_tick"),
                         figure("server.resident_mib"))});
        rows.push_back(
            {"server tick", fmt::format("p50 {:.2f} ms, p99 {:.2f} ms; late by {:.2f} ms (p99)",
                                        figure("server.tick_ms.p50"), figure("server.tick_ms.p99"),
                                        figure("server.tick_lateness_ms.p99"))});
    }
    rows.push_back({"generator", fmt::format("{:.1f}% of a core; late by {:.2f} ms (p99)",
                                             figure("generator.cpu_percent"),
                                             figure("generator.lateness_ms.p99"))});
    return rows;
}

std::vector<Row> event_rows(const Report& report) {
    constexpr std::size_t max_rows = 10;
    const std::vector<Event>& events = report.incidents.events;
    std::vector<Row> rows;
    for (std::size_t i = 0; i < std::min(events.size(), max_rows); ++i) {
        rows.push_back(
            {fmt::format("{:.1f} s", events[i].at_seconds), describe(events[i], report)});
    }
    if (events.size() > max_rows) {
        rows.push_back(
            {"", fmt::format("{} more are in the JSON report.", events.size() - max_rows)});
    }
    return rows;
}

std::vector<Row> generator_rows(const Report& report, const Generator& generator) {
    std::vector<Row> rows;
    if (report.is_merged()) {
        rows.push_back(
            {"generator", fmt::format("{}, which began to measure at {:.1f} s", generator.id,
                                      generator.measured_from_unix - report.timeline.start_unix)});
        // Its moments count from its own start.
        rows.push_back(
            {"by itself", generator.failure.empty() ? "passed" : "FAILED: " + generator.failure});
        if (!generator.figures.empty())
            rows.push_back({"its clients", own_figures_text(generator)});
    }
    std::string settings;
    for (const auto& [flag, value] : generator.settings) {
        settings += fmt::format("{}{}={}", settings.empty() ? "" : " ", flag, value);
    }
    const Machine& machine = generator.machine;
    if (!settings.empty()) rows.push_back({"settings", settings});
    rows.push_back(
        {"run on",
         fmt::format("{}: {}, {} cores, {:.1f} GiB, {}", machine.host, machine.cpu, machine.cores,
                     static_cast<double>(machine.memory_mib) / 1024, machine.system)});
    rows.push_back({"build", machine.build});
    return rows;
}

std::string merge_sentence(const Report& report) {
    return fmt::format("This is a merge of {} generators' reports, of which {} failed.",
                       report.generators.size(),
                       figure_of(report, "generator.failures").value_or(0));
}

std::string describe(const Trial& trial) {
    return (trial.failure.empty() ? "held" : "failed: " + trial.failure) +
           (trial.generator_limited ? " (the generator was at its limit)" : "");
}

std::string summary_of(const Report& report, const std::vector<Verdict>& verdicts) {
    std::string text = printable(headline_of(report, verdicts)) + '\n';
    if (report.is_merged()) text += merge_sentence(report) + '\n';
    for (const Generator& generator : report.generators) {
        text += table_text(generator_rows(report, generator));
    }
    if (!report.incidents.events.empty()) text += table_text(event_rows(report));
    text += table_text(result_rows(report));

    std::vector<Row> rows;
    rows.reserve(verdicts.size());
    for (const Verdict& verdict : verdicts) {
        rows.push_back({verdict.met ? "ok" : "FAILED",
                        fmt::format("{} ({})", verdict.threshold.text(), verdict.value_text())});
    }
    text += table_text(rows);

    if (!report.trials.empty()) {
        rows.clear();
        for (const Trial& trial : report.trials) {
            rows.push_back({fmt::format("{} clients", trial.clients), describe(trial)});
        }
        text += table_text(rows);
    }
    for (const std::string& caveat : caveats_of(report)) text += "\n  " + wrapped(caveat, 2);
    return text;
}

}  // namespace tickline::load
