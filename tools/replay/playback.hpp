#pragma once

#include "tools/replay/excerpt.hpp"

namespace tickline {

struct PlaybackSettings {
    double speed = 1;
    bool loop = false;
};

// Turns a recording into sixty frames a second, at any speed, and passes over held ticks.
// Throws RecordingError.
class Playback {
public:
    Playback(const Excerpt& excerpt, const Games& games, PlaybackSettings settings);

    void next_frame();

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] std::span<const Cue> cues() const { return cues_; }
    [[nodiscard]] std::span<const Remark> remarks() const { return remarks_; }
    [[nodiscard]] const Replay& replay() const { return replay_; }

private:
    void step();
    void pose();

    const Excerpt& excerpt_;
    PlaybackSettings settings_;
    Replay replay_;
    double behind_ = 0;  // How far the frame lies before the replay's tick, in ticks. Below 1.
    bool ended_ = false;
    Scene previous_;  // The tick before, in slow motion.
    Scene scene_;
    std::vector<Cue> cues_;
    std::vector<Remark> remarks_;
};

}  // namespace tickline
