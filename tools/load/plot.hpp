#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tickline::load {

std::string escape_html(std::string_view text);

// A line chart over time, whose vertical axis starts at 0.
struct Plot {
    struct Line {
        std::string name;
        std::vector<std::optional<double>> values;  // One for each step; none leaves a gap.
    };

    std::string title;
    std::string unit;
    double step_seconds = 1;
    double shaded_seconds = 0;  // The start, which the figures leave out.
    std::vector<Line> lines = {};
};

// A <figure> with inline SVG, styled by the report's sheet.
std::string plot_html(const Plot& plot);

}  // namespace tickline::load
