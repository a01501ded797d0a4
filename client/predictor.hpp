#pragma once

#include <memory>
#include <vector>

#include "client/cue_queue.hpp"
#include "client/input_log.hpp"
#include "tickline/detail/simulation.hpp"

namespace tickline {

// Runs the own player's exact view ahead of the server, with the server's own step.
class Predictor {
public:
    // `inputs` and `cues` outlive it. The world stands still before `starts_at`.
    Predictor(const Level& level, Slot slot, Tick starts_at, const InputLog& inputs,
              CueQueue& cues);

    // Steps up to the newest input.
    void catch_up();

    enum class Verdict : std::uint8_t { stale, malformed, adopted, confirmed, corrected };
    // Takes the server's view after `tick`, and replays the later inputs if that is news.
    Verdict reconcile(Tick tick, Bytes view);

    // False until the first view, and after sleeping through more ticks than the log holds.
    [[nodiscard]] bool running() const { return tick_ >= 0; }
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] std::uint32_t view_hash() const;  // For Inputs.view_hash.

    // Replaces the predicted part of `scene` by its state `share` of a tick after tick(), supposing
    // that `next` will be the next input. That is how a key shows before its tick has come.
    void draw(const Input& next, float share, Time now, Scene& scene);

private:
    struct Hashed {
        Tick tick = -1;
        std::uint64_t hash = 0;
    };
    // How far from the truth something is still drawn, after a correction.
    struct Offset {
        Entity entity;
        Point by;
    };

    void step();
    void remember_view();
    [[nodiscard]] bool predicts(const Entity& entity) const;
    void pose_ends(const Input& next);
    void measure_correction(const Scene& before);
    void fade_offsets(Time now);
    void draw_entities(float share, Scene& scene) const;
    void draw_view(float share, Scene& scene) const;

    Slot slot_;
    Tick starts_at_;
    const InputLog& inputs_;
    CueQueue& cues_;
    std::unique_ptr<Simulation> world_;
    Tick tick_ = -1;
    Tick view_tick_ = -1;  // Of the newest view from the server.
    StateWriter view_;     // Of world_.
    std::array<Hashed, InputLog::capacity> hashes_{};
    Events events_;

    std::unique_ptr<Simulation> trial_;  // world_, one supposed tick on.
    Scene from_;
    Scene to_;
    std::vector<Offset> offsets_;
    PlayerView view_offset_;  // Only its cameras.
    Time drawn_ = never;
};

}  // namespace tickline
