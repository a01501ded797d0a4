#pragma once

// The outcome of a load test, and the figures that follow from it.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/load/machine.hpp"
#include "tools/load/server_metrics.hpp"
#include "tools/load/timeline.hpp"

namespace tickline::load {

// One process that ran bots.
struct Generator {
    std::string id;  // As in its room names.
    Machine machine;
    std::map<std::string, std::string> settings = {};
    std::uint64_t clients = 0;  // As planned, spectators included.
    std::uint64_t spectators = 0;
    double measured_from_unix = 0;
    double measured_seconds = 0;
    bool interrupted = false;
    double cpu_percent = 0;  // Of its busiest thread.
    double lateness_p99_ms = 0;
    // What a merge could no longer tell from the sums.
    std::map<std::string, double> figures = {};
    std::string error = {};    // Why it could not run to the end.
    std::string failure = {};  // The cause, if it failed by its own thresholds.

    [[nodiscard]] bool is_the_limit() const;
    bool operator==(const Generator&) const = default;
};

// One step of a search for the capacity.
struct Trial {
    std::int64_t clients = 0;
    std::string failure = {};  // The cause, or empty if it met the thresholds.
    bool generator_limited = false;

    bool operator==(const Trial&) const = default;
};

struct Report {
    std::vector<Generator> generators;
    Traffic traffic;
    Incidents incidents;
    std::vector<ServerUsage> servers;
    Timeline timeline;
    std::vector<Trial> trials;
    bool search_interrupted = false;

    // Throws if both hold the same generator, whose bots would then count twice.
    void merge(const Report& other);

    [[nodiscard]] bool generator_limited() const;
    [[nodiscard]] bool is_merged() const { return generators.size() > 1; }
    [[nodiscard]] std::uint64_t planned_clients() const;
    [[nodiscard]] std::uint64_t planned_spectators() const;
    [[nodiscard]] double measured_from_seconds() const;  // On the timeline, by every generator.
    // The largest trial that passed, or 0. Nothing if the search broke off.
    [[nodiscard]] std::optional<std::int64_t> capacity() const;
    bool operator==(const Report&) const = default;
};

// A number that the JSON report holds and that a threshold can name. A dot in the name nests.
struct Figure {
    std::string name;
    std::optional<double> value;  // Nothing if it was not measured.
};

std::vector<Figure> figures_of(const Report& report);
std::optional<double> figure_of(const Report& report, std::string_view name);
// Nothing for a figure that has no value at a moment, such as a count.
std::optional<double> figure_of(const Sample& sample, std::string_view name);

// For Generator::figures, from the report of that generator alone.
std::map<std::string, double> own_figures(const Report& report);

// What a reader must know before trusting the figures.
std::vector<std::string> caveats_of(const Report& report);

}  // namespace tickline::load
