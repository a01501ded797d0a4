#include "protocol/snapshot/entity_delta.hpp"

#include <utility>

#include "protocol/snapshot/track_delta.hpp"

namespace tickline::snapshot {
namespace {

// The fields that seldom change, likeliest first.
enum Trait : std::uint16_t {
    trait_angle = 1,  // Is not as predicted.
    trait_flags = 2,
    trait_scale = 4,
    trait_tint = 8,
    trait_owner = 16,
    trait_sprite = 32,
    trait_layer = 64,
    trait_parent = 128,
    trait_generation = 256,
    trait_lean = 512,
};
constexpr unsigned trait_count = 10;
constexpr unsigned frame_order = 3;
constexpr unsigned lean_miss_order = 4;

// Counted back from the entity's own id, and 0 for none.
EntityId parent_distance(const EntityState& entity) {
    return static_cast<EntityId>(entity.is_root() ? 0 : entity.id - entity.parent);
}

unsigned traits_between(const EntityState& base, const EntityState& now) {
    const auto when = [](bool differs, Trait trait) { return differs ? unsigned{trait} : 0U; };
    return when(base.flags != now.flags, trait_flags) | when(base.scale != now.scale, trait_scale) |
           when(base.tint != now.tint, trait_tint) | when(base.owner != now.owner, trait_owner) |
           when(base.sprite != now.sprite, trait_sprite) |
           when(base.layer != now.layer, trait_layer) |
           when(base.parent != now.parent, trait_parent) |
           when(base.generation != now.generation, trait_generation) |
           when(base.lean != now.lean, trait_lean);
}

void write_traits(BitWriter& out, unsigned traits, const EntityState& base,
                  const EntityState& now) {
    if ((traits & trait_flags) != 0) out.number(base.flags ^ now.flags, 2);
    if ((traits & trait_scale) != 0) out.signed_number(now.scale - base.scale, 4);
    if ((traits & trait_tint) != 0) out.field(now.tint, 32);
    if ((traits & trait_owner) != 0) out.number(static_cast<Slot>(now.owner + 1), 5);
    if ((traits & trait_sprite) != 0) out.number(now.sprite, 3);
    if ((traits & trait_layer) != 0) out.number(now.layer, 4);
    if ((traits & trait_parent) != 0) out.number(parent_distance(now), 1);
    if ((traits & trait_generation) != 0) out.number(now.generation, 4);
    if ((traits & trait_lean) != 0) out.signed_number(now.lean, 8);
}

void read_traits(BitReader& in, unsigned traits, EntityState& entity) {
    if ((traits & trait_flags) != 0) entity.flags ^= static_cast<std::uint8_t>(in.number(2));
    if ((traits & trait_scale) != 0) {
        entity.scale = static_cast<std::int32_t>(std::int64_t{entity.scale} + in.signed_number(4));
    }
    if ((traits & trait_tint) != 0) entity.tint = static_cast<Colour>(in.field(32));
    if ((traits & trait_owner) != 0) entity.owner = static_cast<Slot>(in.number(5) - 1);
    if ((traits & trait_sprite) != 0) entity.sprite = static_cast<std::uint16_t>(in.number(3));
    if ((traits & trait_layer) != 0) entity.layer = static_cast<std::uint8_t>(in.number(4));
    if ((traits & trait_parent) != 0) {
        const std::uint32_t back = in.number(1);
        entity.parent = back == 0 ? no_entity : static_cast<EntityId>(entity.id - back);
    }
    if ((traits & trait_generation) != 0) {
        entity.generation = static_cast<std::uint8_t>(in.number(4));
    }
    if ((traits & trait_lean) != 0) entity.lean = static_cast<std::int16_t>(in.signed_number(8));
}

Track x_of(const EntityState& entity) {
    return {entity.x, entity.x_motion};
}
Track y_of(const EntityState& entity) {
    return {entity.y, entity.y_motion};
}
Track angle_of(const EntityState& entity) {
    return {entity.angle, entity.angle_motion};
}
void set_x(EntityState& entity, Track track) {
    entity.x = track.value;
    entity.x_motion = track.motion;
}
void set_y(EntityState& entity, Track track) {
    entity.y = track.value;
    entity.y_motion = track.motion;
}
void set_angle(EntityState& entity, Track track) {
    entity.angle = wrap_angle(track.value);
    entity.angle_motion = track.motion;
}

// The bits that are set in any of its motions: the speeds' below the pulls'.
std::uint32_t motion_bits(const EntityState& entity) {
    return std::bit_cast<std::uint32_t>(entity.x_motion) |
           std::bit_cast<std::uint32_t>(entity.y_motion) |
           std::bit_cast<std::uint32_t>(entity.angle_motion);
}

// What rests, or moves by whole steps, can be predicted exactly. It is mentioned only when it is
// disturbed.
bool is_calm(const EntityState& entity) {
    constexpr std::uint32_t whole_speed_bits = 0xFFFF & (0xFFFF << fine_bits);
    return (motion_bits(entity) & ~whole_speed_bits) == 0;
}

void coast_calmly(EntityState& entity, unsigned age) {
    if (motion_bits(entity) == 0) return;
    set_x(entity, coast(x_of(entity), age));
    set_y(entity, coast(y_of(entity), age));
    set_angle(entity, coast(angle_of(entity), age));
}

bool is_disturbed(const EntityState& calm, const EntityState& now, unsigned age) {
    // NOLINTNEXTLINE(bugprone-raw-memory-call-on-non-trivial-type): it has no padding.
    if (motion_bits(calm) == 0) return std::memcmp(&calm, &now, sizeof now) != 0;
    EntityState coasted = calm;
    coast_calmly(coasted, age);
    return coasted != now;
}

// Codes the entities that both lists have.
class ChangeCoder {
public:
    explicit ChangeCoder(unsigned age) : age_(age) {}

