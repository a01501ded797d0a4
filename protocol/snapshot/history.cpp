#include "protocol/snapshot/history.hpp"

#include <algorithm>
#include <utility>

#include "protocol/snapshot/quantise.hpp"
#include "tickline/expect.hpp"

namespace tickline::snapshot {
namespace {

constexpr std::size_t usual_cues_per_player = 8;  // During a history.
constexpr Tick keeping_ticks = Tick{5} * ticks_per_second;

// Rounds up by a quarter at most, so that a scene that grows by little seldom allocates.
std::size_t with_headroom(std::size_t size) {
    const std::size_t step = std::max<std::size_t>(8, std::bit_floor(size) / 4);
    return (size + step - 1) / step * step;
}

}  // namespace

View RecordedFrame::view(Slot slot) const {
    const Row* found = row(slot);
    return found != nullptr ? views[static_cast<std::size_t>(found - rows.data())] : View{};
}

void History::record(Tick tick, const Scene& scene, std::span<const Cue> cues) {
    expect(tick > tick_ && tick < tick_limit, "a source's ticks rise until it is reset");
    previous_tick_ = std::exchange(tick_, tick);
    recycle_frames();
    reserve_for(scene);
    const Frame& before = previous();
    RecordedFrame& frame = frames_[ring_index(tick)];
    frame.tick = tick;
    frame.round = {scene.phase, scene.seconds_left};
    record_entities(scene, before, frame);
    frame.rows.clear();
    frame.views.clear();
    for (const PlayerView& player : scene.players) {
        expect(player.slot < max_players, "slots lie below max_players");
        keys_used_.add(key_of_slot(player.slot));
        frame.rows.push_back(row_of(player));
        frame.views.push_back(view_of(player));
    }
    frame.whole_digest = frame.digest();
    record_cues(cues);
}

void History::clear() {
    tick_ = previous_tick_ = -1;
    for (RecordedFrame& frame : frames_) frame = {};
    oldest_ = 0;
    cues_.clear();
    keys_used_ = {};
}

const RecordedFrame& History::previous() const {
    return baseline(age_of(previous_tick_));
}

unsigned History::age_of(Tick tick) const {
    const bool held =
        tick >= 0 && tick_ - tick <= max_age && frames_[ring_index(tick)].tick == tick;
    return held ? static_cast<unsigned>(tick_ - tick) : 0;
}

// The new frame takes the memory of one that is too old, and any others give theirs back.
void History::recycle_frames() {
    if (tick_ / keeping_ticks != previous_tick_ / keeping_ticks) {
        kept_before_ = std::exchange(kept_, min_reach);
    }
    const Tick first_kept = tick_ - std::max(kept_, kept_before_);
    RecordedFrame& next = frames_[ring_index(tick_)];
    for (; oldest_ < first_kept && oldest_ <= previous_tick_; ++oldest_) {
        RecordedFrame& old = frames_[ring_index(oldest_)];
        if (old.tick != oldest_) continue;
        RecordedFrame freed = std::exchange(old, {});
        if (next.tick < 0) next = std::move(freed);
    }
    if (oldest_ > previous_tick_ || previous_tick_ < 0) oldest_ = tick_;
}

// All frames grow at once. One by one, each of the next ticks would allocate.
void History::reserve_for(const Scene& scene) {
    RecordedFrame& next = frames_[ring_index(tick_)];
    if (scene.entities.size() <= next.entities.capacity() &&
        scene.players.size() <= next.rows.capacity()) {
        return;
    }
    const std::size_t entities = with_headroom(scene.entities.size());
    const std::size_t players = with_headroom(scene.players.size());
    for (RecordedFrame& frame : frames_) {
        if (frame.tick < 0 && &frame != &next) continue;
        frame.entities.reserve(entities);
        frame.rows.reserve(players);
        frame.views.reserve(players);
    }
    trails_.reserve(entities);
    former_trails_.reserve(entities);
    cues_.reserve(usual_cues_per_player * players);
}

[[gnu::flatten]] void History::record_entities(const Scene& scene, const Frame& before,
                                               Frame& frame) {
    const unsigned ticks = age_of(before.tick);
    frame.entities.resize(scene.entities.size());
    std::swap(trails_, former_trails_);
    trails_.resize(scene.entities.size());
    EntityFinder earlier(before.entities);
    EntityPacker pack;
    std::size_t family_size = 0;
    float root_rotation = 0;
    for (std::size_t i = 0; i < scene.entities.size(); ++i) {
        const Entity& entity = scene.entities[i];
        EntityState& state = frame.entities[i] = pack(entity);
        family_size = state.is_root() ? 1 : family_size + 1;
        expect(family_size <= max_family_size, "an entity has at most 15 children");
        if (state.is_root()) root_rotation = entity.rotation;
        const Place place{entity.position.x, entity.position.y,
                          state.is_root() ? entity.rotation : entity.rotation - root_rotation};
        const EntityState* old = earlier.find(state.id);
        if (old != nullptr && old->generation == state.generation && old->parent == state.parent) {
            trails_[i] = former_trails_[static_cast<std::size_t>(old - before.entities.data())];
            trails_[i].follow(place, ticks, *old, state);
        } else {
            trails_[i] = Trail{place};
            expect(state.id < max_entities, "entity ids lie below max_entities");
            if (state.is_root()) keys_used_.add(state.id);
        }
    }
}

void History::record_cues(std::span<const Cue> cues) {
    const auto recent = [&](const TimedCue& timed) { return tick_ - timed.tick <= max_age; };
    cues_.erase(cues_.begin(), std::ranges::find_if(cues_, recent));
    for (const Cue& cue : cues) cues_.push_back({tick_, cue});
}

CueChoice History::choose_cues(const CueRequest& request) {
    const auto after = [&](Tick tick) {
        return std::span<const TimedCue>{std::ranges::upper_bound(cues_, tick, {}, &TimedCue::tick),
                                         cues_.end()};
    };
    const auto wanted = after(request.known);
    if (wanted.size() <= request.limit) return {.cues = wanted};

    const auto is_own = [&](const TimedCue& timed) { return timed.cue.player == request.watched; };
    std::size_t own_left =
        std::min(request.limit, static_cast<std::size_t>(std::ranges::count_if(wanted, is_own)));
    std::size_t others_left = request.limit - own_left;
    std::size_t dropped = after(std::max(request.sent, request.known)).size();
    chosen_cues_.resize(request.limit);
    for (auto timed = wanted.rbegin(); own_left + others_left > 0; ++timed) {
        std::size_t& left = is_own(*timed) ? own_left : others_left;
        if (left == 0) continue;
        --left;
        chosen_cues_[own_left + others_left] = *timed;
        if (timed->tick > request.sent) --dropped;
    }
    return {chosen_cues_, dropped};
}

}  // namespace tickline::snapshot
