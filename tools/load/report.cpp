#include "tools/load/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace tickline::load {
namespace {

std::optional<double> quotient(auto amount, auto per) {
    if (per <= 0) return std::nullopt;
    return static_cast<double>(amount) / static_cast<double>(per);
}

void add_percentiles(std::vector<Figure>& figures, const std::string& name,
                     const Histogram& waits) {
    const auto measured = [&](double ms) {
        return waits.count() > 0 ? std::optional{ms} : std::nullopt;
    };
    figures.push_back({name + ".p50", measured(waits.quantile_ms(0.5))});
    figures.push_back({name + ".p90", measured(waits.quantile_ms(0.9))});
    figures.push_back({name + ".p99", measured(waits.quantile_ms(0.99))});
    figures.push_back({name + ".p999", measured(waits.quantile_ms(0.999))});
    figures.push_back({name + ".max", measured(waits.max_ms())});
}

std::optional<double> worst_of(const auto& items, auto value_of) {
    std::optional<double> worst;
    for (const auto& item : items) worst = std::max(worst.value_or(0), std::invoke(value_of, item));
    return worst;
}

void add_server_figures(std::vector<Figure>& figures, const std::vector<ServerUsage>& servers) {
    const auto add = [&](const char* name, auto value_of) {
        figures.push_back({name, worst_of(servers, value_of)});
    };
    const auto quantile = [](Buckets ServerUsage::* buckets, double share) {
        return [=](const ServerUsage& server) { return quantile_ms(server.*buckets, share); };
    };
    add("server.cpu_percent", &ServerUsage::cpu_percent);
    add("server.cpu_us_per_client_tick", [](const ServerUsage& server) {
        return quotient(1e6 * server.cpu_seconds, server.client_seconds * ticks_per_second)
            .value_or(0);
    });
    add("server.resident_mib", &ServerUsage::resident_mib);
    add("server.rooms", &ServerUsage::max_rooms);
    add("server.tick_ms.p50", quantile(&ServerUsage::tick_duration, 0.5));
    add("server.tick_ms.p99", quantile(&ServerUsage::tick_duration, 0.99));
    add("server.tick_lateness_ms.p50", quantile(&ServerUsage::tick_lateness, 0.5));
    add("server.tick_lateness_ms.p99", quantile(&ServerUsage::tick_lateness, 0.99));
}

// Whether, for at least half of the shortest one's time, all generators measured at once.
bool ran_together(const std::vector<Generator>& generators) {
    double last_start = generators.front().measured_from_unix;
    double shortest = generators.front().measured_seconds;
    double first_end = last_start + shortest;
    for (const Generator& generator : generators) {
        last_start = std::max(last_start, generator.measured_from_unix);
        first_end = std::min(first_end, generator.measured_from_unix + generator.measured_seconds);
        shortest = std::min(shortest, generator.measured_seconds);
    }
    return first_end - last_start >= shortest / 2;
}

}  // namespace

bool Generator::is_the_limit() const {
    return cpu_percent > 90 || lateness_p99_ms > 1000 * to_seconds(tick_duration);
}

void Report::merge(const Report& other) {
    for (const Generator& generator : other.generators) {
        if (std::ranges::count(generators, generator.id, &Generator::id) > 0) {
            throw std::runtime_error(fmt::format("run {} would be counted twice", generator.id));
        }
        generators.push_back(generator);
    }
    traffic.add(other.traffic);
    incidents.add(other.incidents);
    timeline.merge(other.timeline);
    trials.clear();
    // One URL can mean another server on each generator. Figures are of the worst, never sums, so
    // a server that is listed twice does no harm.
    servers.insert(servers.end(), other.servers.begin(), other.servers.end());
}

bool Report::generator_limited() const {
    return std::ranges::any_of(generators, &Generator::is_the_limit);
}

std::int64_t Report::capacity() const {
    std::int64_t most = 0;
    for (const Trial& trial : trials) {
        if (trial.failure.empty()) most = std::max(most, trial.clients);
    }
    return most;
}

