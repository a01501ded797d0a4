// After the mark come the maps, each a name and the fields that map_fields() lists. Numbers are
// little-endian at their own width, a text or a list opens with its length in 32 bits, and an
// optional value with a byte that says whether it is there. sim/tiles.cpp packs the grids.

#include "sim/level/level_maps.hpp"

#include <algorithm>
#include <cmath>

#include "sim/limits.hpp"
#include "tickline/state.hpp"

namespace tickline {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view maps_mark = "\0maps 1\0"sv;  // No TOML holds a NUL.

void map_fields(auto& io, Point& it) {
    io(it.x, it.y);
}
void map_fields(auto& io, AssetName& it) {
    io(it.name, it.fallback);
}
void map_fields(auto& io, Property& it) {
    io(it.name, it.text, it.number);
}
void map_fields(auto& io, MapTile& it) {
    io(it.tileset, it.id, it.type, it.properties.all);
}
void map_fields(auto& io, Tile& it) {
    io(it.sprite, it.x, it.y, it.width, it.height, it.offset_x, it.offset_y, it.flips, it.frames,
       it.ms);
}
void map_fields(auto& io, TileLayer& it) {
    io(it.layer, it.tile_width, it.tile_height, it.position, it.parallax, it.tint, it.tiles,
       it.grid);
}
void map_fields(auto& io, MapLayer& it) {
    io(it.name, it.visible, it.properties.all, it.picture, it.kinds);
}
void map_fields(auto& io, MapObject& it) {
    io(it.id, it.name, it.type, it.layer, it.shape, it.visible, it.box.centre, it.box.half,
       it.rotation, it.points, it.text, it.properties.all);
}
void map_fields(auto& io, Map& it) {
    io(it.origin, it.tile_width, it.tile_height, it.columns, it.rows, it.background,
       it.properties.all, it.sprites, it.tiles, it.layers, it.objects);
}

class MapWriter {
public:
    void operator()(auto&&... fields) { (write(fields), ...); }
    [[nodiscard]] std::string text() const { return {out_.bytes().begin(), out_.bytes().end()}; }

private:
    template <class T>
    void write(T& value) {
        if constexpr (Scalar<T>) {
            out_(value);
        } else if constexpr (requires { value.size(); }) {
            out_(static_cast<std::uint32_t>(value.size()));
            for (auto& item : value) write(item);
        } else {
            map_fields(*this, value);
        }
    }
    template <class T>
    void write(std::optional<T>& value) {
        out_(value.has_value());
        if (value) write(*value);
    }
    void write(TileGrid& grid) { (*this)(grid.columns(), grid.rows(), grid.packed()); }

    StateWriter out_;
};

class MapReader {
public:
    MapReader(std::string_view bytes, std::int64_t& cells)
        : in_({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}), cells_(cells) {}

    void operator()(auto&... fields) { (read(fields), ...); }
    [[nodiscard]] bool ok() const { return in_.ok(); }
    [[nodiscard]] bool finished() const { return in_.finished(); }

private:
    template <class T>
    void read(T& value) {
        if constexpr (Scalar<T>) {
            in_(value);
            if constexpr (std::is_floating_point_v<T>) {
                if (!std::isfinite(value)) in_.fail();
            }
        } else if constexpr (requires { value.size(); }) {
            std::uint32_t count = 0;
            in_(count);
            while (ok() && value.size() < count) {
                value.push_back({});
                read(value.back());
            }
        } else {
            map_fields(*this, value);
        }
    }
    template <class T>
    void read(std::optional<T>& value) {
        bool present = false;
        in_(present);
        if (present) read(value.emplace());
    }
    void read(TileGrid& grid) {
        std::int32_t columns = 0;
        std::int32_t rows = 0;
        std::vector<std::uint8_t> packed;
        in_(columns, rows, packed);
        if (!ok()) return;
        cells_ += std::int64_t{columns} * rows;
        auto found =
            cells_ <= max_tile_cells ? TileGrid::unpack(columns, rows, packed) : std::nullopt;
        if (found) {
            grid = std::move(*found);
        } else {
            in_.fail();
        }
    }

    StateReader in_;
    std::int64_t& cells_;
};

// What the members of Map rely on. The picture is checked later, as part of a stage.
bool holds_together(const Map& map) {
    const auto side_fits = [](std::int32_t cells, std::int32_t pixels) {
        return cells >= 0 && pixels >= 1 && pixels <= max_tile_side &&
               std::int64_t{cells} * pixels <= max_map_pixels;
    };
    const auto layer_fits = [&](const MapLayer& layer) {
        const TileGrid& grid = layer.picture.grid;
        return grid.columns() == map.columns && grid.rows() == map.rows &&
               grid.highest() <= layer.kinds.size() &&
               std::ranges::all_of(layer.kinds, [&](auto kind) { return kind < map.tiles.size(); });
    };
    const auto known_shape = [](const MapObject& it) { return it.shape <= MapObject::Shape::text; };
    return side_fits(map.columns, map.tile_width) && side_fits(map.rows, map.tile_height) &&
           std::int64_t{map.columns} * map.rows <= max_tile_cells &&
           std::ranges::all_of(map.layers, layer_fits) &&
           std::ranges::all_of(map.objects, known_shape);
}

}  // namespace

std::string_view LevelMaps::toml_of(std::string_view text) {
    return text.substr(0, text.find(maps_mark));
}

bool LevelMaps::unfold(std::string_view text) {
    text.remove_prefix(toml_of(text).size());
    return text.empty() ||
           (text.size() <= max_folded_map_bytes && read_maps(text.substr(maps_mark.size())));
}

std::string_view LevelMaps::add(const std::string& name, Map map) {
    if (maps_.size() == max_level_maps) return "a level may name at most 16 maps";
    MapWriter out;
    out(name, map);
    const std::string bytes = out.text();
    if (folded_.empty()) folded_ = maps_mark;
    if (folded_.size() + bytes.size() > max_folded_map_bytes) {
        return "the maps of a level may pack into at most 3 MiB";
    }
    folded_ += bytes;
    // Read back, so that the server plays on exactly what its clients and recordings get.
    return read_maps(bytes) ? "" : "the maps of a level may have at most 16,777,216 cells in all";
}

const Map* LevelMaps::find(const std::string& name) const {
    const auto found = maps_.find(name);
    return found != maps_.end() ? &found->second : nullptr;
}

bool LevelMaps::read_maps(std::string_view bytes) {
    for (MapReader in{bytes, cells_}; !in.finished();) {
        std::string name;
        Map map;
        in(name, map);
        if (!in.ok() || !holds_together(map) || maps_.size() == max_level_maps) return false;
        if (!maps_.emplace(std::move(name), std::move(map)).second) return false;
    }
    return true;
}

}  // namespace tickline
