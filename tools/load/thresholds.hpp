#pragma once

#include <string>
#include <vector>

#include "tools/load/report.hpp"

namespace tickline::load {

// A bound on a figure, such as "input_latency_ms.p99<100".
struct Threshold {
    std::string figure;
    std::string comparison;  // <, <=, ==, >= or >.
    double bound = 0;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool allows(double value) const;
};

// Throws UsageError.
Threshold parse_threshold(std::string_view text);

std::string no_outage_rule();

// Appends each default whose figure has no threshold yet.
void add_defaults(std::vector<Threshold>& thresholds, const std::vector<std::string>& defaults);

struct Verdict {
    Threshold threshold;
    std::optional<double> value;
    bool met = false;  // Never, for a figure that was not measured.

    [[nodiscard]] std::string value_text() const;
};

std::vector<Verdict> judge(const Report& report, const std::vector<Threshold>& thresholds);
bool all_met(const std::vector<Verdict>& verdicts);

}  // namespace tickline::load
