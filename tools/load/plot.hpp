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

    struct Limit {
        std::string name;
        double value = 0;
    };
    struct Mark {
        std::string text;  // Shown under the pointer.
        double at_seconds = 0;
        double seconds = 0;
    };

    std::string title;
    std::string unit;
    double step_seconds = 1;
    double shaded_seconds = 0;  // The start, which the figures leave out.
    std::vector<Line> lines = {};
    std::vector<Limit> limits = {};
    std::vector<Mark> marks = {};
};

// A <figure> with inline SVG, styled by the report's sheet. Its text keeps its size at any width.
std::string plot_html(const Plot& plot);

}  // namespace tickline::load
