#include "tools/load/thresholds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/cli/command.hpp"

namespace tickline::load {

bool Threshold::allows(double value) const {
    if (value < bound) return comparison.starts_with('<');
    if (value > bound) return comparison.starts_with('>');
    return comparison.ends_with('=');
}

std::string Threshold::text() const {
    return fmt::format("{} {} {}", figure, comparison, bound);
}

Threshold parse_threshold(std::string_view text) {
    std::string compact{text};
    std::erase(compact, ' ');
    const std::size_t name_end = std::min(compact.find_first_of("<=>"), compact.size());
    const std::size_t number = std::min(compact.find_first_not_of("<=>", name_end), compact.size());
    char* end = nullptr;
    Threshold threshold{.figure = compact.substr(0, name_end),
                        .comparison = compact.substr(name_end, number - name_end),
                        .bound = std::strtod(&compact[number], &end)};
    if (threshold.comparison == "=") threshold.comparison = "==";

    const std::array comparisons{"<", "<=", "==", ">=", ">"};
    if (std::ranges::count(comparisons, threshold.comparison) == 0 || number == compact.size() ||
        *end != '\0' || !std::isfinite(threshold.bound)) {
        throw UsageError(fmt::format(
            "--threshold '{}' must be a figure, one of < <= == >= >, and a plain number, such as "
            "'input_latency_ms.p99<100' (in quotes, for the shell)",
            text));
    }
    std::string known;
    for (const Figure& figure : figures_of(Report{})) {
        if (figure.name == threshold.figure) return threshold;
        known += (known.empty() ? "" : ", ") + figure.name;
    }
    throw UsageError(fmt::format("--threshold '{}' names no figure. These exist: {}", text, known));
}

std::string no_outage_rule() {
    return fmt::format("max_gap_ms<={}", 1000 * outage_seconds);
}

void add_defaults(std::vector<Threshold>& thresholds, const std::vector<std::string>& defaults) {
    for (const std::string& text : defaults) {
        Threshold threshold = parse_threshold(text);
        if (std::ranges::count(thresholds, threshold.figure, &Threshold::figure) == 0) {
            thresholds.push_back(std::move(threshold));
        }
    }
}

std::string Verdict::value_text() const {
    return value ? fmt::format("{:.6g}", *value) : "not measured";
}

std::vector<Verdict> judge(const Report& report, const std::vector<Threshold>& thresholds) {
    std::vector<Verdict> verdicts;
    verdicts.reserve(thresholds.size());
    for (const Threshold& threshold : thresholds) {
        const std::optional<double> value = figure_of(report, threshold.figure);
        verdicts.push_back({threshold, value, value && threshold.allows(*value)});
    }
    return verdicts;
}

bool all_met(const std::vector<Verdict>& verdicts) {
    return std::ranges::all_of(verdicts, &Verdict::met);
}

}  // namespace tickline::load
