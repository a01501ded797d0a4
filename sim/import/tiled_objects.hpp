#pragma once

#include "sim/import/tiled_tilesets.hpp"

namespace tickline::tiled {

// Reads the objects of one map, with the templates that they name. Throws a Refusal.
class ObjectReader {
public:
    ObjectReader(Import& import, const Document& map, Tilesets& tilesets)
        : import_(import), map_(map), tilesets_(tilesets) {}

    // `offset` is that of the object's layer.
    MapObject read(pugi::xml_node node, Point offset);

private:
    struct Template {
        pugi::xml_node object;
        Tilesets tilesets;
    };

    Template* template_of(pugi::xml_node node);

    Import& import_;
    const Document& map_;
    Tilesets& tilesets_;
    std::map<std::filesystem::path, Template> templates_;
};

}  // namespace tickline::tiled
