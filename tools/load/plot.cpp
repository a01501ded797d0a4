#include "tools/load/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tickline::load {
namespace {

// The drawing area within a picture of 520 by 200.
constexpr double plot_left = 46;
constexpr double plot_right = 506;
constexpr double plot_top = 10;
constexpr double plot_bottom = 174;

// The least 1, 2 or 5 times a power of ten that covers `range` in `marks` steps.
double round_step(double range, double marks) {
    const double power = std::pow(10.0, std::floor(std::log10(range / marks)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * power * marks >= range) return factor * power;
    }
    return 10 * power;
}

struct Axes {
    double seconds = 0;
    double top = 0;
    double value_step = 0;

    [[nodiscard]] double x(double at) const {
        return plot_left + ((plot_right - plot_left) * at / seconds);
    }
    [[nodiscard]] double y(double value) const {
        return plot_bottom - ((plot_bottom - plot_top) * value / top);
    }
};

Axes axes_for(const Plot& plot) {
    double highest = 0.01;
    std::size_t steps = 1;
    for (const Plot::Line& line : plot.lines) {
        steps = std::max(steps, line.values.size());
        for (const auto& value : line.values) highest = std::max(highest, value.value_or(0));
    }
    const double step = round_step(highest, 5);
    return {static_cast<double>(steps) * plot.step_seconds, std::ceil(highest / step) * step, step};
}

std::string grid_svg(const Axes& axes) {
    std::string svg;
    for (int mark = 0; mark * axes.value_step < axes.top * 1.001; ++mark) {
        const double value = mark * axes.value_step;
        svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)"
                           R"(<text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)",
                           plot_left, axes.y(value), plot_right, plot_left - 6, axes.y(value) + 4,
                           value);
    }
    const double unit = axes.seconds > 300 ? 60 : 1;
    const double step = std::max(round_step(axes.seconds / unit, 8), 1.0);
    for (int mark = 0; mark * step * unit <= axes.seconds; ++mark) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} {}</text>)",
                           axes.x(mark * step * unit), plot_bottom + 18, mark * step,
                           unit > 1 ? "min" : "s");
    }
    return svg;
}

// Each point is also a dot, which shows a lone value and gives its figure under the pointer.
std::string line_svg(const Plot& plot, const Plot::Line& line, const Axes& axes) {
    std::string path;
    std::string dots;
    bool drawing = false;
    for (std::size_t i = 0; i < line.values.size(); ++i) {
        const std::optional<double>& value = line.values[i];
        if (value) {
            const double at = (static_cast<double>(i) + 0.5) * plot.step_seconds;
            path += fmt::format("{}{:.1f} {:.1f}", drawing ? 'L' : 'M', axes.x(at), axes.y(*value));
            dots += fmt::format(
                R"(<circle cx="{:.1f}" cy="{:.1f}" r="1.5"><title>{:.5g} {} at {:.0f} s</title></circle>)",
                axes.x(at), axes.y(*value), *value, escape_html(plot.unit), std::floor(at));
        }
        drawing = value.has_value();
    }
    return fmt::format(R"(<path class="line" d="{}"/>{})", path, dots);
}

}  // namespace

std::string escape_html(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        const bool is_markup = std::string_view{"<>&\"'"}.find(c) != std::string_view::npos;
        escaped += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return escaped;
}

std::string plot_html(const Plot& plot) {
    const Axes axes = axes_for(plot);
    std::string legend;
    std::string svg = fmt::format(
        R"(<rect class="shade" x="{}" y="{}" width="{:.1f}" height="{}"/>)", plot_left, plot_top,
        axes.x(std::clamp(plot.shaded_seconds, 0.0, axes.seconds)) - plot_left,
        plot_bottom - plot_top);
    svg += grid_svg(axes);
    for (std::size_t i = 0; i < plot.lines.size(); ++i) {
        const Plot::Line& line = plot.lines[i];
        legend += fmt::format(R"(<span class="series{}">{}</span>)", i, escape_html(line.name));
        svg += fmt::format(R"(<g class="series{}">{}</g>)", i, line_svg(plot, line, axes));
    }
    return fmt::format(
        R"(<figure><figcaption><b>{0} <small>{1}</small></b>{2}</figcaption>)"
        R"(<svg viewBox="0 0 520 200" role="img" aria-label="{0}">{3}</svg></figure>)"
        "\n",
        escape_html(plot.title), escape_html(plot.unit), legend, svg);
}

}  // namespace tickline::load
