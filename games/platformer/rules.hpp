#pragma once

// The parts of a tick, by the file that holds them. step.cpp puts them in order.

#include <array>
#include <span>

#include "games/platformer/game.hpp"

namespace tickline::platformer {

// A list on the stack. It leaves its spare room uninitialised, so a tick pays only for what it
// uses.
template <class T, std::size_t Capacity>
class ScratchList {
public:
    void add(const T& item) { items_.at(size_++) = item; }
    [[nodiscard]] std::span<const T> items() const { return {items_.data(), size_}; }

private:
    std::array<T, Capacity> items_;
    std::size_t size_ = 0;
};

// A player who has moved in this tick and is still part of it.
struct Actor {
    Player* player;
    std::uint8_t bridge;  // Underfoot, or no_index.
    std::int32_t lives_before;
};
using Actors = std::span<const Actor>;

// Every harmful box, in the order in which they are tested: twelve lists and the rows of spikes.
using Dangers = ScratchList<Box, (12 + max_cells_wide) * max_per_list>;

inline void cue(Events& events, Sound sound, Slot player = no_slot) {
    events.cues.push_back({static_cast<std::uint8_t>(sound), player});
}

inline void count_down(float& seconds) {
    if (seconds > 0) seconds = std::max(seconds - dt, 0.0F);
}

// controls.cpp
void apply_input(Player& player, const Level& level, Input input, Events& events);
void start_jump(Player& player, Events& events);
void steer(Body& body, const Physics& physics, bool grounded);

// movement.cpp
inline constexpr std::uint8_t pad_spring_ticks = 10;
// Gives the bridge underfoot, or no_index.
std::uint8_t move_body(Player& player, const Level& level, const Things& things, Events& events);

// player.cpp
Player new_player(Slot slot, const Level& level);
void begin_level(Player& player, const Level& level);  // Keeps the tally.
void begin_run(Player& player, const Level& level);
void spawn(Player& player, const Level& level);
void animate(Body& body);
std::uint8_t sheet_frame(const Body& body);
void reach_authored_checkpoint(Player& player, const Level& level, Events& events);
void reach_screen_checkpoint(Player& player, const Level& level);
void knock_back(Body& body, const Box& source);
void follow_with_camera(Player& player, const Level& level);

// surfaces.cpp
void reset_surfaces(Things& things, const Level& level);
// Index into Things::bricks.
std::optional<std::size_t> brick_under(const Body& body, const BridgePlan& bridge);
void move_platforms(World& world, const Level& level, Actors actors, Events& events);
void crumble_bridges(World& world, const Level& level, Actors actors, Events& events);

// enemies.cpp
void reset_enemies(Things& things, const Level& level);
void move_enemies(Things& things, const Level& level);
Box enemy_box(const Enemy& enemy, Species species);

// hazards.cpp
void reset_hazards(Things& things, const Level& level);
// `view_right` is the furthest x that any player's camera showed as the tick began.
void move_hazards(World& world, const Level& level, int view_right);
void list_dangers(const Things& things, const Level& level, Dangers& dangers);

// pickups.cpp
void restore_stars(Things& things, const Level& level);
void collect_pickups(World& world, const Level& level, Actors actors, Events& events);

}  // namespace tickline::platformer
