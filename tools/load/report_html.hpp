#pragma once

#include <string>

#include "tools/load/thresholds.hpp"

namespace tickline::load {

// One page that loads nothing else and runs no script.
std::string report_to_html(const Report& report, const std::vector<Verdict>& verdicts);

}  // namespace tickline::load
