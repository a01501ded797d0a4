#include "sim/import/tiled_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "sim/import/refusal.hpp"
#include "sim/import/tiled_cells.hpp"
#include "sim/import/tiled_objects.hpp"
#include "sim/limits.hpp"

namespace tickline::tiled {
namespace {

// How a layer looks, with all that the groups around it add.
struct Look {
    bool visible = true;
    Point offset = {};
    Point parallax = {1, 1};
    std::array<double, 4> tint = {1, 1, 1, 1};  // Red, green, blue and opacity.
    Properties properties = {};
};

Point point_of(pugi::xml_node node, const char* x, const char* y, double fallback = 0) {
    return {static_cast<float>(number_of(node, x, fallback)),
            static_cast<float>(number_of(node, y, fallback))};
}

Look look_of(pugi::xml_node layer, const Look& outer, CopyBudget& budget) {
    const Point parallax = point_of(layer, "parallaxx", "parallaxy", 1);
    Look look{outer.visible && is_visible(layer),
              outer.offset + point_of(layer, "offsetx", "offsety"),
              {outer.parallax.x * parallax.x, outer.parallax.y * parallax.y},
              outer.tint,
              properties_of(layer, budget, outer.properties)};
    if (std::max(std::abs(look.parallax.x), std::abs(look.parallax.y)) > 1000) {
        refuse("its parallax factor is beyond 1000");
    }
    const Colour tint = colour_of(layer, "tintcolor").value_or(white);
    for (std::size_t i = 0; i < 4; ++i) look.tint[i] *= ((tint >> (24 - (8 * i))) & 0xFFU) / 255.0;
    look.tint[3] *= std::clamp(number_of(layer, "opacity", 1), 0.0, 1.0);
    const std::string_view mode = text_of(layer, "mode");
    if (look.visible && !mode.empty() && mode != "normal") {
        refuse("the {} is not supported", named("blend mode", mode));
    }
    return look;
}

Colour colour_from(const std::array<double, 4>& shares) {
    Colour colour = 0;
    for (const double share : shares) {
        colour = (colour << 8U) | static_cast<Colour>(std::lround(share * 255));
    }
    return colour;
}

bool overhangs(const Tile& tile, const Map& map) {
    const bool turned = (tile.flips & Tile::diagonal) != 0;
    const std::int32_t width = turned ? tile.height : tile.width;
    const std::int32_t height = turned ? tile.width : tile.height;
    return tile.offset_x < 0 || tile.offset_x + width > map.tile_width || tile.offset_y > 0 ||
           height - tile.offset_y > map.tile_height;
}

class MapImport {
public:
    MapImport(GameFolders& folders, const std::filesystem::path& file)
        : import_{folders},
          document_(std::make_shared<const Document>(folders, file, "map")),
          root_(document_->root()),
          infinite_(root_.attribute("infinite").as_bool()),
          tilesets_(import_, document_),
          objects_(import_, *document_, tilesets_) {}

    ImportedMap run() {
        read_header();
        read_layers(root_, {}, 0);
        measure();
        for (PendingLayer& layer : pending_) {
            within(named("layer", layer.name), [&] { add_layer(std::move(layer)); });
        }
        return {std::make_shared<Map>(std::move(import_.map)), "", std::move(import_.warnings)};
    }

private:
    // An infinite map's size is known only after its last layer.
    struct PendingLayer {
        std::string name;
        Look look;
        std::vector<Chunk> chunks;
    };

    void read_header() {
        const std::string_view orientation = text_of(root_, "orientation");
        if (orientation != "orthogonal") {
            refuse("the {} is not supported; a map has to be orthogonal",
                   named("orientation", orientation));
        }
        Map& map = import_.map;
        map.tile_width =
            static_cast<std::int32_t>(integer_of(root_, "tilewidth", 1, max_tile_side));
        map.tile_height =
            static_cast<std::int32_t>(integer_of(root_, "tileheight", 1, max_tile_side));
        map.background = colour_of(root_, "backgroundcolor");
        map.properties = properties_of(root_, import_.budget);
    }

