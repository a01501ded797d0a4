#pragma once

// The JSON report: the figures for people and scripts, then under "raw" the counts that merge.

#include <string>

#include "tools/load/thresholds.hpp"

namespace tickline::load {

inline constexpr int report_version = 1;
inline constexpr std::size_t max_report_bytes = std::size_t{64} << 20;

std::string report_to_json(const Report& report, const std::vector<Verdict>& verdicts);

// Throws std::runtime_error with what is wrong.
Report report_from_json(std::string_view text);

}  // namespace tickline::load
