#include "client/predictor.hpp"

#include <algorithm>

#include "client/blend.hpp"

namespace tickline {
namespace {

constexpr std::chrono::duration<float> correction_half_life{0.05F};
constexpr float max_smoothed_px = 128;  // A larger error is better cut than slid across.
constexpr float unseen_px = 1.0F / 64;

void nudge(Point& point, Point by) {
    point.x += by.x;
    point.y += by.y;
}

// Grows `offset` so that something that moves from `before` to `after` is drawn where it was.
void absorb(Point& offset, Point before, Point after) {
    nudge(offset, {before.x - after.x, before.y - after.y});
    const bool near = std::hypot(offset.x, offset.y) <= max_smoothed_px;  // False for NaN.
    if (!near) offset = {};
}

}  // namespace

Predictor::Predictor(const Level& level, Slot slot, Tick starts_at, const InputLog& inputs,
                     CueQueue& cues)
    : slot_(slot),
      starts_at_(starts_at),
      inputs_(inputs),
      cues_(cues),
      world_(level.start(0)),
      trial_(level.start(0)) {}

void Predictor::catch_up() {
    if (inputs_.newest() - tick_ >= InputLog::capacity) tick_ = -1;
    while (running() && tick_ < inputs_.newest()) step();
}

void Predictor::step() {
    ++tick_;
    const PlayerInput input{.slot = slot_, .input = inputs_.effective(tick_)};
    world_->step({&input, 1}, {.hold = tick_ < starts_at_}, events_);
    for (const Cue& cue : events_.cues) {
        if (cue.player == slot_) cues_.add_predicted({tick_, cue});
    }
    remember_view();
}

void Predictor::remember_view() {
    view_.clear();
    world_->save_view(slot_, view_);
    hashes_[static_cast<std::size_t>(tick_) % hashes_.size()] = {tick_, view_.hash()};
}

std::uint32_t Predictor::view_hash() const {
    // Without a view, any hash will do: it is wrong, so the server sends one.
    if (!running() || tick_ != inputs_.newest()) return 1;
    return static_cast<std::uint32_t>(view_.hash()) | 1U;
}

Predictor::Verdict Predictor::reconcile(Tick tick, Bytes view) {
    if (tick <= view_tick_) return Verdict::stale;
    const Hashed predicted = hashes_[static_cast<std::size_t>(tick) % hashes_.size()];
    const bool was_predicted = running() && predicted.tick == tick;
    if (was_predicted && predicted.hash == hash_bytes(view)) {
        view_tick_ = tick;
        return Verdict::confirmed;
    }

    Scene before;
    if (running() && drawn_ != never) world_->pose(before);
    if (!world_->load_view(slot_, view)) return Verdict::malformed;
    tick_ = view_tick_ = tick;
    remember_view();
    cues_.doubt_predictions();
    catch_up();
    if (!before.players.empty()) measure_correction(before);
    return was_predicted ? Verdict::corrected : Verdict::adopted;
}

bool Predictor::predicts(const Entity& entity) const {
    return entity.owner == slot_ || entity.has(Entity::shared);
}

void Predictor::measure_correction(const Scene& before) {
    world_->pose(from_);
    std::vector<Offset> offsets;
    for (const Entity& entity : from_.entities) {
        const Entity* was = before.entity(entity.id);
        if (!predicts(entity) || !continues(was, &entity)) continue;
        const auto old = std::ranges::find_if(
            offsets_, [&](const Offset& offset) { return continues(&offset.entity, &entity); });
        Point by = old != offsets_.end() ? old->by : Point{};
        absorb(by, was->position, entity.position);
        if (by != Point{}) offsets.push_back({entity, by});
    }
    offsets_ = std::move(offsets);

    const PlayerView* was = before.player(slot_);
    const PlayerView* is = from_.player(slot_);
    if (was != nullptr && is != nullptr && camera_take(before, *was) == camera_take(from_, *is)) {
        absorb(view_offset_.camera, was->camera, is->camera);
        absorb(view_offset_.steady_camera, was->steady_camera, is->steady_camera);
    } else {
        view_offset_ = {};
    }
}

void Predictor::fade_offsets(Time now) {
    const float faded = drawn_ < now ? 1 - std::exp2((drawn_ - now) / correction_half_life) : 0;
    drawn_ = now;
    for (Offset& offset : offsets_) blend(offset.by, {}, faded);
    std::erase_if(offsets_, [](const Offset& offset) {
        return std::hypot(offset.by.x, offset.by.y) < unseen_px;
    });
    blend(view_offset_, {}, faded);
}

void Predictor::pose_ends(const Input& next) {
    world_->pose(from_);
    if (!trial_->load_view(slot_, view_.bytes())) {
        to_ = from_;
        return;
    }
    const PlayerInput input{.slot = slot_, .input = next};
    trial_->step({&input, 1}, {.hold = tick_ + 1 < starts_at_}, events_);
    trial_->pose(to_);
}

void Predictor::draw_entities(float share, Scene& scene) const {
    std::erase_if(scene.entities, [&](const Entity& entity) {
        const Entity* twin = to_.entity(entity.id);
        return predicts(entity) || (twin != nullptr && predicts(*twin));
    });
    for (const Entity& entity : to_.entities) {
        if (!predicts(entity)) continue;
        Entity& drawn = scene.entities.emplace_back(entity);
        if (const Entity* from = from_.entity(entity.id)) blend(drawn, *from, 1 - share);
        for (const Offset& offset : offsets_) {
            if (continues(&offset.entity, &entity)) nudge(drawn.position, offset.by);
        }
    }
    std::ranges::sort(scene.entities, {}, &Entity::id);
}

void Predictor::draw_view(float share, Scene& scene) const {
    const auto drawn = std::ranges::find(scene.players, slot_, &PlayerView::slot);
    const PlayerView* to = to_.player(slot_);
    if (drawn == scene.players.end() || to == nullptr) return;
    *drawn = *to;
    const PlayerView* from = from_.player(slot_);
    if (from != nullptr && camera_take(from_, *from) == camera_take(to_, *to)) {
        blend(*drawn, *from, 1 - share);
    }
    nudge(drawn->camera, view_offset_.camera);
    nudge(drawn->steady_camera, view_offset_.steady_camera);
}

void Predictor::draw(const Input& next, float share, Time now, Scene& scene) {
    pose_ends(next);
    fade_offsets(now);
    draw_entities(share, scene);
    draw_view(share, scene);
}

}  // namespace tickline
