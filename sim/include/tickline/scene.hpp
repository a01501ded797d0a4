#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickline/input.hpp"
#include "tickline/math.hpp"

namespace tickline {

using EntityId = std::uint16_t;
inline constexpr std::size_t max_entities = 4096;  // Ids lie below this.
inline constexpr EntityId no_entity = 0xFFFF;

using Colour = std::uint32_t;  // 0xRRGGBBAA
inline constexpr Colour white = 0xFFFFFFFF;

// A bright colour that differs clearly from those of neighbouring slots.
Colour player_colour(Slot slot);

// One moving or changing picture.
struct Entity {
    enum Flag : std::uint8_t {
        shown = 1,
        mirrored = 2,
        hurt = 4,
        blink = 8,       // The hidden half of the hurt blink. Reduced motion ignores it.
        shared = 16,     // Part of every player's exact view, so drawn at the predicted time.
        stretched = 32,  // A line: the sprite keeps its height, and is `scale` pixels long.
    };

    EntityId id = 0;
    EntityId parent = no_entity;  // One level deep.
    Slot owner = no_slot;         // A predicting client draws what it owns at the predicted time.
    std::uint16_t sprite = 0;     // Index into Stage::sprites.
    std::uint8_t frame = 0;
    std::uint8_t layer = 0;  // Higher layers cover lower ones; within a layer, higher ids do.
    std::uint8_t flags = shown;
    // Change it on a jump, such as a respawn, or when the id is reused: clients then do not glide.
    std::uint8_t generation = 0;
    Colour tint = white;
    Point position = {};  // The centre. For a child, the offset that the parent's rotation turns.
    float rotation = 0;   // Degrees, clockwise. A child's is not added to its parent's.
    float scale = 1;      // A child's is multiplied by its parent's.

    [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
    void set(Flag flag, bool on) {
        flags = static_cast<std::uint8_t>(on ? flags | flag : flags & ~flag);
    }
    bool operator==(const Entity&) const = default;
};

inline constexpr std::size_t max_hud_values = 4;

enum class PlayerStatus : std::uint8_t { playing, out, finished };

// A player's row in the player list, and what only that player and its spectators are sent.
struct PlayerView {
    Slot slot = 0;
    EntityId entity = no_entity;  // Where the name is drawn, and what "near" is measured from.
    PlayerStatus status = PlayerStatus::playing;
    std::int32_t score = 0;

    Point camera = {};                               // The view's top-left corner, looking ahead.
    Point steady_camera = {};                        // The same without lookahead.
    std::array<std::int32_t, max_hud_values> hud{};  // Described by Stage::hud.

    bool operator==(const PlayerView&) const = default;
};

enum class Phase : std::uint8_t { playing, countdown, results };

// All that a client needs to draw one tick, given the level's Stage.
struct Scene {
    // By ascending id. A child's id is above its parent's, with only siblings between them, and a
    // parent has at most 15 children.
    std::vector<Entity> entities;
    std::vector<PlayerView> players;  // By ascending slot.
    Phase phase = Phase::playing;
    std::uint8_t seconds_left = 0;  // Of the countdown or the results.

    void clear();  // Keeps the capacity, so posing allocates nothing in a steady tick.
    [[nodiscard]] const Entity* entity(EntityId id) const;
    [[nodiscard]] const PlayerView* player(Slot slot) const;
    bool operator==(const Scene&) const = default;
};

// Not public. Sorts a scene, and throws std::logic_error if it breaks one of the rules above. The
// host calls it after every pose, so a game may add entities and players in any order.
void put_in_order(Scene& scene);

// Where an entity is drawn once its parent is taken into account.
struct Placement {
    Point position;
    float rotation = 0;
    float scale = 1;
};
Placement place(const Entity& entity, const Scene& scene);

}  // namespace tickline
