#include "sim/import/json_files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/import/refusal.hpp"
#include "sim/import/tiled_document.hpp"

namespace tickline::tiled {
namespace {

using Json = nlohmann::json;
using pugi::xml_node;

Json parse_object(const std::string& text) {
    // Each costs some twenty times its text in memory. Brackets within strings do no harm here.
    constexpr std::ptrdiff_t max_structures = 1'000'000;
    if (std::ranges::count(text, '[') + std::ranges::count(text, '{') > max_structures) {
        refuse("has over {} lists and objects", max_structures);
    }
    try {
        Json root = Json::parse(text);
        if (root.is_object()) return root;
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        refuse("is not valid JSON: {:.200}", escaped(what.substr(what.find("] ") + 2)));
    }
    refuse("is not a JSON object");
}

std::string scalar_text(const Json& value) {
    if (value.is_structured()) refuse("has a list or an object where a plain value belongs");
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string member_text(const Json& object, const char* key) {
    return object.contains(key) ? scalar_text(object[key]) : "";
}

void set_attribute(xml_node node, const char* name, const std::string& text) {
    node.append_attribute(name).set_value(text.c_str());
}

void restate_property(const std::string& name, const Json& value, xml_node list, int depth) {
    check_depth(depth);
    xml_node property = list.append_child("property");
    set_attribute(property, "name", name);
    if (value.is_object()) {
        set_attribute(property, "type", "class");
        const xml_node members = property.append_child("properties");
        for (const auto& item : value.items()) {
            restate_property(item.key(), item.value(), members, depth + 1);
        }
    } else if (value.is_array()) {
        set_attribute(property, "type", "list");
    } else {
        set_attribute(property, "value", scalar_text(value));
    }
}

void restate_cells(const Json& cells, xml_node into) {
    std::string text = cells.is_array() ? "" : scalar_text(cells);
    if (cells.is_array()) {
        for (const Json& cell : cells) {
            text += cell.is_number_unsigned() ? std::to_string(cell.get<std::uint64_t>())
                                              : scalar_text(cell);
            text += ',';
        }
    }
    into.text().set(text.c_str());
}

void restate(const Json& object, xml_node into, int depth);

void restate_layer_data(const Json& layer, const std::string& key, xml_node into, int depth) {
    xml_node data = into.append_child("data");
    const std::string encoding = member_text(layer, "encoding");
    set_attribute(data, "encoding", encoding.empty() ? "csv" : encoding);
    set_attribute(data, "compression", member_text(layer, "compression"));
    if (key == "data") {
        restate_cells(layer[key], data);
        return;
    }
    for (const Json& chunk : layer[key]) restate(chunk, data.append_child("chunk"), depth + 1);
}

void restate_list(const std::string& key, const Json& list, xml_node into, int depth) {
    if (key == "polygon" || key == "polyline") {
        std::string points;
        for (const Json& point : list) {
            points += fmt::format("{},{} ", member_text(point, "x"), member_text(point, "y"));
        }
        set_attribute(into.append_child(key.c_str()), "points", points);
    } else if (key == "properties") {
        const xml_node properties = into.append_child("properties");
        for (const Json& item : list) {
            if (!item.contains("value")) refuse("has a property without a value");
            restate_property(member_text(item, "name"), item["value"], properties, depth);
        }
    } else if (key == "animation") {
        xml_node animation = into.append_child("animation");
        for (const Json& frame : list) restate(frame, animation.append_child("frame"), depth + 1);
    } else if (key == "layers") {
        for (const Json& layer : list) {
            const std::string type = member_text(layer, "type");
            restate(layer, into.append_child(type == "tilelayer" ? "layer" : type.c_str()),
                    depth + 1);
        }
    } else if (key == "tilesets" || key == "tiles" || key == "objects") {
        const std::string singular = key.substr(0, key.size() - 1);
        for (const Json& item : list) restate(item, into.append_child(singular.c_str()), depth + 1);
    }
}

void restate(const Json& object, xml_node into, int depth) {
    check_depth(depth);
    if (!object.is_object()) refuse("has a {} that is not a JSON object", excerpt(into.name()));
    const std::string_view kind = into.name();
    for (const auto& item : object.items()) {
        const std::string& key = item.key();
        const Json& value = item.value();
        if (kind == "chunk" && key == "data") {
            restate_cells(value, into);
        } else if (kind == "layer" && (key == "data" || key == "chunks")) {
            restate_layer_data(object, key, into, depth);
        } else if (value.is_array()) {
            restate_list(key, value, into, depth);
        } else if (value.is_object()) {
            if (key == "properties" || key == "tiles") {
                refuse("is in the JSON format from before Tiled 1.2; save it again");
            }
            restate(value, into.append_child(key.c_str()), depth + 1);
        } else if (key == "image") {
            const xml_node image = into.append_child("image");
            set_attribute(image, "source", scalar_text(value));
            set_attribute(image, "trans", member_text(object, "transparentcolor"));
        } else if (key == "ellipse" || key == "point" || key == "capsule") {
            if (scalar_text(value) == "true") into.append_child(key.c_str());
        } else if (key == "text") {
            into.text().set(scalar_text(value).c_str());
        } else {
            set_attribute(into, key.c_str(), scalar_text(value));
        }
    }
}

}  // namespace

void restate_as_xml(const std::string& json, const char* kind, xml_node document) {
    const Json root = parse_object(json);
    const std::string type = member_text(root, "type");
    restate(root, document.append_child(type.empty() ? kind : type.c_str()), 0);
}

std::map<std::string, std::string> sheets_in_manifest(const std::string& json) {
    const Json root = parse_object(json);
    std::map<std::string, std::string> sheets;
    if (!root.contains("sprites")) return sheets;
    for (const auto& item : root["sprites"].items()) {
        if (!item.value().contains("mask")) sheets[item.key()] = member_text(item.value(), "sheet");
    }
    return sheets;
}

}  // namespace tickline::tiled