std::vector<Figure> figures_of(const Report& report) {
    const Traffic& traffic = report.traffic;
    const Incidents& incidents = report.incidents;
    double planned = 0;
    for (const Generator& generator : report.generators)
        planned += static_cast<double>(generator.clients);
    const auto count = [](std::uint64_t value) { return static_cast<double>(value); };
    const double client_seconds = traffic.client_seconds();

    std::vector<Figure> figures{
        {"duration_seconds", worst_of(report.generators, &Generator::measured_seconds)},
        {"clients", planned},
        {"clients_connected", count(incidents.connected)},
        {"join_failures", count(incidents.join_failures)},
        {"rejoins", count(incidents.rejoins)},
        {"disconnects", count(incidents.disconnects)},
        {"resumes", count(incidents.resumes)},
        {"mismatches", count(incidents.mismatches)},
        {"malformed", count(incidents.malformed)},
        {"snapshots_received", count(traffic.snapshots)},
        {"snapshots_received_ratio", traffic.received_ratio()},
        {"snapshot_bytes_mean", quotient(traffic.snapshot_bytes, traffic.snapshots)},
        {"max_gap_ms", traffic.gap.max_ms()},
        {"inputs_on_time_ratio",
         quotient(traffic.inputs_on_time, traffic.inputs_on_time + traffic.inputs_late)},
        {"corrections", count(traffic.corrections)},
        {"bytes_per_client_second.received", quotient(traffic.bytes_received, client_seconds)},
        {"bytes_per_client_second.sent", quotient(traffic.bytes_sent, client_seconds)},
        {"generator.cpu_percent", worst_of(report.generators, &Generator::cpu_percent)},
    };
    add_percentiles(figures, "generator.lateness_ms", traffic.generator_lateness);
    add_percentiles(figures, "input_latency_ms", traffic.input_latency);
    add_percentiles(figures, "gap_ms", traffic.gap);
    add_percentiles(figures, "join_ms", incidents.join_time);
    add_server_figures(figures, report.servers);
    return figures;
}

std::optional<double> figure_of(const Report& report, std::string_view name) {
    const std::vector<Figure> figures = figures_of(report);
    const auto found = std::ranges::find(figures, name, &Figure::name);
    return found == figures.end() ? std::nullopt : found->value;
}

std::vector<std::string> caveats_of(const Report& report) {
    std::vector<std::string> caveats;
    for (const Generator& generator : report.generators) {
        if (generator.is_the_limit()) {
            caveats.push_back(fmt::format(
                "The generator on {} was the limit: its busiest thread used {:.0f}% of a core and "
                "ran {:.1f} ms behind (p99). The server may do better than these figures say. {}",
                generator.machine.host, generator.cpu_percent, generator.lateness_p99_ms,
                generator.cpu_percent < 50
                    ? "Other work probably kept it waiting: give it a core of its own."
                    : "Give it more cores and --threads, or add another machine."));
        }
        if (generator.interrupted && generator.measured_seconds == 0) {
            caveats.emplace_back("The test was interrupted before the measurement began.");
        } else if (generator.interrupted) {
            caveats.push_back(fmt::format("The test was interrupted after {:.1f} s.",
                                          generator.measured_seconds));
        }
    }
    if (std::ranges::any_of(report.incidents.reasons, [](const auto& reason) {
            return reason.first.find("from your address") != std::string::npos;
        })) {
        caveats.emplace_back(
            "The server limits what one address may do, and all bots share one. Start it with a "
            "higher --max-clients-per-address and --handshakes-per-address.");
    }
    if (report.generators.size() > 1 && !ran_together(report.generators)) {
        caveats.emplace_back(
            "By their clocks these generators did not run at the same time, so the server never "
            "held the sum of their clients.");
    }
    if (std::ranges::any_of(report.trials, [](const Trial& trial) {
            return trial.generator_limited && !trial.failure.empty();
        })) {
        caveats.emplace_back(
            "The generator was the limit in a trial that failed, so the server may hold more.");
    }
    return caveats;
}

}  // namespace tickline::load
