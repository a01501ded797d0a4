#include "sim/import/tiled_document.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/import/json_files.hpp"
#include "sim/import/refusal.hpp"
#include "sim/limits.hpp"

namespace tickline::tiled {
namespace {

// What a property's text says, whichever type was chosen for it: JSON keeps none for members.
std::optional<double> meaning_of(std::string_view text) {
    if (equal_ignoring_case(text, "true")) return 1;
    if (equal_ignoring_case(text, "false")) return 0;
    if (const auto colour = parse_colour(text)) return *colour;
    return parse_number(text);
}

void list_properties(pugi::xml_node owner, const std::string& prefix, int depth, CopyBudget& budget,
                     std::vector<Property>& into) {
    check_depth(depth);
    for (const pugi::xml_node property : owner.child("properties").children("property")) {
        const std::string name = prefix + std::string{text_of(property, "name")};
        budget.spend(name.size());
        const std::string_view type = text_of(property, "type");
        if (type == "list") refuse("{} is a list, which is not supported", named("property", name));
        if (type == "class") {
            list_properties(property, name + '.', depth + 1, budget, into);
            continue;
        }
        // A text of several lines is the element's content.
        const char* text = property.attribute("value").as_string(property.child_value());
        // Misread, either would take a level's walls away without a word.
        if (name != "solid" && equal_ignoring_case(name, "solid")) {
            refuse("{} has to be written \"solid\"", named("property", name));
        }
        if (name == "solid" && !meaning_of(text)) {
            refuse("{} is \"{}\", which is neither true nor false", named("property", name),
                   excerpt(text));
        }
        into.push_back({name, text, meaning_of(text)});
    }
}

}  // namespace

Document::Document(GameFolders& folders, std::filesystem::path file, const char* kind)
    : file_(std::move(file)) {
    const std::string text = folders.read(file_);
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string::npos) refuse("is empty");
    if (text[first] == '{') {
        restate_as_xml(text, kind, xml_);
    } else if (text[first] != '<') {
        refuse("is neither XML nor JSON; save it from Tiled as a .tmx or .tmj map");
    } else if (const auto parsed = xml_.load_buffer(text.data(), text.size(), pugi::parse_default,
                                                    pugi::encoding_utf8);
               parsed.status != pugi::status_ok) {
        const auto before =
            std::string_view{text}.substr(0, static_cast<std::size_t>(parsed.offset));
        throw TextError(static_cast<std::uint32_t>(1 + std::ranges::count(before, '\n')),
                        fmt::format("is not valid XML: {}", parsed.description()));
    }
    if (std::string_view{root().name()} != kind) {
        refuse("holds a \"{}\", where a {} is wanted", excerpt(root().name()), kind);
    }
}

void CopyBudget::spend(std::size_t bytes) {
    constexpr std::size_t max_bytes = 16 << 20;
    spent_ += bytes;
    if (spent_ > max_bytes) refuse("the map's objects and properties come to more than 16 MiB");
}

void CopyBudget::spend(const Properties& properties) {
    for (const Property& it : properties.all) spend(sizeof it + it.name.size() + it.text.size());
}

void check_depth(int depth) {
    constexpr int max_depth = 32;
    if (depth > max_depth) refuse("is nested more than {} deep", max_depth);
}

std::optional<double> parse_number(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole_text = error == std::errc{} && end == text.data() + text.size();
    return whole_text && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

std::optional<Colour> parse_colour(std::string_view text) {
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
    std::uint32_t argb = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + 1, end, argb, 16).ptr != end) return std::nullopt;
    return (argb << 8U) | (text.size() == 7 ? 0xFF : argb >> 24U);
}

std::string_view text_of(pugi::xml_node node, const char* name) {
    return node.attribute(name).value();
}

std::string_view type_of(pugi::xml_node node) {
    return text_of(node, text_of(node, "type").empty() ? "class" : "type");
}

bool is_visible(pugi::xml_node node) {
    return node.attribute("visible").as_bool(true);
}

double number_of(pugi::xml_node node, const char* name, double fallback) {
    if (node.attribute(name).empty()) return fallback;
    const auto number = parse_number(text_of(node, name));
    if (number && std::abs(*number) <= max_map_pixels) return *number;
    refuse("{0} must be a number from -{1} to {1}, but is \"{2}\"", name, max_map_pixels,
           excerpt(text_of(node, name)));
}

std::int64_t integer_of(pugi::xml_node node, const char* name, std::int64_t min, std::int64_t max,
                        std::int64_t fallback) {
    const bool absent = node.attribute(name).empty();
    const auto number = absent ? static_cast<double>(fallback) : parse_number(text_of(node, name));
    if (number && *number == std::trunc(*number) && *number >= static_cast<double>(min) &&
        *number <= static_cast<double>(max)) {
        return static_cast<std::int64_t>(*number);
    }
    refuse("{} must be a whole number from {} to {}, but is {}", name, min, max,
           absent ? "missing" : '"' + excerpt(text_of(node, name)) + '"');
}

std::optional<Colour> colour_of(pugi::xml_node node, const char* name) {
    const std::string_view text = text_of(node, name);
    const auto colour = parse_colour(text);
    if (colour || text.empty()) return colour;
    refuse("{} must be #RRGGBB or #AARRGGBB, but is \"{}\"", name, excerpt(text));
}

Properties properties_of(pugi::xml_node node, CopyBudget& budget, const Properties& inherited) {
    Properties properties;
    std::vector<Property>& all = properties.all;
    list_properties(node, "", 0, budget, all);
    all.insert(all.end(), inherited.all.begin(), inherited.all.end());
    budget.spend(properties);
    // The first of a name stays.
    std::map<std::string, Property> by_name;
    for (Property& property : all) by_name.try_emplace(property.name, property);
    all.clear();
    for (auto& [name, property] : by_name) all.push_back(std::move(property));
    return properties;
}

}  // namespace tickline::tiled
