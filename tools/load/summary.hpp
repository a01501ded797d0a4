#pragma once

// A report in words, for the terminal and the HTML page alike.

#include <string>
#include <vector>

#include "tools/load/thresholds.hpp"

namespace tickline::load {

struct Row {
    std::string label;
    std::string text;
};

std::vector<Row> result_rows(const Report& report);
std::vector<Row> event_rows(const Report& report);
// In a merge these begin with how that generator fared.
std::vector<Row> generator_rows(const Report& report, const Generator& generator);
std::string merge_sentence(const Report& report);
std::string describe(const Trial& trial);

std::string summary_of(const Report& report, const std::vector<Verdict>& verdicts);

}  // namespace tickline::load
