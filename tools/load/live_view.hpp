#pragma once

#include <deque>
#include <string>
#include <vector>

#include "tools/load/plan.hpp"
#include "tools/load/timeline.hpp"

namespace tickline::load {

enum class Stretch : std::uint8_t { joining, warming_up, measuring };

struct Progress {
    Stretch stretch = Stretch::joining;
    double seconds = 0;  // Into that stretch.
    const Sample& recent;
    const Incidents& incidents;
};

// Shows a running test on stderr: a panel that is redrawn on a terminal, and plain lines elsewhere.
class LiveView {
public:
    explicit LiveView(const Plan& plan) : plan_(plan) {}
    LiveView(const LiveView&) = delete;
    LiveView& operator=(const LiveView&) = delete;
    ~LiveView() { erase_panel(); }

    void say(const std::string& line);  // Stays, above the panel.
    void show(const Progress& progress);

private:
    [[nodiscard]] std::vector<std::string> panel(const Progress& progress) const;
    void erase_panel();

    const Plan& plan_;
    std::size_t panel_lines_ = 0;
    std::size_t shown_ = 0;
    std::deque<double> latencies_;
};

}  // namespace tickline::load
