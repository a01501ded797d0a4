#pragma once

#include <vector>

#include "games/ship/pool.hpp"
#include "tickline/math.hpp"
#include "tickline/pose.hpp"
#include "tickline/scene.hpp"

namespace tickline::ship {

// Positions are centres.

struct Shot {
    Handle handle = {};
    bool charged = false;
    Point position = {};

    void fields(auto& visit) {
        visit(handle.cell, handle.generation, charged, position.x, position.y);
    }
};

// A ship has its own pool, so the ids of its shots can be predicted. No way of firing fills it.
using Shots = Pool<Shot, 26>;

// There are too few entity ids for 256 such pools. Slots 128 apart use one block of ids from its
// two ends, and get half each while both are in the room.
inline constexpr Slot shot_id_blocks = max_players / 2;
constexpr Slot id_partner(Slot slot) {
    return slot ^ shot_id_blocks;
}

struct Ship {
    bool present = false;
    bool shares_ids = false;
    std::uint8_t generation = 0;
    std::uint8_t cooldown_ticks = 0;
    std::uint8_t hurt_ticks = 0;  // Only for show: a hurt ship can be hit again.
    std::uint8_t health = 0;
    std::int32_t score = 0;
    Point position = {};
    Point velocity = {};
    Charge charge = {};
    Shots shots = {};

    [[nodiscard]] bool alive() const { return health > 0; }
    [[nodiscard]] std::uint8_t shot_limit() const {
        return shares_ids ? Shots::capacity / 2 : Shots::capacity;
    }
    void fields(auto& visit) {
        visit(present, shares_ids, generation, cooldown_ticks, hurt_ticks, health, score,
              position.x, position.y, velocity.x, velocity.y);
        visit(charge, shots);
    }
};

enum class EnemyKind : std::uint8_t { weaver, spreader, chaser };

// Stands in an exact view for any ship but the viewer's.
inline constexpr Slot unseen_ship = no_slot - 1;

struct Enemy {
    Handle handle = {};
    EnemyKind kind = EnemyKind::weaver;
    std::uint8_t health = 0;
    std::uint8_t hurt_ticks = 0;
    std::uint16_t age_ticks = 0;
    Point position = {};
    Slot target = no_slot;     // A chaser's.
    Point unseen_target = {};  // Where it last was, if the target is unseen_ship.

    void fields(auto& visit) {
        visit(handle.cell, handle.generation, kind, health, hurt_ticks, age_ticks, position.x,
              position.y, target);
        if (target == unseen_ship) visit(unseen_target);
    }
};

enum class Heading : std::uint8_t { fast_left, left, left_up, left_down };

struct EnemyShot {
    Handle handle = {};
    Heading heading = Heading::left;
    Point position = {};

    void fields(auto& visit) {
        visit(handle.cell, handle.generation, heading, position.x, position.y);
    }
};

// Only for show: its damage is done on the tick that makes it.
struct Explosion {
    Handle handle = {};
    bool blast = false;
    std::uint8_t age_ticks = 0;
    Point position = {};

    void fields(auto& visit) {
        visit(handle.cell, handle.generation, blast, age_ticks, position.x, position.y);
    }
};

using Enemies = Pool<Enemy, 64>;
using EnemyShots = Pool<EnemyShot, 160>;
using Explosions = Pool<Explosion, 32>;

// All that belongs to no player. Every exact view holds it.
struct Field {
    Random random;
    std::uint8_t wave_ticks = 0;     // Since the last spawn.
    std::uint8_t results_ticks = 0;  // Until the next round; 0 during one.
    Enemies enemies = {};
    EnemyShots shots = {};
    Explosions explosions = {};

    void fields(auto& visit) {
        visit(random, wave_ticks, results_ticks, enemies, shots, explosions);
    }
};

struct World {
    Field field;
    // By slot. A ship stays after its player has left, so that its generations count on.
    std::vector<Ship> ships = {};
    bool unseen_survivors = false;  // In a world loaded from a view: other ships are alive.

    void fields(auto& visit) { visit(field, ships, unseen_survivors); }
};

}  // namespace tickline::ship
