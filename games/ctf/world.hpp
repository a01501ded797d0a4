#pragma once

// What a match consists of, and the numbers that make it play as it does.

#include <array>
#include <string>
#include <vector>

#include "tickline/game.hpp"
#include "tickline/map.hpp"

namespace tickline::ctf {

using Side = std::uint8_t;  // 0 or 1. It is also the team's viewpoint.
constexpr Side other(Side side) {
    return side == 0 ? 1 : 0;
}
inline constexpr std::array<const char*, 2> side_names{"Red", "Blue"};
inline constexpr std::array<Colour, 2> side_colours{0xFF6257FF, 0x55AEFFFF};

struct Class {
    const char* name;
    int health;
    float speed;  // Pixels a second.
    int damage;
    std::uint8_t reload_ticks;
    float range;
};
inline constexpr std::array<Class, 3> classes{{{"Trooper", 100, 92, 22, 16, 190},
                                               {"Scout", 75, 116, 13, 8, 115},
                                               {"Sniper", 70, 84, 72, 66, 270}}};

// Gear lasts for one life.
enum class Gear : std::uint8_t { boots, armour, ammo };
struct Ware {
    const char* name;
    std::uint8_t price;
};
inline constexpr std::array<Ware, 3> wares{{{"Boots", 2}, {"Armour", 3}, {"Ammo", 4}}};

inline constexpr std::int32_t seat_count = 16;
inline constexpr std::int32_t max_score = 1'000'000;
inline constexpr float sight_px = 300;
inline constexpr std::uint8_t afterglow_ticks = 18;  // Spotted for so long after the last glimpse.
inline constexpr std::uint8_t tracer_ticks = 5;
inline constexpr std::uint8_t dash_period_ticks = 150;
inline constexpr std::uint8_t heal_delay_ticks = 240;

// The part of a soldier that its own client predicts.
struct Body {
    Side side = 0;
    std::uint8_t kind = 0;  // Index into `classes`.
    std::uint8_t gear = 0;  // A bit for each Gear.
    std::uint8_t coins = 3;
    std::uint8_t life = 0;    // Counts respawns.
    std::uint8_t stride = 0;  // Counts the ticks of a run.
    // Ticks until it is back on its feet, can be hurt, can fire and can dash.
    std::uint8_t down = 0, shield = 0, reload = 0, winded = 0;
    std::int32_t score = 0;
    Point at, facing{1, 0};
    std::uint8_t tracer = 0;  // Ticks for which the last shot still shows.
    Point shot_from, shot_to;

    [[nodiscard]] bool has(Gear item) const { return ((gear >> static_cast<int>(item)) & 1) != 0; }
    [[nodiscard]] int health() const { return classes[kind].health + (has(Gear::armour) ? 50 : 0); }
    TICKLINE_FIELDS(side, kind, gear, coins, life, stride, down, shield, reload, winded, score, at,
                    facing, tracer, shot_from, shot_to)
};

using Trail = History<Point, 24>;

// The rest is what others do to it. That stays out of its exact view, so being seen or wounded
// costs no correction.
struct Soldier {
    bool present = false, bot = false, switched = false;
    std::string name = {};
    Body body = {};
    Trail trail = {};
    std::uint16_t wounds = 0, kills = 0, deaths = 0;
    std::uint8_t sore = 0;     // Ticks until its wounds begin to heal.
    std::uint8_t spotted = 0;  // Ticks for which the other team, and so everybody, still sees it.

    [[nodiscard]] bool standing() const { return present && body.down == 0; }
    TICKLINE_FIELDS(present, bot, switched, name, body, trail, wounds, kills, deaths, sore, spotted)
};

struct Flag {
    Point at;
    Slot carrier = no_slot;
    std::uint16_t lying = 0;  // Ticks until a dropped flag goes home by itself.

    [[nodiscard]] bool home() const { return carrier == no_slot && lying == 0; }
    TICKLINE_FIELDS(at, carrier, lying)
};

struct Round {
    std::array<Flag, 2> flags;
    std::array<std::uint16_t, 2> captures{};
    std::uint32_t ticks = 0;
    std::uint16_t results = 0;  // Ticks until the next round, once this one is over.

    TICKLINE_FIELDS(flags, captures, ticks, results)
};

struct Settings {
    std::int32_t bots = 10, captures = 3, minutes = 8;

    TICKLINE_FIELDS(bots, captures, minutes)
};

struct World {
    Settings settings = {};
    Round round;
    std::vector<Soldier> soldiers = {};  // By slot.

    TICKLINE_FIELDS(settings, round, soldiers)
};

// A place that bots can find from anywhere.
struct Post {
    Point at;
    std::vector<std::uint16_t> steps;  // How far it is from each cell.
};

struct Level {
    std::string name;
    Map map;
    SolidTiles solid;   // Stops feet.
    SolidTiles opaque;  // Stops sight and shots.
    std::array<Box, 2> bases;
    std::vector<Post> posts;  // The first two are the flags' homes.

    [[nodiscard]] Point home(Side side) const { return posts[side].at; }
};

}  // namespace tickline::ctf
