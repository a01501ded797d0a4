#include "tools/load/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tickline::load {
namespace {

// A limit that is further above the values would press them flat, so it is named but not drawn.
constexpr double max_limit_ratio = 4;

// The least 1, 2 or 5 times a power of ten that covers `range` in `marks` steps.
double round_step(double range, double marks) {
    const double power = std::pow(10.0, std::floor(std::log10(range / marks)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * power * marks >= range) return factor * power;
    }
    return 10 * power;
}

// Places are percentages of the drawing area, so that it stretches while its text does not.
struct Axes {
    double seconds = 0;
    double top = 0;
    double value_step = 0;

    [[nodiscard]] double x(double at) const { return 100 * std::clamp(at / seconds, 0.0, 1.0); }
    [[nodiscard]] double y(double value) const { return 100 - (100 * value / top); }
};

Axes axes_for(const Plot& plot) {
    double highest = 0.01;
    std::size_t steps = 1;
    for (const Plot::Line& line : plot.lines) {
        steps = std::max(steps, line.values.size());
        for (const auto& value : line.values) highest = std::max(highest, value.value_or(0));
    }
    const double reach = max_limit_ratio * highest;
    for (const Plot::Limit& limit : plot.limits) {
        if (limit.value <= reach) highest = std::max(highest, limit.value);
    }
    const double step = round_step(highest, 5);
    return {static_cast<double>(steps) * plot.step_seconds, std::ceil(highest / step) * step, step};
}

std::string grid_svg(const Axes& axes) {
    std::string svg;
    for (int mark = 0; mark * axes.value_step < axes.top * 1.001; ++mark) {
        const double value = mark * axes.value_step;
        svg += fmt::format(R"(<line class="grid" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/>)"
                           R"(<text x="-6" y="{0:.1f}%" dy="4" text-anchor="end">{1:g}</text>)",
                           axes.y(value), value);
    }
    const double unit = axes.seconds > 300 ? 60 : 1;
    const double step = std::max(round_step(axes.seconds / unit, 5), 1.0);
    for (int mark = 0; mark * step * unit <= axes.seconds; ++mark) {
        svg +=
            fmt::format(R"(<text x="{:.1f}%" y="100%" dy="18" text-anchor="middle">{:g} {}</text>)",
                        axes.x(mark * step * unit), mark * step, unit > 1 ? "min" : "s");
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
            path += fmt::format("{}{:.2f} {:.2f}", drawing ? 'L' : 'M', axes.x(at), axes.y(*value));
            dots += fmt::format(
                R"(<circle cx="{:.2f}%" cy="{:.2f}%" r="1.5"><title>{:.5g} {} at {:.0f} s</title></circle>)",
                axes.x(at), axes.y(*value), *value, escape_html(plot.unit), std::floor(at));
        }
        drawing = value.has_value();
    }
    return fmt::format(R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none">)"
                       R"(<path class="line" d="{}"/></svg>{})",
                       path, dots);
}

// Only the first is labelled, since labels would run into each other.
std::string marks_svg(const std::vector<Plot::Mark>& marks, const Axes& axes) {
    std::string svg;
    for (const Plot::Mark& mark : marks) {
        const double x = axes.x(mark.at_seconds);
        const std::string label =
            svg.empty() ? fmt::format(R"(<text x="{:.2f}%" y="-6" text-anchor="middle">)"
                                      "{:.1f} s</text>",
                                      x, mark.at_seconds)
                        : "";
        svg += fmt::format(R"(<g class="mark"><title>{0}</title>)"
                           R"(<rect x="{1:.2f}%" width="{2:.2f}%" height="100%"/>)"
                           R"(<line x1="{1:.2f}%" x2="{1:.2f}%" y2="100%"/>{3}</g>)",
                           escape_html(mark.text), x, axes.x(mark.at_seconds + mark.seconds) - x,
                           label);
    }
    return svg;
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
    std::string svg = fmt::format(R"(<rect class="shade" width="{:.2f}%" height="100%"/>)",
                                  axes.x(plot.shaded_seconds));
    svg += grid_svg(axes) + marks_svg(plot.marks, axes);
    std::string limits;
    for (const Plot::Limit& limit : plot.limits) {
        const bool drawn = limit.value >= 0 && limit.value <= axes.top * 1.001;
        limits += fmt::format(R"(<small class="{}">{}{}</small>)", drawn ? "key" : "",
                              escape_html(limit.name), drawn ? "" : " (off the scale)");
        if (!drawn) continue;
        svg += fmt::format(R"(<line class="limit" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/>)",
                           axes.y(limit.value));
    }
    for (std::size_t i = 0; i < plot.lines.size(); ++i) {
        const Plot::Line& line = plot.lines[i];
        legend += fmt::format(R"(<span class="series{}">{}</span>)", i, escape_html(line.name));
        svg += fmt::format(R"(<g class="series{}">{}</g>)", i, line_svg(plot, line, axes));
    }
    return fmt::format(
        R"(<figure><figcaption><b>{0} <small>{1}</small></b>{2}</figcaption>)"
        R"(<div><svg role="img" aria-label="{0}">{3}</svg></div><footer>{4}</footer></figure>)"
        "\n",
        escape_html(plot.title), escape_html(plot.unit), legend, svg, limits);
}

}  // namespace tickline::load
