#pragma once

#include <atomic>

#include "tickline/games.hpp"
#include "tools/load/plan.hpp"
#include "tools/load/report.hpp"

namespace tickline::load {

// Joins the bots, measures for the plan's duration or until `stop`, and lets them leave. Throws
// std::runtime_error if there is nothing to measure, as when a server is down or refuses.
Report run_test(const Plan& plan, const Games& games, const std::atomic<bool>& stop);

}  // namespace tickline::load
