#include "client/epoch.hpp"

#include <algorithm>

namespace tickline {
namespace {

// Decades, yet few enough to count in nanoseconds.
constexpr Tick max_epoch_ticks = Tick{1} << 35;

}  // namespace

Epoch::Epoch(const wire::Welcome& welcome, const ClientRoom& session, const Level* level,
             Reconnector& connection, ClientStats& stats, ClientObserver* observer)
    : number_(welcome.epoch()),
      welcome_tick_(welcome.tick()),
      starts_at_(welcome.starts_at()),
      session_(session),
      connection_(connection),
      stats_(stats),
      inputs_(session.input, stats, observer) {
    decoder_.start(number_);
    if (level != nullptr) {
        prediction_ =
            std::make_unique<Prediction>(*level, session.slot, starts_at_, inputs_.log(), cues_);
    }
}

bool Epoch::plausible(Tick tick) const {
    return tick >= welcome_tick_ && tick - welcome_tick_ < max_epoch_ticks;
}

Decoded Epoch::on_snapshot(const Reconnector::Message& message, Time now) {
    const Decoded outcome = message.table != nullptr
                                ? decoder_.decode(*message.table->body_as_FullSnapshot())
                                : decoder_.decode(message.bytes);
    if (outcome == Decoded::checksum_mismatch) ++stats_.mismatches;
    if (outcome == Decoded::malformed) ++stats_.malformed;
    if (outcome == Decoded::fresh || outcome == Decoded::partial) owes_ack_ = true;
    if (outcome != Decoded::fresh) return outcome;
    if (!plausible(decoder_.tick())) {
        ++stats_.malformed;
        return Decoded::malformed;
    }

    tick_ = decoder_.tick();
    if (session_.slot != no_slot) {
        inputs_.on_snapshot(tick_, decoder_.input_report(), now);
    }
    if (picture_) keep_for_drawing(*picture_, now);
    return outcome;
}

void Epoch::keep_for_drawing(Picture& picture, Time now) {
    decoder_.read_scene(picture.scene, picture.entity_ticks);
    picture.interpolator.add(tick_, picture.scene, picture.entity_ticks, decoder_.watched(), now);
    for (const TimedCue& cue : decoder_.new_cues()) {
        if (prediction_ && cue.cue.player == session_.slot) {
            cues_.add_confirmed(cue);
        } else {
            cues_.add_remote(cue);
        }
    }
}

void Epoch::on_view(const wire::ExactView& part) {
    if (!prediction_ || part.epoch() != number_ || part.tick() < prediction_->parts_tick) return;
    if (!plausible(part.tick()) || part.part() >= part.parts() || part.bytes() == nullptr) {
        ++stats_.malformed;
        return;
    }
    auto& parts = prediction_->parts;
    if (part.tick() != prediction_->parts_tick || part.parts() != parts.size()) {
        prediction_->parts_tick = part.tick();
        parts.assign(part.parts(), std::nullopt);
    }
    parts[part.part()].emplace(part.bytes()->begin(), part.bytes()->end());

    std::vector<std::uint8_t> view;
    for (const auto& piece : parts) {
        if (!piece) return;
        view.insert(view.end(), piece->begin(), piece->end());
    }
    const Predictor::Verdict verdict = prediction_->predictor.reconcile(part.tick(), view);
    if (verdict == Predictor::Verdict::corrected) ++stats_.corrections;
    if (verdict == Predictor::Verdict::malformed) ++stats_.malformed;
}

// A player's acknowledgements ride on its inputs, unless those have paused.
Time Epoch::next_ack() const {
    if (!owes_ack_) return never;
    return sent_ + (session_.slot != no_slot ? duration_of(3) : tick_duration / 2);
}

void Epoch::update(const std::function<Input(Tick)>& source, Time now) {
    const bool stamped = inputs_.stamp(source, connection_.loss(), now);
    if (stamped && prediction_) prediction_->predictor.catch_up();
    if (stamped || now >= next_ack()) send(now);
}

Time Epoch::next_update() const {
    return std::min(inputs_.next_due(), next_ack());
}

void Epoch::send(Time now) {
    const SnapshotAcks acks = decoder_.acks();
    message_.epoch = number_;
    message_.ack_tick = acks.tick;
    message_.ack_bits = acks.bits;
    inputs_.write(message_);
    message_.view_hash =
        prediction_ && !message_.runs.empty() ? prediction_->predictor.view_hash() : 0;
    snapshot::BitBuffer buffer;
    connection_.send_unreliable(pack_inputs(message_, buffer), now);
    owes_ack_ = false;
    sent_ = now;
}

void Epoch::start_drawing(Time now) {
    picture_ = std::make_unique<Picture>();
    if (tick_ >= 0) keep_for_drawing(*picture_, now);
}

bool Epoch::draw(const Input& next, Time now, Frame& frame) {
    if (!picture_) start_drawing(now);
    Interpolator& interpolator = picture_->interpolator;
    if (interpolator.empty()) return false;

    const Slot watched = interpolator.draw(now, frame.scene);
    stats_.interpolation_delay = interpolator.delay();
    frame.tick = frame.own_tick = interpolator.position();
    if (prediction_ && prediction_->predictor.running()) {
        Predictor& predictor = prediction_->predictor;
        const float share = inputs_.share_after(predictor.tick(), now);
        predictor.draw(session_.input.limit(next), share, now, frame.scene);
        frame.own_tick = static_cast<double>(predictor.tick()) + double{share};
    }
    // A player's countdown ends when its keys begin to count.
    const double reached = std::max(frame.tick, static_cast<double>(inputs_.log().newest() + 1));
    frame.starts_in = std::max(static_cast<double>(starts_at_) - reached, 0.0) / ticks_per_second;
    const PlayerView* view = frame.scene.player(watched);
    frame.view = view != nullptr ? *view : PlayerView{.slot = no_slot};
    cues_.take(interpolator.drawn_tick(), frame.cues);
    drop_undrawable(frame);
    return true;
}

// A frame mixes several ticks, so a child may have outlived its parent. And a renderer is spared
// from checking the server's indices.
void Epoch::drop_undrawable(Frame& frame) const {
    std::vector<Entity>& entities = frame.scene.entities;
    EntityId root = no_entity;
    std::size_t kept = 0;
    for (const Entity& entity : entities) {
        if (entity.sprite >= session_.stage.sprites.size()) continue;
        if (entity.parent == no_entity) root = entity.id;
        if (entity.parent == no_entity || entity.parent == root) entities[kept++] = entity;
    }
    entities.resize(kept);
    std::erase_if(frame.cues,
                  [&](const Cue& cue) { return cue.sound >= session_.stage.sounds.size(); });
}

}  // namespace tickline
