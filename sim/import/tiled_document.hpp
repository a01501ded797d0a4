#pragma once

// One of Tiled's files, and the plain values in it. Everything here throws a Refusal.

#include <optional>
#include <pugixml.hpp>

#include "sim/import/game_folders.hpp"
#include "tickline/map.hpp"

namespace tickline::tiled {

// A map, a tileset or a template, saved as XML or as JSON. It always reads as XML.
class Document {
public:
    Document(GameFolders& folders, std::filesystem::path file, const char* kind);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] pugi::xml_node root() const { return xml_.document_element(); }

private:
    std::filesystem::path file_;
    pugi::xml_document xml_;
};

// Groups, templates and tiles hand their properties on, so a small file could ask for much memory.
class CopyBudget {
public:
    void spend(std::size_t bytes);
    void spend(const Properties& properties);

private:
    std::size_t spent_ = 0;
};

void check_depth(int depth);

std::optional<double> parse_number(std::string_view text);
std::optional<Colour> parse_colour(std::string_view text);  // #RRGGBB or #AARRGGBB.

// An attribute that is absent gives the fallback.
std::string_view text_of(pugi::xml_node node, const char* name);
std::string_view type_of(pugi::xml_node node);  // Which Tiled 1.9 calls its class.
bool is_visible(pugi::xml_node node);
double number_of(pugi::xml_node node, const char* name, double fallback = 0);  // Up to a million.
std::int64_t integer_of(pugi::xml_node node, const char* name, std::int64_t min, std::int64_t max,
                        std::int64_t fallback = 0);
std::optional<Colour> colour_of(pugi::xml_node node, const char* name);
// Those of `node`, and the inherited ones that it does not set itself.
Properties properties_of(pugi::xml_node node, CopyBudget& budget, const Properties& inherited = {});

}  // namespace tickline::tiled
