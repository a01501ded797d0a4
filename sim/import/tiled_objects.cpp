#include "sim/import/tiled_objects.hpp"

#include <algorithm>
#include <cmath>

#include "sim/import/refusal.hpp"
#include "sim/limits.hpp"

namespace tickline::tiled {
namespace {

using Shape = MapObject::Shape;

// Tiled turns an object about the point that it saves as its position.
struct Pivot {
    Point position;
    double degrees = 0;

    [[nodiscard]] Point to_world(Point local) const {
        // Rounded, so that a quarter turn is exact.
        const auto rounded = [](double value) { return std::round(value * 0x1p40) / 0x1p40; };
        const double sin = rounded(std::sin(degrees * std::numbers::pi / 180));
        const double cos = rounded(std::cos(degrees * std::numbers::pi / 180));
        return {static_cast<float>(position.x + (local.x * cos) - (local.y * sin)),
                static_cast<float>(position.y + (local.x * sin) + (local.y * cos))};
    }
};

pugi::xml_node shape_element(pugi::xml_node object) {
    return object.find_child([](pugi::xml_node child) {
        return child.type() == pugi::node_element && std::string_view{child.name()} != "properties";
    });
}

Shape shape_named(std::string_view name) {
    if (name.empty()) return Shape::rectangle;
    if (name == "ellipse") return Shape::ellipse;
    if (name == "point") return Shape::point;
    if (name == "polygon") return Shape::polygon;
    if (name == "polyline") return Shape::polyline;
    if (name == "text") return Shape::text;
    refuse("the {} is not supported", named("shape", name));
}

// From "0,0 16,-8".
std::vector<Point> points_in(std::string_view text, const Pivot& pivot, CopyBudget& budget) {
    budget.spend(text.size());
    std::vector<Point> points;
    while (!text.empty()) {
        const std::string_view pair = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(pair.size() + 1, text.size()));
        if (pair.empty()) continue;
        const std::size_t comma = std::min(pair.find(','), pair.size() - 1);
        const auto x = parse_number(pair.substr(0, comma));
        const auto y = parse_number(pair.substr(comma + 1));
        if (!x || !y || std::max(std::abs(*x), std::abs(*y)) > max_map_pixels) {
            refuse("\"{}\" is not a point within a million pixels", excerpt(pair));
        }
        points.push_back(pivot.to_world({static_cast<float>(*x), static_cast<float>(*y)}));
    }
    return points;
}

Box box_around(const std::vector<Point>& points, Point otherwise) {
    Point low = points.empty() ? otherwise : points.front();
    Point high = low;
    for (const Point point : points) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    return {(low + high) * 0.5F, (high - low) * 0.5F};
}

// From a tile object's position to its centre.
Point centre_of_tile(const Tilesets::Found& tile, Point size) {
    std::string_view anchor = text_of(tile.tileset.node(), "objectalignment");
    if (anchor.empty() || anchor == "unspecified") anchor = "bottomleft";
    const auto towards = [](bool near, bool far) { return (near ? 0.5F : 0) - (far ? 0.5F : 0); };
    // The tileset's offset grows with the object.
    const Point natural = tile.tileset.size_of(tile.id);
    const Point offset = tile.tileset.offset();
    return {size.x * (towards(anchor.ends_with("left"), anchor.ends_with("right")) +
                      (offset.x / std::max(natural.x, 1.0F))),
            size.y * (towards(anchor.starts_with("top"), anchor.starts_with("bottom")) +
                      (offset.y / std::max(natural.y, 1.0F)))};
}

}  // namespace

ObjectReader::Template* ObjectReader::template_of(pugi::xml_node node) {
    const std::string source{text_of(node, "template")};
    if (source.empty()) return nullptr;
    return within(excerpt(source), [&] {
        const std::filesystem::path file = import_.folders.find(map_.file(), source);
        if (!templates_.contains(file)) {
            const auto document =
                std::make_shared<const Document>(import_.folders, file, "template");
            templates_.emplace(file,
                               Template{document->root().child("object"), {import_, document}});
        }
        return &templates_.at(file);
    });
}

MapObject ObjectReader::read(pugi::xml_node node, Point offset) {
    Template* model = template_of(node);
    const pugi::xml_node inherited = model != nullptr ? model->object : pugi::xml_node{};
    const auto giver = [&](const char* name) {
        return node.attribute(name).empty() ? inherited : node;
    };
    const auto length = [&](const char* name, float fallback = 0) {
        return static_cast<float>(number_of(giver(name), name, fallback));
    };
    const pugi::xml_node shape = shape_element(shape_element(node).empty() ? inherited : node);

    MapObject object;
    object.id = static_cast<std::uint32_t>(integer_of(node, "id", 0, UINT32_MAX));
    object.name = text_of(giver("name"), "name");
    object.type = type_of(type_of(node).empty() ? inherited : node);
    object.shape = shape_named(shape.name());
    object.visible = is_visible(giver("visible"));
    object.rotation = length("rotation");
    if (object.shape == Shape::text) object.text = shape.child_value();

    const Pivot pivot{Point{length("x"), length("y")} + offset, object.rotation};
    Point size{length("width"), length("height")};
    Point centre = size * 0.5F;
    if (const auto gid = integer_of(giver("gid"), "gid", 0, UINT32_MAX); gid != 0) {
        Tilesets& tilesets = model != nullptr && giver("gid") != node ? model->tilesets : tilesets_;
        const Tilesets::Found found = tilesets.find(static_cast<std::uint32_t>(gid));
        MapTile tile = found.tileset.describe(found.id);
        if (size == Point{}) size = found.tileset.size_of(found.id);
        centre = centre_of_tile(found, size);
        object.shape = Shape::tile;
        object.properties = std::move(tile.properties);
        if (object.type.empty()) object.type = std::move(tile.type);
    }
    object.box = {pivot.to_world(centre), size * 0.5F};
    if (object.shape == Shape::polygon || object.shape == Shape::polyline) {
        object.points = points_in(text_of(shape, "points"), pivot, import_.budget);
        object.box = box_around(object.points, pivot.position);
    }
    for (const pugi::xml_node owner : {inherited, node}) {
        object.properties = properties_of(owner, import_.budget, object.properties);
    }
    import_.budget.spend(sizeof object + object.name.size() + object.type.size() +
                         object.text.size());
    return object;
}

}  // namespace tickline::tiled