    void read_layers(pugi::xml_node group, const Look& outer, int depth) {
        check_depth(depth);
        for (const pugi::xml_node layer : group.children()) {
            const std::string_view kind = layer.name();
            if (kind != "layer" && kind != "objectgroup" && kind != "imagelayer" &&
                kind != "group") {
                continue;
            }
            const std::string name{text_of(layer, "name")};
            within(named(kind == "group" ? "group" : "layer", name), [&] {
                Look look = look_of(layer, outer, import_.budget);
                if (kind == "group") {
                    read_layers(layer, look, depth + 1);
                } else if (kind == "objectgroup") {
                    read_objects(layer, name, look);
                } else if (kind == "layer") {
                    if (pending_.size() == max_tile_layers) {
                        refuse("the map has more than {} tile layers", max_tile_layers);
                    }
                    pending_.push_back(
                        {name, std::move(look), chunks_of(layer, infinite_, cells_)});
                } else if (look.visible) {
                    refuse(
                        "an image layer is not supported; hide it, and give the stage a backdrop "
                        "or a prop");
                }
            });
        }
    }

    void read_objects(pugi::xml_node layer, const std::string& name, const Look& look) {
        for (const pugi::xml_node node : layer.children("object")) {
            MapObject object = within("object " + excerpt(text_of(node, "id")),
                                      [&] { return objects_.read(node, look.offset); });
            import_.budget.spend(name.size());
            object.layer = name;
            object.visible = object.visible && look.visible;
            import_.map.objects.push_back(std::move(object));
        }
    }

    // An infinite map is as large as its tiles reach.
    void measure() {
        Cell last{INT32_MIN, INT32_MIN};
        if (infinite_) {
            first_ = {INT32_MAX, INT32_MAX};
            const auto include = [&](std::int32_t column, std::int32_t row, std::uint32_t) {
                first_ = {std::min(first_.column, column), std::min(first_.row, row)};
                last = {std::max(last.column, column), std::max(last.row, row)};
            };
            for (const PendingLayer& layer : pending_) {
                for (const Chunk& chunk : layer.chunks) chunk.for_each_tile(include);
            }
            if (last.column < first_.column) {
                first_ = {0, 0};
                last = {-1, -1};
            }
        } else {
            last = {static_cast<std::int32_t>(integer_of(root_, "width", 1, max_map_pixels)) - 1,
                    static_cast<std::int32_t>(integer_of(root_, "height", 1, max_map_pixels)) - 1};
        }
        Map& map = import_.map;
        map.columns = last.column - first_.column + 1;
        map.rows = last.row - first_.row + 1;
        const auto reach = [](std::int64_t low, std::int64_t high) {
            return std::max({-low, high + 1, high + 1 - low});
        };
        if (reach(first_.column, last.column) * map.tile_width > max_map_pixels ||
            reach(first_.row, last.row) * map.tile_height > max_map_pixels) {
            refuse("reaches over more than {} pixels", max_map_pixels);
        }
        const std::int64_t layers = std::max<std::int64_t>(1, std::ssize(pending_));
        if (layers * map.columns * map.rows > max_tile_cells) {
            refuse("is {} by {} cells in {} layers, which is more than 16,777,216 in all",
                   map.columns, map.rows, layers);
        }
        map.origin = {static_cast<float>(first_.column * map.tile_width),
                      static_cast<float>(first_.row * map.tile_height)};
    }

