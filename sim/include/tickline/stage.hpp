#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tickline/scene.hpp"
#include "tickline/tiles.hpp"

namespace tickline {

// A key into the client's manifest, never a path. A client that lacks `name` uses `fallback`.
struct AssetName {
    std::string name;
    std::string fallback = {};

    bool operator==(const AssetName&) const = default;
};

// Fixed scenery: a sprite repeated over a rectangle, inside the border that its manifest entry
// gives.
struct Prop {
    std::uint16_t sprite = 0;
    std::uint8_t frame = 0;
    std::uint8_t layer = 0;  // Within a layer, props lie behind entities.
    Point position = {};     // Top-left corner.
    float width = 0;
    float height = 0;

    bool operator==(const Prop&) const = default;
};

// A picture as high as the view, repeated sideways.
struct Backdrop {
    std::uint16_t sprite = 0;
    std::uint8_t layer = 0;  // Within a layer, backdrops lie behind all else, in list order.
    float parallax = 0;      // The share of the camera's movement by which it scrolls.
    float drift = 0;         // Pixels a second by which it scrolls left on its own.

    bool operator==(const Backdrop&) const = default;
};

enum class HudStyle : std::uint8_t {
    number,  // The sprite and the value.
    icons,   // `max` sprites: frame 0 up to the value, frame 1 beyond it.
    bar,     // The sprite and a bar that is full at `max`.
};

struct HudField {
    std::string name;
    HudStyle style = HudStyle::number;
    std::uint16_t sprite = 0;
    std::int32_t max = 0;

    bool operator==(const HudField&) const = default;
};

// The part of the picture that a level fixes. It is sent once, at join. A level is refused if it
// has more than 1024 sprites, 256 sounds, 8192 props, 64 backdrops or 8192 pixels a side.
// docs/maps.md has the limits of tiles.
struct Stage {
    std::string title;
    std::uint16_t view_width = 400;
    std::uint16_t view_height = 300;
    Colour background = 0x000000FF;
    std::vector<AssetName> sprites = {};
    std::vector<AssetName> sounds = {};
    std::vector<Backdrop> backdrops = {};
    std::vector<Prop> props = {};
    std::vector<HudField> hud = {};  // At most max_hud_values.
    AssetName music = {};
    float music_volume = 0;        // 0 to 1.
    std::uint8_t blend_ticks = 0;  // Cross-fade between the frames of a player's entity; 0 is off.
    std::vector<TileLayer> tile_layers = {};
    std::string description = {};  // A sentence for the lobby, of at most 255 bytes.
    std::string help = {};  // The goal and what the keys do: at most 12 lines and 1024 bytes.

    bool operator==(const Stage&) const = default;
};

}  // namespace tickline
