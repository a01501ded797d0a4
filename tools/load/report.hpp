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
    std::map<std::string, std::string> settings;
    std::uint64_t clients = 0;  // As planned, spectators included.
    double measured_from_unix = 0;
    double measured_seconds = 0;
    bool interrupted = false;
    double cpu_percent = 0;  // Of its busiest thread.
    double lateness_p99_ms = 0;

    [[nodiscard]] bool is_the_limit() const;
    bool operator==(const Generator&) const = default;
};

// One step of a search for the capacity.
struct Trial {
    std::int64_t clients = 0;
    std::string failure = {};  // Empty if it met the thresholds.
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

    // Throws if both hold the same generator, whose bots would then count twice.
    void merge(const Report& other);

    [[nodiscard]] bool generator_limited() const;
    [[nodiscard]] std::int64_t capacity() const;  // The largest trial that passed, or 0.
    bool operator==(const Report&) const = default;
};

// A number that the JSON report holds and that a threshold can name. A dot in the name nests.
struct Figure {
    std::string name;
    std::optional<double> value;  // Nothing if it was not measured.
};

std::vector<Figure> figures_of(const Report& report);
std::optional<double> figure_of(const Report& report, std::string_view name);

// What a reader must know before trusting the figures.
std::vector<std::string> caveats_of(const Report& report);

}  // namespace tickline::load
