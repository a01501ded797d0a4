#pragma once

// All the JSON that an import reads. Both functions throw a Refusal.

#include <map>
#include <pugixml.hpp>
#include <string>

namespace tickline::tiled {

// Restates one of Tiled's JSON files in its XML format, so that only that has to be understood.
// `kind` is "map", "tileset" or "template", for a file that does not say.
void restate_as_xml(const std::string& json, const char* kind, pugi::xml_node document);

// The sheet of each sprite that has no mask.
std::map<std::string, std::string> sheets_in_manifest(const std::string& json);

}  // namespace tickline::tiled
