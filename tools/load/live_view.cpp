#include "tools/load/live_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/plain_text.hpp"
#include "tools/load/machine.hpp"

namespace tickline::load {
namespace {

constexpr std::size_t bar_width = 30;

std::string progress_bar(double share) {
    std::string bar;
    for (std::size_t i = 0; i < bar_width; ++i) {
        bar += static_cast<double>(i) + 0.5 < share * bar_width ? "█" : "░";
    }
    return bar;
}

std::string sparkline(const std::deque<double>& values) {
    constexpr std::array levels{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const double top = std::max(std::ranges::max(values), 1.0);
    std::string line;
    for (const double value : values) line += levels.at(static_cast<std::size_t>(7 * value / top));
    return line;
}

const char* name_of(Stretch stretch) {
    if (stretch == Stretch::joining) return "joining";
    return stretch == Stretch::warming_up ? "warming up" : "measuring";
}

double mean_snapshot_bytes(const Traffic& traffic) {
    return static_cast<double>(traffic.snapshot_bytes) /
           static_cast<double>(std::max<std::uint64_t>(traffic.snapshots, 1));
}

std::string served_text(const Sample& sample, const Plan& plan) {
    std::string players = fmt::format("{} of {} players", sample.clients, plan.clients);
    if (plan.spectators == 0) return players;
    return fmt::format("{}, {} of {} spectators", players, sample.spectators, plan.spectators);
}

std::string plain_line(const Progress& progress, const Plan& plan) {
    const Traffic& traffic = progress.recent.traffic;
    std::string line = fmt::format("{} {:3.0f} s: {}, ", name_of(progress.stretch),
                                   progress.seconds, served_text(progress.recent, plan));
    line += traffic.snapshots == 0
                ? "no snapshots"
                : fmt::format("{:.1f}% of snapshots, {:.0f} B each", 100 * traffic.received_ratio(),
                              mean_snapshot_bytes(traffic));
    if (traffic.input_latency.count() > 0) {
        line += fmt::format(", latency p99 {:.0f} ms", traffic.input_latency.quantile_ms(0.99));
    }
    if (progress.recent.server_resident_mib > 0) {
        line += fmt::format(", server CPU {:.0f}%", progress.recent.server_cpu_percent);
    }
    return line;
}

}  // namespace

void LiveView::say(const std::string& line) {
    erase_panel();
    fmt::print(stderr, "{}\n", printable(line));
}

void LiveView::show(const Progress& progress) {
    if (terminal_columns() == 0) {
        // A long test must not bury a log.
        ++shown_;
        if (shown_ <= 30 || shown_ % 10 == 0) say(plain_line(progress, plan_));
        return;
    }
    latencies_.push_back(progress.recent.traffic.input_latency.quantile_ms(0.99));
    if (latencies_.size() > bar_width) latencies_.pop_front();

    const std::vector<std::string> lines = panel(progress);
    std::string text = "\x1b[?7l";  // Without wrapping, so that the lines can be counted.
    for (const std::string& line : lines) text += line + '\n';
    erase_panel();
    fmt::print(stderr, "{}\x1b[?7h", text);
    panel_lines_ = lines.size();
}

std::vector<std::string> LiveView::panel(const Progress& progress) const {
    const Incidents& incidents = progress.incidents;
    const Sample& recent = progress.recent;
    const Traffic& traffic = recent.traffic;
    const double planned_seconds =
        progress.stretch == Stretch::warming_up ? plan_.warmup_seconds : plan_.duration_seconds;

    std::vector<std::string> lines{""};
    const auto row = [&](const char* label, const std::string& text) {
        lines.push_back(fmt::format("  \x1b[2m{:<14}\x1b[0m {}", label, text));
    };
    if (progress.stretch == Stretch::joining) {
        row("joining", progress_bar(static_cast<double>(incidents.connected) /
                                    static_cast<double>(plan_.bots())));
    } else if (planned_seconds > 0) {
        row(name_of(progress.stretch),
            fmt::format("{} {:.0f} of {} s", progress_bar(progress.seconds / planned_seconds),
                        progress.seconds, planned_seconds));
    } else {
        row("measuring", fmt::format("{:.0f} s, until Ctrl-C", progress.seconds));
    }
    row("clients",
        fmt::format("{}, {} failed to join, {} lost, {} resumed", served_text(recent, plan_),
                    incidents.join_failures, incidents.disconnects, incidents.resumes));
    row("snapshots",
        traffic.snapshots == 0
            ? "none"
            : fmt::format("{:.1f}%, {:.0f} B each, longest gap {:.0f} ms, {} mismatched",
                          100 * traffic.received_ratio(), mean_snapshot_bytes(traffic),
                          traffic.gap.max_ms(), incidents.mismatches));
    row("input latency",
        traffic.input_latency.count() == 0
            ? "no input was answered"
            : fmt::format("p50 {:5.1f} ms, p99 {:5.1f} ms {}",
                          traffic.input_latency.quantile_ms(0.5),
                          traffic.input_latency.quantile_ms(0.99), sparkline(latencies_)));
    if (recent.server_resident_mib > 0) {
        row("server", fmt::format("CPU {:.0f}%, {:.1f} MiB, tick p99 {:.2f} ms, late by {:.2f} ms",
                                  recent.server_cpu_percent, recent.server_resident_mib,
                                  recent.server_tick_p99_ms, recent.server_lateness_p99_ms));
    }
    row("generator", fmt::format("CPU {:.0f}%, late by {:.1f} ms", recent.generator_cpu_percent,
                                 traffic.generator_lateness.quantile_ms(0.99)));
    return lines;
}

void LiveView::erase_panel() {
    if (panel_lines_ > 0)
        std::fputs(("\r\x1b[" + std::to_string(panel_lines_) + "A\x1b[J").c_str(), stderr);
    panel_lines_ = 0;
}

}  // namespace tickline::load
