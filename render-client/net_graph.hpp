#pragma once

#include <deque>
#include <optional>

#include "client/stats.hpp"
#include "render-client/overlay.hpp"

namespace tickline::render {

// The link's last half minute.
class NetGraph {
public:
    struct Sample {
        double round_trip_ms = 0;
        double loss_percent = 0;
        double kilobytes_in = 0;  // These three are per second.
        double kilobytes_out = 0;
        double corrections = 0;
    };
    static constexpr Duration interval = std::chrono::milliseconds{250};
    static constexpr std::size_t max_samples = 120;

    void record(const ClientStats& stats, Time now);  // Call it every frame.
    [[nodiscard]] const std::deque<Sample>& samples() const { return samples_; }
    void draw(Overlay& overlay, bool predicting) const;

private:
    std::deque<Sample> samples_;
    ClientStats last_;
    std::optional<Time> last_at_;
};

}  // namespace tickline::render