    void write(BitWriter& out, const EntityState& base, const EntityState& now,
               const Trail& trail) {
        const Track expected = expected_angle(base, now);
        const std::int16_t angle_miss = wrap_angle(now.angle - expected.value);
        unsigned traits = traits_between(base, now);
        if (angle_miss != 0 || now.angle_motion != expected.motion) traits |= trait_angle;
        out.number(traits, 0);
        if (traits > trait_angle) write_traits(out, traits, base, now);

        const auto advance = static_cast<std::int8_t>(now.frame - base.frame);
        if (!frames_after(base).write(out, advance)) out.signed_number(advance, frame_order);
        x_.write(out, x_of(base), x_of(now), trail.x.ticks(), age_);
        y_.write(out, y_of(base), y_of(now), trail.y.ticks(), age_);
        if ((traits & trait_angle) == 0) return;
        if (now.lean != 0) return write_surprise(out, angle_miss, lean_miss_order);
        angle_.write(out, angle_of(base), {expected.value + angle_miss, now.angle_motion},
                     trail.angle.ticks(), age_);
    }

    void read(BitReader& in, EntityState& entity) {
        const EntityState base = entity;
        const unsigned traits = in.number(0);
        if (traits > trait_angle) read_traits(in, traits, entity);
        const int advance =
            frames_after(entity).read(in, [&] { return in.signed_number(frame_order); });
        entity.frame = static_cast<std::uint8_t>(entity.frame + advance);
        set_x(entity, x_.read(in, x_of(entity), age_));
        set_y(entity, y_.read(in, y_of(entity), age_));
        if ((traits & trait_angle) == 0) {
            set_angle(entity, expected_angle(base, entity));
        } else if (entity.lean != 0) {
            set_angle(
                entity,
                {leaning_angle(base, entity) + wrap_angle(read_surprise(in, lean_miss_order)), {}});
        } else {
            set_angle(entity, angle_.read(in, angle_of(entity), age_));
        }
    }

private:
    [[nodiscard]] Track expected_angle(const EntityState& base, const EntityState& now) const {
        return now.lean != 0 ? Track{leaning_angle(base, now), {}} : coast(angle_of(base), age_);
    }
    Guesses& frames_after(const EntityState& base) { return frames_[base.frame % frames_.size()]; }

