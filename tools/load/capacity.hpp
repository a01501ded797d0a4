#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "tools/load/plan.hpp"
#include "tools/load/thresholds.hpp"

namespace tickline::load {

// Runs `test` with more and more clients until a threshold fails, then halves the interval until it
// is within 5% or one room. Returns the report of the largest trial that held, or else of the last,
// with all the trials. Adds the thresholds that make a server "hold" unless others replace them.
// If a trial cannot run or the server is gone at the end, there is no capacity, and the report's
// generator has the error.
Report find_capacity(Plan plan, std::int64_t max_sockets, std::vector<Threshold>& thresholds,
                     const std::function<Report(const Plan&)>& test);

}  // namespace tickline::load
