#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "protocol/service.hpp"
#include "tools/replay/playback.hpp"

namespace tickline {

// Shows a recording to whoever joins, as a spectator, and to each from the excerpt's start. The
// ticks that viewers see count frames, so their clocks run normally at any speed.
class ReplayService final : public Service {
public:
    static constexpr std::size_t max_viewers = 64;

    ReplayService(const Excerpt& excerpt, const Games& games, PlaybackSettings settings,
                  std::function<void(const std::string&)> warn);
    ~ReplayService();
    ReplayService(const ReplayService&) = delete;
    ReplayService& operator=(const ReplayService&) = delete;

    void on_open(Link& link, Bytes join, Time now) override;
    void on_reliable(Link& link, Bytes message, Time now) override;
    void on_unreliable(Link& link, Bytes message, Time now) override;
    void on_lost(Link& link, Time now) override;
    Time advance(Time now) override;
    void stop(Time now) override;

private:
    class Viewer;

    Viewer* viewer_of(const Link& link);
    void send_away(Link& link, const std::exception& error);

    const Excerpt& excerpt_;
    const Games& games_;
    PlaybackSettings settings_;
    std::function<void(const std::string&)> warn_;
    std::vector<std::unique_ptr<Viewer>> viewers_;
    Time origin_;
    Tick frame_ = 0;
    bool stopped_ = false;
};

}  // namespace tickline
