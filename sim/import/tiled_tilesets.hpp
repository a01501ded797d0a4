#pragma once

// Tilesets, which are read only as far as a map uses them. Everything here throws a Refusal.

#include <map>
#include <memory>

#include "sim/import/tiled_document.hpp"

namespace tickline::tiled {

class Tileset;

// What the parts of one import share.
struct Import {
    GameFolders& folders;
    Map map = {};
    std::vector<std::string> warnings = {};
    CopyBudget budget = {};
    std::map<std::filesystem::path, std::shared_ptr<Tileset>> tileset_files = {};
};

class Tileset {
public:
    Tileset(Import& import, std::shared_ptr<const Document> document, pugi::xml_node node);

    [[nodiscard]] pugi::xml_node node() const { return node_; }
    [[nodiscard]] Point offset() const { return offset_; }
    [[nodiscard]] Point size_of(std::uint32_t id) const;
    [[nodiscard]] MapTile describe(std::uint32_t id) const;
    // The tile's index in Map::tiles, where it is added once.
    std::uint32_t kind_of(std::uint32_t id);
    // Its picture, or the frames of its animation. Their sheets are added to Map::sprites.
    std::vector<Tile> frames_of(std::uint32_t id);

private:
    [[nodiscard]] pugi::xml_node tile(std::uint32_t id) const;
    const Sheet& sheet_of(pugi::xml_node image);
    Tile picture_of(std::uint32_t id);

    Import& import_;
    std::shared_ptr<const Document> document_;
    pugi::xml_node node_;
    pugi::xml_node image_;  // None in a collection, where each tile has its own.
    std::string name_;
    Point offset_;
    std::map<std::uint32_t, pugi::xml_node> tiles_;
    std::map<std::uint32_t, std::uint32_t> kinds_;
    std::map<pugi::xml_node, Sheet> sheets_;
    bool warned_of_shapes_ = false;
};

// The tilesets that the gids of a map or a template refer to.
class Tilesets {
public:
    struct Found {
        Tileset& tileset;
        std::uint32_t id;
    };

    Tilesets(Import& import, std::shared_ptr<const Document> document);

    Found find(std::uint32_t gid);

private:
    struct Entry {
        pugi::xml_node node;
        std::shared_ptr<Tileset> tileset;
    };

    std::shared_ptr<Tileset> open(pugi::xml_node node);

    Import& import_;
    std::shared_ptr<const Document> document_;
    std::map<std::uint32_t, Entry> by_first_gid_;
};

}  // namespace tickline::tiled
