#pragma once

// How a report is judged and where it goes.

#include <functional>
#include <string>
#include <vector>

#include "tools/load/thresholds.hpp"

namespace tickline::load {

struct Delivery {
    std::vector<std::string> thresholds;
    std::string json_file;
    std::string html_file;
};

// Has `make` produce a report, then judges, prints and writes it, and returns the exit status.
// `make` may add thresholds. Whatever goes wrong is thrown, but first takes the place of any
// earlier report in the files, unless a file is one of the `inputs`.
int deliver(const Delivery& delivery, const std::vector<std::string>& inputs,
            const std::function<Report(std::vector<Threshold>&)>& make);

// Puts a failed report in the place of any earlier one in the files, but spares the `inputs`.
void replace_old_reports(const Delivery& delivery, const std::vector<std::string>& inputs,
                         std::string_view error);

}  // namespace tickline::load