    unsigned age_;
    std::array<Guesses, 16> frames_;
    TrackCoder x_;
    TrackCoder y_;
    TrackCoder angle_;
};

// An entity of a new generation has jumped, so its past predicts nothing.
const EntityState* find_same(EntityFinder& finder, const EntityState& entity) {
    const EntityState* found = finder.find(entity.id);
    return found != nullptr && found->generation == entity.generation ? found : nullptr;
}

// Returns how many entities of `base` are left.
std::size_t write_removals(BitWriter& out, Entities base, Entities now) {
    EntityFinder remaining(now);
    std::size_t left = base.size();
    std::uint32_t skipped = 0;
    for (const EntityState& entity : base) {
        if (find_same(remaining, entity) != nullptr) {
            ++skipped;
            continue;
        }
        out.flag(true);
        out.number(std::exchange(skipped, 0), 1);
        --left;
    }
    out.flag(false);
    return left;
}

void read_removals(BitReader& in, Entities base, std::vector<EntityState>& now) {
    while (in.flag()) {
        const std::size_t kept = in.number(1);
        in.require(kept < base.size());
        if (!in.ok()) return;
        now.insert(now.end(), base.data(), base.data() + kept);
        base = base.subspan(kept + 1);
    }
    now.insert(now.end(), base.begin(), base.end());
}

// The disturbed come first, so that a reader knows of each calm entity whether to let it coast.
void write_changes(BitWriter& out, Entities base, Entities now, Trails trails, unsigned age) {
    std::array<std::array<std::uint16_t, 2>, max_entities> changed;  // NOLINT(*-member-init)
    std::size_t count = 0;
    EntityFinder earlier(base);
    std::uint32_t skipped = 0;
    for (std::size_t i = 0; i < now.size(); ++i) {
        const EntityState* before = find_same(earlier, now[i]);
        if (before == nullptr) continue;
        if (is_calm(*before)) {
            ++skipped;
            if (!is_disturbed(*before, now[i], age)) continue;
            out.flag(true);
            out.number(std::exchange(skipped, 0) - 1, 0);
        }
        changed[count++] = {static_cast<std::uint16_t>(before - base.data()),
                            static_cast<std::uint16_t>(i)};
    }
    out.flag(false);

    ChangeCoder coder(age);
    for (const auto [from, to] : std::span{changed}.first(count)) {
        coder.write(out, base[from], now[to], trails[to]);
        if (out.overflowed()) return;
    }
}

void read_changes(BitReader& in, std::span<EntityState> entities, unsigned age) {
    std::array<std::uint16_t, max_entities + 1> disturbed;  // NOLINT(*-member-init)
    std::size_t count = 0;
    for (std::size_t place = 0; in.flag(); ++place) {
        const std::size_t skipped = in.number(0);
        in.require(skipped < entities.size() - place);
        if (!in.ok()) return;
        place += skipped;
        disturbed[count++] = static_cast<std::uint16_t>(place);
    }
    disturbed[count] = max_entities;

    ChangeCoder coder(age);
    const std::uint16_t* next = disturbed.data();
    std::size_t calm = 0;
    for (EntityState& entity : entities) {
        if (is_calm(entity)) {
            if (calm++ != *next) {
                coast_calmly(entity, age);
                continue;
            }
            ++next;
        }
        coder.read(in, entity);
    }
    in.require(*next == max_entities);
}

void write_added_track(BitWriter& out, Track track, unsigned order) {
    if (out.flag(track.value != 0)) out.signed_number(track.value, order);
    if (!out.flag(track.motion != Motion{})) return;
    out.signed_number(track.motion.speed, 11);
    write_surprise(out, track.motion.pull, 6);
}

Track read_added_track(BitReader& in, unsigned order) {
    Track track{in.flag() ? in.signed_number(order) : 0, {}};
    if (!in.flag()) return track;
    track.motion.speed = static_cast<std::int16_t>(in.signed_number(11));
    track.motion.pull = static_cast<std::int16_t>(read_surprise(in, 6));
    return track;
}

// Each is coded against the one added before it, which is often of its kind.
void write_additions(BitWriter& out, Entities base, Entities now, std::uint32_t next_id) {
    EntityFinder earlier(base);
    EntityState model;
    for (const EntityState& entity : now) {
        if (out.overflowed()) return;
        if (find_same(earlier, entity) != nullptr) continue;
        out.flag(true);
        out.number(entity.id - next_id, 0);
        const unsigned traits = traits_between(model, entity);
        out.field(traits >> 1, trait_count - 1);
        write_traits(out, traits, model, entity);
        out.number(entity.frame, 1);
        write_added_track(out, x_of(entity), 14);
        write_added_track(out, y_of(entity), 14);
        write_added_track(out, angle_of(entity), 8);
        model = entity;
        next_id = entity.id + 1U;
    }
}

void read_additions(BitReader& in, std::vector<EntityState>& now, std::size_t start,
                    std::size_t next_id) {
    EntityState entity;
    for (; in.flag(); ++next_id) {
        const std::size_t gap = in.number(0);
        in.require(gap < max_entities - next_id);
        if (!in.ok()) return;
        next_id += gap;
        entity.id = static_cast<EntityId>(next_id);
        read_traits(in, static_cast<unsigned>(in.field(trait_count - 1) << 1), entity);
        entity.frame = static_cast<std::uint8_t>(in.number(1));
        set_x(entity, read_added_track(in, 14));
        set_y(entity, read_added_track(in, 14));
        set_angle(entity, read_added_track(in, 8));
        const auto list = std::ranges::subrange(now).next(static_cast<std::ptrdiff_t>(start));
        now.insert(std::ranges::lower_bound(list, entity.id, {}, &EntityState::id), entity);
    }
}

}  // namespace

// A local writer stays in registers. The caller's might be overwritten by any byte stored.
[[gnu::flatten]] void write_entities(BitWriter& out, Entities base, Entities now, Trails trails,
                                     unsigned age, EntityId first_id) {
    BitWriter local = out;
    const std::size_t left = write_removals(local, base, now);
    write_changes(local, base, now, trails, age);
    if (left < now.size()) write_additions(local, base, now, first_id);
    local.flag(false);
    out = local;
}

[[gnu::flatten]] void read_entities(BitReader& in, Entities base, std::vector<EntityState>& now,
                                    unsigned age, EntityId first_id) {
    const std::size_t start = now.size();
    read_removals(in, base, now);
    read_changes(in, std::span{now}.subspan(start), age);
    read_additions(in, now, start, first_id);
}

}  // namespace tickline::snapshot
