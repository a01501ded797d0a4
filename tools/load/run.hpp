#pragma once

#include <atomic>

#include "tickline/games.hpp"
#include "tools/load/plan.hpp"
#include "tools/load/report.hpp"

namespace tickline::load {

// Joins the bots, measures for the plan's duration or until `stop`, and lets them leave. If it
// cannot go on, as when a server is down or refuses, the report's generator has the error. Throws
// std::runtime_error if it cannot even try, as when a file or a metrics address cannot be read.
Report run_test(const Plan& plan, const Games& games, const std::atomic<bool>& stop);

}  // namespace tickline::load
