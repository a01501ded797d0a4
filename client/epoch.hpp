#pragma once

#include "client/client.hpp"
#include "client/cue_queue.hpp"
#include "client/input_sender.hpp"
#include "client/interpolator.hpp"
#include "client/predictor.hpp"
#include "client/reconnector.hpp"
#include "protocol/snapshot/decoder.hpp"

namespace tickline {

// All that a client knows about the ticks since one welcome. After a recovery tick numbers repeat,
// so the next welcome replaces the whole of it.
class Epoch {
public:
    // `level` is the one to predict, or null. The rest outlives the epoch.
    Epoch(const wire::Welcome& welcome, const ClientRoom& session, const Level* level,
          Reconnector& connection, ClientStats& stats, ClientObserver* observer);

    Decoded on_snapshot(const Reconnector::Message& message, Time now);
    void on_view(const wire::ExactView& part);

    // Plays the ticks that are due, and tells the server of them and of what has arrived.
    void update(const std::function<Input(Tick)>& source, Time now);
    [[nodiscard]] Time next_update() const;

    void start_drawing(Time now);  // Until then, snapshots are decoded and no more.
    // False before the first snapshot. `next` is the input that the next tick is likely to get.
    bool draw(const Input& next, Time now, Frame& frame);

    [[nodiscard]] const SnapshotDecoder& decoder() const { return decoder_; }
    [[nodiscard]] const InputLog& inputs() const { return inputs_.log(); }
    [[nodiscard]] Tick tick() const { return tick_; }

private:
    // What only a client that draws needs.
    struct Picture {
        Interpolator interpolator;
        Scene scene;
        std::vector<Tick> entity_ticks;
    };
    struct Prediction {
        Prediction(const Level& level, Slot slot, Tick starts_at, const InputLog& inputs,
                   CueQueue& cues)
            : predictor(level, slot, starts_at, inputs, cues) {}

        Predictor predictor;
        Tick parts_tick = -1;
        std::vector<std::optional<std::vector<std::uint8_t>>> parts;
    };

    [[nodiscard]] bool plausible(Tick tick) const;
    [[nodiscard]] Time next_ack() const;
    void keep_for_drawing(Picture& picture, Time now);
    void send(Time now);
    void drop_undrawable(Frame& frame) const;

    std::uint32_t number_;
    Tick welcome_tick_;
    Tick starts_at_;
    const ClientRoom& session_;
    Reconnector& connection_;
    ClientStats& stats_;

    Tick tick_ = -1;  // Of the newest snapshot.
    bool owes_ack_ = false;
    Time sent_;
    InputMessage message_;
    std::unique_ptr<Picture> picture_;
    std::unique_ptr<Prediction> prediction_;
    SnapshotDecoder decoder_;
    InputSender inputs_;
    CueQueue cues_;
};

}  // namespace tickline
