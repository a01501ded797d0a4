#include "tools/load/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "protocol/tick_time.hpp"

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

// Those that mean the same for a second as for a whole test.
void add_traffic_figures(std::vector<Figure>& figures, const Traffic& traffic) {
    const double client_seconds = traffic.client_seconds();
    figures.insert(
        figures.end(),
        {{"snapshots_received_ratio", traffic.received_ratio()},
         {"snapshot_bytes_mean", quotient(traffic.snapshot_bytes, traffic.snapshots)},
         {"inputs_on_time_ratio",
          quotient(traffic.inputs_on_time, traffic.inputs_on_time + traffic.inputs_late)},
         {"bytes_per_client_second.received", quotient(traffic.bytes_received, client_seconds)},
         {"bytes_per_client_second.sent", quotient(traffic.bytes_sent, client_seconds)}});
    add_percentiles(figures, "generator.lateness_ms", traffic.generator_lateness);
    add_percentiles(figures, "input_latency_ms", traffic.input_latency);
    add_percentiles(figures, "gap_ms", traffic.gap);
}

std::optional<double> value_in(const std::vector<Figure>& figures, std::string_view name) {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    return found == figures.end() ? std::nullopt : found->value;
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
    const double start_unix = std::min(timeline.start_unix, other.timeline.start_unix);
    Incidents theirs = other.incidents;
    for (Event& event : theirs.events) event.at_seconds += other.timeline.start_unix - start_unix;
    for (Event& event : incidents.events) event.at_seconds += timeline.start_unix - start_unix;
    incidents.add(theirs);
    timeline.merge(other.timeline);
    trials.clear();
    // One URL can mean another server on each generator. Figures are of the worst, never sums, so
    // a server that is listed twice does no harm.
    servers.insert(servers.end(), other.servers.begin(), other.servers.end());
}

bool Report::generator_limited() const {
    return std::ranges::any_of(generators, &Generator::is_the_limit);
}

std::uint64_t Report::planned_clients() const {
    std::uint64_t sum = 0;
    for (const Generator& generator : generators) sum += generator.clients;
    return sum;
}

std::uint64_t Report::planned_spectators() const {
    std::uint64_t sum = 0;
    for (const Generator& generator : generators) sum += generator.spectators;
    return sum;
}

double Report::measured_from_seconds() const {
    const double latest = worst_of(generators, &Generator::measured_from_unix).value_or(0);
    return std::max(0.0, latest - timeline.start_unix);
}

std::optional<std::int64_t> Report::capacity() const {
    if (!generators.front().error.empty()) return std::nullopt;
    std::int64_t most = 0;
    for (const Trial& trial : trials) {
        if (trial.failure.empty()) most = std::max(most, trial.clients);
    }
    return most;
}

std::vector<Figure> figures_of(const Report& report) {
    const Traffic& traffic = report.traffic;
    const Incidents& incidents = report.incidents;
    const auto count = [](auto value) { return static_cast<double>(value); };
    const bool predicted = std::ranges::any_of(
        report.generators, [](const Generator& one) { return one.settings.contains("predict"); });
    const auto failures = std::ranges::count_if(report.generators, [](const Generator& one) {
        return !one.error.empty() || !one.failure.empty();
    });

    std::vector<Figure> figures{
        {"duration_seconds", worst_of(report.generators, &Generator::measured_seconds)},
        {"clients", count(report.planned_clients())},
        {"clients_connected", count(incidents.connected)},
        {"players", count(report.planned_clients() - report.planned_spectators())},
        {"players_connected", count(incidents.connected - incidents.spectators_connected)},
        {"spectators", count(report.planned_spectators())},
        {"spectators_connected", count(incidents.spectators_connected)},
        {"join_failures", count(incidents.join_failures)},
        {"rejoins", count(incidents.rejoins)},
        {"disconnects", count(incidents.disconnects)},
        {"resumes", count(incidents.resumes)},
        {"mismatches", count(incidents.mismatches)},
        {"malformed", count(incidents.malformed)},
        {"snapshots_received", count(traffic.snapshots)},
        {"max_gap_ms", std::max(traffic.gap.max_ms(), count(incidents.longest_outage_us) / 1000)},
        {"corrections", predicted ? std::optional{count(traffic.corrections)} : std::nullopt},
        {"generator.cpu_percent", worst_of(report.generators, &Generator::cpu_percent)},
        {"generator.failures", count(failures)},
    };
    add_traffic_figures(figures, traffic);
    add_percentiles(figures, "join_ms", incidents.join_time);
    add_server_figures(figures, report.servers);
    return figures;
}

std::optional<double> figure_of(const Report& report, std::string_view name) {
    return value_in(figures_of(report), name);
}

std::optional<double> figure_of(const Sample& sample, std::string_view name) {
    if (sample.traffic.client_us == 0) return std::nullopt;
    std::vector<Figure> figures{{"max_gap_ms", sample.traffic.gap.max_ms()},
                                {"corrections", static_cast<double>(sample.traffic.corrections)},
                                {"generator.cpu_percent", sample.generator_cpu_percent}};
    if (sample.server_resident_mib > 0) {
        figures.insert(figures.end(),
                       {{"server.cpu_percent", sample.server_cpu_percent},
                        {"server.resident_mib", sample.server_resident_mib},
                        {"server.tick_ms.p99", sample.server_tick_p99_ms},
                        {"server.tick_lateness_ms.p99", sample.server_lateness_p99_ms}});
    }
    add_traffic_figures(figures, sample.traffic);
    return value_in(figures, name);
}

std::map<std::string, double> own_figures(const Report& report) {
    std::map<std::string, double> figures;
    for (const char* name : {"clients_connected", "disconnects", "snapshots_received_ratio",
                             "max_gap_ms", "input_latency_ms.p99"}) {
        if (const std::optional<double> value = figure_of(report, name)) figures[name] = *value;
    }
    return figures;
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
    if (report.is_merged() && !ran_together(report.generators)) {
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
