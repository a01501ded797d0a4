#include "protocol/snapshot/entity_delta.hpp"

#include <utility>

namespace tickline::snapshot {
namespace {

// The fields that seldom change, likeliest first.
enum Trait : std::uint8_t {
    trait_flags = 1,
    trait_scale = 2,
    trait_generation = 4,
    trait_tint = 8,
    trait_sprite = 16,
    trait_layer = 32,
    trait_owner = 64,
    trait_parent = 128,
};

// The orders of the numbers that describe motion. Surprises grow with a baseline's age.
struct Orders {
    unsigned rate;
    unsigned miss;
};

Orders orders_for(unsigned age) {
    if (age <= 3) return {2, 0};
    if (age <= 6) return {3, 2};
    if (age <= 12) return {3, 3};
    return {3, 5};
}

// How one of x, y and angle departs from coasting.
struct Swerve {
    std::int32_t rate = 0;  // The change of its rate.
    std::int32_t miss = 0;  // What is left once that change is spread evenly over the ticks.

    [[nodiscard]] bool any() const { return (rate | miss) != 0; }
};

std::int32_t travel(std::int32_t old_rate, std::int32_t new_rate, unsigned age) {
    return ((static_cast<std::int32_t>(age) * (old_rate + new_rate)) + new_rate - old_rate) >> 1;
}

Swerve swerve_of(std::int32_t moved, std::int16_t old_rate, std::int16_t new_rate, unsigned age) {
    return {new_rate - old_rate, moved - travel(old_rate, new_rate, age)};
}

// Updates `rate` and returns the distance moved.
std::int64_t follow(Swerve swerve, std::int16_t& rate, unsigned age) {
    const std::int16_t old_rate = rate;
    rate = static_cast<std::int16_t>(std::int64_t{old_rate} + swerve.rate);
    return std::int64_t{travel(old_rate, rate, age)} + swerve.miss;
}

using Swerves = std::array<Swerve, 3>;

Swerves swerves_between(const EntityState& base, const EntityState& now, unsigned age) {
    Swerve turn = swerve_of(now.angle - base.angle, base.spin, now.spin, age);
    turn.miss = wrap_angle(turn.miss);
    return {swerve_of(now.x - base.x, base.vx, now.vx, age),
            swerve_of(now.y - base.y, base.vy, now.vy, age), turn};
}

void advance(EntityState& entity, const Swerves& swerves, unsigned age) {
    entity.x = static_cast<std::int32_t>(entity.x + follow(swerves[0], entity.vx, age));
    entity.y = static_cast<std::int32_t>(entity.y + follow(swerves[1], entity.vy, age));
    entity.angle = wrap_angle(entity.angle + follow(swerves[2], entity.spin, age));
}

bool at_rest(const EntityState& entity) {
    return (entity.vx | entity.vy | entity.spin) == 0;
}

unsigned traits_between(const EntityState& base, const EntityState& now) {
    const auto when = [](bool differs, Trait trait) { return differs ? unsigned{trait} : 0U; };
    return when(base.flags != now.flags, trait_flags) | when(base.scale != now.scale, trait_scale) |
           when(base.generation != now.generation, trait_generation) |
           when(base.tint != now.tint, trait_tint) | when(base.sprite != now.sprite, trait_sprite) |
           when(base.layer != now.layer, trait_layer) | when(base.owner != now.owner, trait_owner) |
           when(base.parent != now.parent, trait_parent);
}

void write_traits(BitWriter& out, unsigned traits, const EntityState& base,
                  const EntityState& now) {
    if ((traits & trait_flags) != 0) out.number(base.flags ^ now.flags, 2);
    if ((traits & trait_scale) != 0) out.signed_number(now.scale - base.scale, 4);
    if ((traits & trait_generation) != 0) {
        out.number(static_cast<std::uint8_t>(now.generation - base.generation), 1);
    }
    if ((traits & trait_tint) != 0) out.field(now.tint, 32);
    if ((traits & trait_sprite) != 0) out.number(now.sprite, 3);
    if ((traits & trait_layer) != 0) out.number(now.layer, 4);
    if ((traits & trait_owner) != 0) out.number(static_cast<Slot>(now.owner + 1), 5);
    if ((traits & trait_parent) != 0) {
        out.number(now.is_root() ? 0 : static_cast<EntityId>(now.id - now.parent), 1);
    }
}

void read_traits(BitReader& in, unsigned traits, EntityState& entity) {
    if ((traits & trait_flags) != 0) entity.flags ^= static_cast<std::uint8_t>(in.number(2));
    if ((traits & trait_scale) != 0) {
        entity.scale = static_cast<std::int32_t>(std::int64_t{entity.scale} + in.signed_number(4));
    }
    if ((traits & trait_generation) != 0) {
        entity.generation = static_cast<std::uint8_t>(entity.generation + in.number(1));
    }
    if ((traits & trait_tint) != 0) entity.tint = static_cast<Colour>(in.field(32));
    if ((traits & trait_sprite) != 0) entity.sprite = static_cast<std::uint16_t>(in.number(3));
    if ((traits & trait_layer) != 0) entity.layer = static_cast<std::uint8_t>(in.number(4));
    if ((traits & trait_owner) != 0) entity.owner = static_cast<Slot>(in.number(5) - 1);
    if ((traits & trait_parent) != 0) {
        const std::uint32_t back = in.number(1);
        entity.parent = back == 0 ? no_entity : static_cast<EntityId>(entity.id - back);
    }
}

// Over one tick the new rate is the whole move, unless the entity has jumped.
bool can_miss(unsigned age, unsigned traits) {
    return age > 1 || (traits & trait_generation) != 0;
}

// Writes nothing and returns false if the entity has only coasted.
bool write_change(BitWriter& out, std::uint32_t skipped, const EntityState& base,
                  const EntityState& now, unsigned age) {
    // NOLINTNEXTLINE(bugprone-raw-memory-call-on-non-trivial-type): a shortcut, which may miss.
    if (at_rest(now) && std::memcmp(&base, &now, sizeof now) == 0) return false;
    const Swerves swerves = swerves_between(base, now, age);
    unsigned traits = traits_between(base, now);
    if (traits == 0 && base.frame == now.frame && std::ranges::none_of(swerves, &Swerve::any)) {
        return false;
    }
    if (age == 1 && (swerves[0].miss | swerves[1].miss | swerves[2].miss) != 0) {
        traits |= trait_generation;
    }
    out.number(skipped, 0);
    out.number(traits, 0);
    if (traits != 0) write_traits(out, traits, base, now);
    if (out.flag(base.frame != now.frame)) {
        out.signed_number(static_cast<std::int8_t>(now.frame - base.frame), 2);
    }
    const Orders orders = orders_for(age);
    for (const Swerve& swerve : swerves) {
        if (!out.flag(swerve.any())) continue;
        out.signed_number(swerve.rate, orders.rate);
        if (can_miss(age, traits)) out.signed_number(swerve.miss, orders.miss);
    }
    return true;
}

void read_change(BitReader& in, EntityState& entity, unsigned age) {
    const unsigned traits = in.number(0);
    if (traits != 0) read_traits(in, traits, entity);
    if (in.flag()) {
        entity.frame = static_cast<std::uint8_t>(std::int64_t{entity.frame} + in.signed_number(2));
    }
    const Orders orders = orders_for(age);
    Swerves swerves;
    for (Swerve& swerve : swerves) {
        if (!in.flag()) continue;
        swerve.rate = in.signed_number(orders.rate);
        if (can_miss(age, traits)) swerve.miss = in.signed_number(orders.miss);
    }
    advance(entity, swerves, age);
}

void write_added(BitWriter& out, const EntityState& entity) {
    constexpr EntityState blank;
    const unsigned traits = traits_between(blank, entity);
    out.field(traits, 8);
    write_traits(out, traits, blank, entity);
    out.number(entity.frame, 1);
    const auto write_track = [&](std::int32_t value, std::int16_t rate, unsigned order) {
        if (out.flag(value != 0)) out.signed_number(value, order);
        if (out.flag(rate != 0)) out.signed_number(rate, 6);
    };
    write_track(entity.x, entity.vx, 14);
    write_track(entity.y, entity.vy, 14);
    write_track(entity.angle, entity.spin, 8);
}

EntityState read_added(BitReader& in, EntityId id) {
    EntityState entity{.id = id};
    read_traits(in, static_cast<unsigned>(in.field(8)), entity);
    entity.frame = static_cast<std::uint8_t>(in.number(1));
    const auto read_track = [&](std::int16_t& rate, unsigned order) {
        const std::int32_t value = in.flag() ? in.signed_number(order) : 0;
        rate = static_cast<std::int16_t>(in.flag() ? in.signed_number(6) : 0);
        return value;
    };
    entity.x = read_track(entity.vx, 14);
    entity.y = read_track(entity.vy, 14);
    entity.angle = wrap_angle(read_track(entity.spin, 8));
    return entity;
}

void write_removals(BitWriter& out, Entities base, Entities now) {
    EntityFinder remaining(now);
    std::uint32_t kept = 0;
    for (const EntityState& entity : base) {
        if (remaining.find(entity.id) != nullptr) {
            ++kept;
        } else {
            out.flag(true);
            out.number(std::exchange(kept, 0), 0);
        }
    }
    out.flag(false);
}

void read_removals(BitReader& in, Entities base, std::vector<EntityState>& now) {
    while (in.flag()) {
        const std::size_t kept = in.number(0);
        in.require(kept < base.size());
        if (!in.ok()) return;
        now.insert(now.end(), base.data(), base.data() + kept);
        base = base.subspan(kept + 1);
    }
    now.insert(now.end(), base.begin(), base.end());
}

// Returns how many entities both lists have.
std::size_t write_changes(BitWriter& out, Entities base, Entities now, unsigned age) {
    EntityFinder earlier(base);
    std::size_t common = 0;
    std::uint32_t skipped = 0;
    for (const EntityState& entity : now) {
        const EntityState* before = earlier.find(entity.id);
        if (before == nullptr) continue;
        ++common;
        skipped = write_change(out, skipped, *before, entity, age) ? 0 : skipped + 1;
        if (out.overflowed()) break;
    }
    if (skipped > 0) out.number(skipped, 0);
    return common;
}

void read_changes(BitReader& in, std::span<EntityState> entities, unsigned age) {
    while (!entities.empty()) {
        const std::size_t skipped = in.number(0);
        in.require(skipped <= entities.size());
        if (!in.ok()) return;
        for (EntityState& entity : entities.first(skipped)) {
            if (!at_rest(entity)) advance(entity, {}, age);
        }
        if (skipped == entities.size()) return;
        read_change(in, entities[skipped], age);
        entities = entities.subspan(skipped + 1);
    }
}

void write_additions(BitWriter& out, Entities base, Entities now, std::uint32_t next_id) {
    EntityFinder earlier(base);
    for (const EntityState& entity : now) {
        if (out.overflowed()) return;
        if (earlier.find(entity.id) != nullptr) continue;
        out.flag(true);
        out.number(entity.id - next_id, 0);
        write_added(out, entity);
        next_id = entity.id + 1U;
    }
}

}  // namespace

// A local writer stays in registers. The caller's might be overwritten by any byte stored.
[[gnu::flatten]] void write_entities(BitWriter& out, Entities base, Entities now, unsigned age,
                                     EntityId first_id) {
    BitWriter local = out;
    write_removals(local, base, now);
    if (write_changes(local, base, now, age) < now.size()) {
        write_additions(local, base, now, first_id);
    }
    local.flag(false);
    out = local;
}

[[gnu::flatten]] void read_entities(BitReader& in, Entities base, std::vector<EntityState>& now,
                                    unsigned age, EntityId first_id) {
    const std::size_t start = now.size();
    read_removals(in, base, now);
    read_changes(in, std::span{now}.subspan(start), age);
    for (std::size_t id = first_id; in.flag(); ++id) {
        id += in.number(0);
        in.require(id < max_entities);
        const EntityState entity = read_added(in, static_cast<EntityId>(id));
        const auto list = std::ranges::subrange(now).next(static_cast<std::ptrdiff_t>(start));
        now.insert(std::ranges::lower_bound(list, entity.id, {}, &EntityState::id), entity);
    }
}

}  // namespace tickline::snapshot
