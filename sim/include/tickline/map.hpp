#pragma once

// A map drawn in Tiled, as a game's read_level gets it (docs/maps.md):
//
//     level.map = in.map("map");
//     level.walls = level.map.solid();
//     for (const MapObject* spawn : level.map.objects_of("spawn")) { ... spawn->box.centre ... }
//
// and in its stage(): level.map.draw_on(stage). Lengths are pixels, at the places that Tiled shows.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickline/collision.hpp"
#include "tickline/stage.hpp"

namespace tickline {

struct Property {
    std::string name;  // A member of a class is "property.member".
    std::string text;
    std::optional<double> number = {};  // Also 0 or 1, a colour's 0xRRGGBBAA, or an object's id.

    bool operator==(const Property&) const = default;
};

// Tiled's custom properties. One that is absent, or cannot be read as asked, gives the fallback.
struct Properties {
    std::vector<Property> all;  // Sorted by name.

    [[nodiscard]] const Property* find(std::string_view name) const;
    [[nodiscard]] std::string_view text(std::string_view name,
                                        std::string_view fallback = {}) const;
    [[nodiscard]] float number(std::string_view name, float fallback = 0) const;
    [[nodiscard]] std::int32_t integer(std::string_view name, std::int32_t fallback = 0) const;
    [[nodiscard]] bool boolean(std::string_view name, bool fallback = false) const;
    [[nodiscard]] Colour colour(std::string_view name, Colour fallback = white) const;

    bool operator==(const Properties&) const = default;
};

// What a tileset says of a tile that the map uses.
struct MapTile {
    std::string tileset;
    std::uint32_t id = 0;  // Within the tileset.
    std::string type;      // Which newer versions of Tiled call its class.
    Properties properties;

    bool operator==(const MapTile&) const = default;
};

// A tile layer. The offsets, opacity, visibility and properties of its groups are part of it.
struct MapLayer {
    std::string name;
    bool visible = true;
    Properties properties;
    TileLayer picture;                 // Its grid is as large as the map.
    std::vector<std::uint32_t> kinds;  // For each of the picture's tiles, an index into Map::tiles.

    bool operator==(const MapLayer&) const = default;
};

// Objects are not drawn: they are the game's to make something of.
struct MapObject {
    enum class Shape : std::uint8_t { rectangle, ellipse, point, polygon, polyline, tile, text };

    std::uint32_t id = 0;
    std::string name;
    std::string type;   // Or class. A tile object without one has its tile's.
    std::string layer;  // The name of its object layer.
    Shape shape = Shape::rectangle;
    bool visible = true;
    // Its true centre, and its size before it is turned about that. For a polygon or a polyline,
    // the box around its points.
    Box box;
    float rotation = 0;         // Degrees, clockwise. Points are turned already.
    std::vector<Point> points;  // Of a polygon or a polyline, in the world.
    std::string text;           // Of a text.
    Properties properties;      // With those of its template and its tile.

    bool operator==(const MapObject&) const = default;
};

struct Map {
    Point origin;  // The top-left corner, which only an infinite map has elsewhere than at 0.
    std::int32_t tile_width = 16;
    std::int32_t tile_height = 16;
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    std::optional<Colour> background;
    Properties properties;
    std::vector<AssetName> sprites;  // The pictures of its tilesets.
    std::vector<MapTile> tiles;
    std::vector<MapLayer> layers;    // From the bottom up.
    std::vector<MapObject> objects;  // In the file's order.

    [[nodiscard]] Box bounds() const;
    [[nodiscard]] const MapLayer* layer(std::string_view name) const;
    [[nodiscard]] const MapTile* tile_at(const MapLayer& in, Cell cell) const;  // Null if empty.
    [[nodiscard]] const MapObject* object(std::string_view name) const;
    [[nodiscard]] std::vector<const MapObject*> objects_of(std::string_view type) const;

    // The cells where any layer, shown or hidden, has a tile for which `property` is true. A tile
    // that lacks the property takes its layer's.
    [[nodiscard]] SolidTiles solid(std::string_view property = "solid") const;

    // Adds the visible layers, and their sprites after those that the stage has. Each lies in the
    // stage's layer that its property "layer" gives, or else in that of the one below it, from 0.
    void draw_on(Stage& stage) const;

    bool operator==(const Map&) const = default;
};

}  // namespace tickline
