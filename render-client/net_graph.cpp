#include "render-client/net_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tickline::render {

void NetGraph::record(const ClientStats& stats, Time now) {
    if (last_at_) {
        if (now - *last_at_ < interval) return;
        const double seconds = std::chrono::duration<double>{now - *last_at_}.count();
        const auto rate = [&](std::uint64_t ClientStats::* count) {
            return static_cast<double>(stats.*count - last_.*count) / seconds;
        };
        samples_.push_back({std::chrono::duration<double, std::milli>{stats.round_trip}.count(),
                            stats.loss * 100.0, rate(&ClientStats::bytes_received) / 1000,
                            rate(&ClientStats::bytes_sent) / 1000,
                            rate(&ClientStats::corrections)});
        if (samples_.size() > max_samples) samples_.pop_front();
    }
    last_ = stats;
    last_at_ = now;
}

void NetGraph::draw(Overlay& overlay, bool predicting) const {
    struct Plot {
        std::string label;
        std::string value;
        double Sample::* series;
        double least_ceiling;  // Keeps a calm link from looking dramatic.
        Colour colour;
    };
    const Sample now = samples_.empty() ? Sample{} : samples_.back();
    const std::array<Plot, 5> plots{{
        {"round trip", fmt::format("{:.0f} ms", now.round_trip_ms), &Sample::round_trip_ms, 100,
         0x86D04EFF},
        {"loss", fmt::format("{:.1f}%", now.loss_percent), &Sample::loss_percent, 10, 0xFF7A66FF},
        {"in", fmt::format("{:.1f} kB/s", now.kilobytes_in), &Sample::kilobytes_in, 15, 0x72CDFFFF},
        {"out", fmt::format("{:.1f} kB/s", now.kilobytes_out), &Sample::kilobytes_out, 15,
         0xB872E0FF},
        {"corrections", predicting ? std::to_string(last_.corrections) : "not predicting",
         &Sample::corrections, 10, accent_colour},
    }};

    constexpr int width = max_samples;
    constexpr int bar_height = 12;
    const int line = overlay.font().height();
    sf::Vector2i at{9, 32};
    overlay.panel({at.x - 4, at.y - 1, width + 8, (5 * (line + bar_height)) + 5});
    for (const Plot& plot : plots) {
        overlay.text(plot.label, at, {.colour = muted_colour});
        overlay.text(plot.value, {at.x + width, at.y}, {1, plot.colour, Align::right});
        at.y += line + bar_height;
        overlay.fill({at.x, at.y - bar_height, width, bar_height}, 0xFFFFFF14);
        double ceiling = plot.least_ceiling;
        for (const Sample& sample : samples_) ceiling = std::max(ceiling, sample.*plot.series);
        int x = at.x + width - static_cast<int>(samples_.size());
        for (const Sample& sample : samples_) {
            const auto bar =
                static_cast<int>(std::ceil(sample.*plot.series / ceiling * bar_height));
            overlay.fill({x++, at.y - bar, 1, bar}, plot.colour);
        }
    }
}

}  // namespace tickline::render
