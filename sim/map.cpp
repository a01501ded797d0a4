#include "tickline/map.hpp"

#include <algorithm>
#include <limits>

namespace tickline {
namespace {

template <class T>
T property_as(const Property* property, T fallback) {
    if (property == nullptr || !property->number) return fallback;
    const double value = *property->number;
    const bool fits =
        value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
    return fits ? static_cast<T>(value) : fallback;
}

}  // namespace

const Property* Properties::find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(all, name, {}, &Property::name);
    return found != all.end() && found->name == name ? &*found : nullptr;
}

std::string_view Properties::text(std::string_view name, std::string_view fallback) const {
    const Property* property = find(name);
    return property != nullptr ? property->text : fallback;
}

float Properties::number(std::string_view name, float fallback) const {
    return property_as(find(name), fallback);
}

std::int32_t Properties::integer(std::string_view name, std::int32_t fallback) const {
    return property_as(find(name), fallback);
}

bool Properties::boolean(std::string_view name, bool fallback) const {
    return property_as(find(name), fallback ? 1.0 : 0.0) != 0;
}

Colour Properties::colour(std::string_view name, Colour fallback) const {
    return property_as(find(name), fallback);
}

Box Map::bounds() const {
    const Point half{static_cast<float>(columns * tile_width) / 2,
                     static_cast<float>(rows * tile_height) / 2};
    return {origin + half, half};
}

const MapLayer* Map::layer(std::string_view name) const {
    const auto found = std::ranges::find(layers, name, &MapLayer::name);
    return found != layers.end() ? &*found : nullptr;
}

const MapTile* Map::tile_at(const MapLayer& in, Cell cell) const {
    const std::uint16_t shown = in.picture.grid.at(cell.column, cell.row);
    return shown != 0 ? &tiles[in.kinds[shown - 1U]] : nullptr;
}

const MapObject* Map::object(std::string_view name) const {
    const auto found = std::ranges::find(objects, name, &MapObject::name);
    return found != objects.end() ? &*found : nullptr;
}

std::vector<const MapObject*> Map::objects_of(std::string_view type) const {
    std::vector<const MapObject*> found;
    for (const MapObject& candidate : objects) {
        if (candidate.type == type) found.push_back(&candidate);
    }
    return found;
}

SolidTiles Map::solid(std::string_view property) const {
    SolidTiles walls{origin, tile_width, tile_height, columns, rows};
    walls.cells.resize(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
    for (const MapLayer& each : layers) {
        const bool whole_layer = each.properties.boolean(property);
        std::vector<std::uint8_t> is_solid{0};
        for (const std::uint32_t kind : each.kinds) {
            is_solid.push_back(tiles[kind].properties.boolean(property, whole_layer) ? 1 : 0);
        }
        std::size_t index = 0;
        for (const std::uint16_t shown : each.picture.grid.cells()) {
            walls.cells[index++] |= is_solid[shown];
        }
    }
    return walls;
}

void Map::draw_on(Stage& stage) const {
    const std::size_t first_sprite = stage.sprites.size();
    stage.sprites.insert(stage.sprites.end(), sprites.begin(), sprites.end());
    if (background) stage.background = *background;
    for (const MapLayer& each : layers) {
        if (!each.visible) continue;
        for (Tile& tile : stage.tile_layers.emplace_back(each.picture).tiles) {
            tile.sprite = static_cast<std::uint16_t>(tile.sprite + first_sprite);
        }
    }
}

}  // namespace tickline
