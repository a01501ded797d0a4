#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace tickline {

// A JSON value as one cell: text that is safe to print, yes or no, or the length of a list.
std::string cell_text(const nlohmann::ordered_json& value);

// A row for each object and a column for each key.
void print_table(const nlohmann::ordered_json& rows, const std::vector<std::string>& keys);
// A line for each of the object's keys.
void print_fields(const nlohmann::ordered_json& object);

}  // namespace tickline
