#pragma once

// Why a test ended as it did, in sentences.

#include <optional>
#include <string>
#include <vector>

#include "tools/load/thresholds.hpp"

namespace tickline::load {

std::string describe(const Event& event, const Report& report);

struct Cause {
    std::string sentence;
    std::optional<double> at_seconds = {};
};

// What failed the run first, and when. Nothing if it passed.
std::optional<Cause> cause_of_failure(const Report& report, const std::vector<Verdict>& verdicts);

// What the summary and the page begin with.
std::string headline_of(const Report& report, const std::vector<Verdict>& verdicts);

// The capacity that a search found, and why it stopped.
std::string capacity_sentence(const Report& report);

}  // namespace tickline::load
