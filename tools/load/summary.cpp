#include "tools/load/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/plain_text.hpp"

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

}  // namespace

std::vector<Row> result_rows(const Report& report) {
    const auto figure = [&](std::string_view name) { return figure_of(report, name).value_or(0); };
    const Incidents& incidents = report.incidents;
    std::vector<Row> rows;
    rows.push_back(
        {"clients", fmt::format("{} of {} joined, {} lost, {} resumed, {} replaced",
                                incidents.connected, figure("clients"), incidents.disconnects,
                                incidents.resumes, incidents.rejoins)});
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
        rows.push_back({"inputs", fmt::format("{:.2f}% on time, {} predictions corrected",
                                              100 * *on_time, report.traffic.corrections)});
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

std::vector<Row> setup_rows(const Generator& generator) {
    std::string settings;
    for (const auto& [flag, value] : generator.settings) {
        settings += fmt::format("{}{}={}", settings.empty() ? "" : " ", flag, value);
    }
    const Machine& machine = generator.machine;
    return {{"settings", settings},
            {"run on", fmt::format("{}: {}, {} cores, {:.1f} GiB, {}", machine.host, machine.cpu,
                                   machine.cores, static_cast<double>(machine.memory_mib) / 1024,
                                   machine.system)},
            {"build", machine.build}};
}

std::string describe(const Trial& trial) {
    return (trial.failure.empty() ? "held" : "failed: " + trial.failure) +
           (trial.generator_limited ? " (the generator was at its limit)" : "");
}

std::string capacity_sentence(const Report& report) {
    if (report.capacity() == 0) return "No number of clients that was tried met the thresholds.";
    const bool server_gave_way = std::ranges::any_of(report.trials, [](const Trial& trial) {
        return !trial.failure.empty() && !trial.generator_limited;
    });
    return fmt::format("Capacity: {}{} clients.", server_gave_way ? "" : "at least ",
                       report.capacity());
}

std::string summary_of(const Report& report, const std::vector<Verdict>& verdicts) {
    std::string text;
    for (const Generator& generator : report.generators) text += table_text(setup_rows(generator));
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
        text += table_text(rows) + "\n  " + capacity_sentence(report) + '\n';
    }
    for (const std::string& caveat : caveats_of(report)) text += "\n  " + wrapped(caveat, 2);
    return text;
}

}  // namespace tickline::load