    void add_layer(PendingLayer from) {
        Map& map = import_.map;
        const Look& look = from.look;
        MapLayer layer{std::move(from.name), look.visible, look.properties, {}, {}};
        TileLayer& picture = layer.picture;
        picture.layer = stage_layer(look.properties);
        picture.tile_width = static_cast<std::uint16_t>(map.tile_width);
        picture.tile_height = static_cast<std::uint16_t>(map.tile_height);
        // Parallax moves nothing while the view is centred on the map's parallax origin.
        const Point still = point_of(root_, "parallaxoriginx", "parallaxoriginy");
        picture.position = map.origin + look.offset -
                           Point{still.x * (1 - look.parallax.x), still.y * (1 - look.parallax.y)};
        picture.parallax = look.parallax;
        picture.tint = colour_from(look.tint);
        picture.grid = {map.columns, map.rows, cells_of(from.chunks, layer)};
        map.layers.push_back(std::move(layer));
    }

    std::uint8_t stage_layer(const Properties& properties) {
        if (const Property* given = properties.find("layer")) {
            const double number = given->number.value_or(-1);
            if (number < 0 || number > UINT8_MAX || number != std::trunc(number)) {
                refuse(R"(its property "layer" must be a whole number from 0 to 255, but is "{}")",
                       excerpt(given->text));
            }
            return static_cast<std::uint8_t>(number);
        }
        const std::vector<MapLayer>& below = import_.map.layers;
        return below.empty() ? std::uint8_t{0} : below.back().picture.layer;
    }

    std::vector<std::uint16_t> cells_of(const std::vector<Chunk>& chunks, MapLayer& layer) {
        const Map& map = import_.map;
        const std::int32_t count = map.columns * map.rows;
        std::vector<std::uint16_t> cells(static_cast<std::size_t>(count));
        std::unordered_map<std::uint32_t, std::uint16_t> shown_for;
        const auto place = [&](std::int32_t column, std::int32_t row, std::uint32_t gid) {
            const Cell cell{column - first_.column, row - first_.row};
            if (cell.column < 0 || cell.row < 0 || cell.column >= map.columns ||
                cell.row >= map.rows) {
                refuse("has a tile outside the map, at {}, {}", column, row);
            }
            std::uint16_t& shown = shown_for[gid];
            if (shown == 0) shown = add_tile(gid, layer);
            const std::int32_t index = (cell.row * map.columns) + cell.column;
            cells[static_cast<std::size_t>(index)] = shown;
        };
        for (const Chunk& chunk : chunks) chunk.for_each_tile(place);
        return cells;
    }

    // Returns what a cell holds to show it.
    std::uint16_t add_tile(std::uint32_t gid, MapLayer& layer) {
        const auto [tileset, id] = tilesets_.find(gid);
        std::vector<Tile>& tiles = layer.picture.tiles;
        const auto shown = static_cast<std::uint16_t>(tiles.size() + 1);
        const std::string_view order = text_of(root_, "renderorder");
        for (Tile frame : layer.visible ? tileset.frames_of(id) : std::vector<Tile>(1)) {
            if (++tiles_ > max_stage_tiles) {
                refuse("the map has more than {} different tiles in all layers", max_stage_tiles);
            }
            frame.flips = static_cast<std::uint8_t>(gid >> gid_flip_shift);
            if (!order.empty() && order != "right-down" && overhangs(frame, import_.map)) {
                refuse("the {} is not supported for tiles that overlap; choose Right Down",
                       named("tile render order", order));
            }
            tiles.push_back(frame);
            layer.kinds.push_back(tileset.kind_of(id));
        }
        return shown;
    }

    Import import_;
    std::shared_ptr<const Document> document_;
    pugi::xml_node root_;
    bool infinite_;
    Tilesets tilesets_;
    ObjectReader objects_;
    std::vector<PendingLayer> pending_;
    Cell first_;  // The top-left one, as Tiled counts.
    std::int64_t cells_ = 0;
    std::size_t tiles_ = 0;
};

}  // namespace

ImportedMap import_map(GameFolders& folders, const std::string& name) {
    try {
        return within(excerpt(name), [&] {
            return MapImport{folders, folders.find(folders.level(), name)}.run();
        });
    } catch (const Refusal& refusal) {
        return {nullptr, refusal.what()};
    }
}

}  // namespace tickline::tiled
