#include "sim/import/tiled_tilesets.hpp"

#include <algorithm>

#include "sim/import/refusal.hpp"
#include "sim/import/tiled_cells.hpp"
#include "sim/limits.hpp"

namespace tickline::tiled {
namespace {

std::int32_t pixels_of(pugi::xml_node node, const char* name, std::int32_t min,
                       std::int32_t fallback = 0) {
    return static_cast<std::int32_t>(integer_of(node, name, min, max_tile_side, fallback));
}

std::uint32_t tile_id_of(pugi::xml_node node, const char* name) {
    return static_cast<std::uint32_t>(integer_of(node, name, 0, gid_tile_bits, -1));
}

struct Piece {
    std::int32_t x, y, width, height;
};

// Like Tiled, this goes by the picture as it is now and not by the columns that were saved.
std::optional<Piece> piece_of_sheet(pugi::xml_node tileset, const Sheet& sheet, std::uint32_t id) {
    const std::int32_t width = pixels_of(tileset, "tilewidth", 1);
    const std::int32_t height = pixels_of(tileset, "tileheight", 1);
    const std::int32_t margin = pixels_of(tileset, "margin", 0);
    const std::int32_t spacing = pixels_of(tileset, "spacing", 0);
    const std::int32_t columns = (sheet.width - margin + spacing) / (width + spacing);
    const std::int32_t rows = (sheet.height - margin + spacing) / (height + spacing);
    const auto index = static_cast<std::int32_t>(id);
    if (columns < 1 || index / columns >= rows) return std::nullopt;
    return Piece{margin + (index % columns * (width + spacing)),
                 margin + (index / columns * (height + spacing)), width, height};
}

std::optional<Piece> piece_of_own_picture(pugi::xml_node tile, const Sheet& sheet) {
    const Piece piece{pixels_of(tile, "x", 0), pixels_of(tile, "y", 0),
                      pixels_of(tile, "width", 1, sheet.width),
                      pixels_of(tile, "height", 1, sheet.height)};
    const bool fits =
        piece.x + piece.width <= sheet.width && piece.y + piece.height <= sheet.height;
    return fits ? std::optional{piece} : std::nullopt;
}

std::uint16_t sprite_index(std::vector<AssetName>& sprites, const std::string& name) {
    const auto index = std::ranges::find(sprites, name, &AssetName::name) - sprites.begin();
    if (index == std::ssize(sprites)) sprites.push_back({name});
    if (sprites.size() > max_stage_sprites) {
        refuse("the map shows more than {} pictures", max_stage_sprites);
    }
    return static_cast<std::uint16_t>(index);
}

}  // namespace

Tileset::Tileset(Import& import, std::shared_ptr<const Document> document, pugi::xml_node node)
    : import_(import),
      document_(std::move(document)),
      node_(node),
      image_(node.child("image")),
      name_(text_of(node, "name")) {
    within(named("tileset", name_), [&] {
        const pugi::xml_node offset = node.child("tileoffset");
        offset_ = {static_cast<float>(pixels_of(offset, "x", -max_tile_side)),
                   static_cast<float>(pixels_of(offset, "y", -max_tile_side))};
        for (const pugi::xml_node each : node.children("tile"))
            tiles_[tile_id_of(each, "id")] = each;
    });
}

pugi::xml_node Tileset::tile(std::uint32_t id) const {
    const auto found = tiles_.find(id);
    return found != tiles_.end() ? found->second : pugi::xml_node{};
}

Point Tileset::size_of(std::uint32_t id) const {
    const auto side = [&](const char* name, const char* of_tileset) {
        const double of_picture =
            number_of(tile(id).child("image"), name, number_of(node_, of_tileset));
        return static_cast<float>(number_of(tile(id), name, of_picture));
    };
    return {side("width", "tilewidth"), side("height", "tileheight")};
}

MapTile Tileset::describe(std::uint32_t id) const {
    MapTile described{name_, id, std::string{type_of(tile(id))},
                      properties_of(tile(id), import_.budget)};
    import_.budget.spend(sizeof described + name_.size() + described.type.size());
    return described;
}

std::uint32_t Tileset::kind_of(std::uint32_t id) {
    std::vector<MapTile>& all = import_.map.tiles;
    const auto [known, is_new] = kinds_.try_emplace(id, static_cast<std::uint32_t>(all.size()));
    if (!is_new) return known->second;
    all.push_back(describe(id));
    if (!tile(id).child("objectgroup").child("object").empty() &&
        !std::exchange(warned_of_shapes_, true)) {
        import_.warnings.push_back(fmt::format(
            "{}: the collision shapes of tiles are not supported; a cell is solid as a whole, by "
            "the property \"solid\"",
            named("tileset", name_)));
    }
    return known->second;
}

const Sheet& Tileset::sheet_of(pugi::xml_node image) {
    if (const auto known = sheets_.find(image); known != sheets_.end()) return known->second;
    const std::string source{text_of(image, "source")};
    if (source.empty() || source.starts_with("data:")) {
        refuse("an embedded picture is not supported; save it as a PNG file");
    }
    if (!text_of(image, "trans").empty()) {
        refuse("a transparent colour is not supported; make those pixels transparent in the PNG");
    }
    return sheets_[image] = within(named("picture", source), [&] {
               return import_.folders.sheet(document_->file(), source);
           });
}

Tile Tileset::picture_of(std::uint32_t id) {
    const pugi::xml_node image = image_.empty() ? tile(id).child("image") : image_;
    if (image.empty()) refuse("has no tile {}", id);
    const Sheet& sheet = sheet_of(image);
    const auto piece =
        image_.empty() ? piece_of_own_picture(tile(id), sheet) : piece_of_sheet(node_, sheet, id);
    if (!piece) {
        refuse("tile {} lies outside its picture of {} by {} pixels", id, sheet.width,
               sheet.height);
    }
    if (text_of(node_, "tilerendersize") == "grid" &&
        (piece->width != import_.map.tile_width || piece->height != import_.map.tile_height)) {
        refuse("the tile render size \"Map Grid Size\" is not supported");
    }
    return {.sprite = sprite_index(import_.map.sprites, sheet.sprite),
            .x = static_cast<std::uint16_t>(piece->x),
            .y = static_cast<std::uint16_t>(piece->y),
            .width = static_cast<std::uint16_t>(piece->width),
            .height = static_cast<std::uint16_t>(piece->height),
            .offset_x = static_cast<std::int16_t>(offset_.x),
            .offset_y = static_cast<std::int16_t>(offset_.y)};
}

std::vector<Tile> Tileset::frames_of(std::uint32_t id) {
    return within(named("tileset", name_), [&] {
        std::vector<Tile> frames;
        for (const pugi::xml_node frame : tile(id).child("animation").children("frame")) {
            if (frames.size() == UINT8_MAX) refuse("tile {} has more than 255 frames", id);
            frames.push_back(picture_of(tile_id_of(frame, "tileid")));
            frames.back().ms =
                static_cast<std::uint16_t>(integer_of(frame, "duration", 0, UINT16_MAX));
        }
        if (frames.empty()) frames.push_back(picture_of(id));
        frames.front().frames = static_cast<std::uint8_t>(frames.size());
        return frames;
    });
}

Tilesets::Tilesets(Import& import, std::shared_ptr<const Document> document)
    : import_(import), document_(std::move(document)) {
    for (const pugi::xml_node node : document_->root().children("tileset")) {
        const auto first = integer_of(node, "firstgid", 1, gid_tile_bits);
        by_first_gid_[static_cast<std::uint32_t>(first)].node = node;
    }
}

Tilesets::Found Tilesets::find(std::uint32_t gid) {
    gid &= gid_tile_bits;
    const auto after = by_first_gid_.upper_bound(gid);
    if (after == by_first_gid_.begin()) refuse("tile {} is in none of the tilesets", gid);
    auto& [first, entry] = *std::prev(after);
    if (!entry.tileset) entry.tileset = open(entry.node);
    return {*entry.tileset, gid - first};
}

std::shared_ptr<Tileset> Tilesets::open(pugi::xml_node node) {
    const std::string source{text_of(node, "source")};
    if (source.empty()) return std::make_shared<Tileset>(import_, document_, node);
    return within(excerpt(source), [&] {
        const std::filesystem::path file = import_.folders.find(document_->file(), source);
        std::shared_ptr<Tileset>& tileset = import_.tileset_files[file];
        if (!tileset) {
            const auto document =
                std::make_shared<const Document>(import_.folders, file, "tileset");
            tileset = std::make_shared<Tileset>(import_, document, document->root());
        }
        return tileset;
    });
}

}  // namespace tickline::tiled
