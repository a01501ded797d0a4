#include "tools/admin/table.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "base/plain_text.hpp"

namespace tickline {

std::string cell_text(const nlohmann::ordered_json& value) {
    if (value.is_string()) return printable(value.get<std::string>());
    if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
    if (value.is_array()) return std::to_string(value.size());
    return value.is_null() ? "-" : value.dump();
}

void print_table(const nlohmann::ordered_json& rows, const std::vector<std::string>& keys) {
    std::vector<std::string> lines(rows.size() + 1);
    for (const std::string& key : keys) {
        std::vector<std::string> column{boost::to_upper_copy(key)};
        for (const auto& row : rows)
            column.push_back(cell_text(row.value(key, nlohmann::ordered_json{})));
        const std::size_t width = std::ranges::max(column, {}, &std::string::size).size() + 2;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            lines[i] += &key == &keys.back() ? column[i] : fmt::format("{:<{}}", column[i], width);
        }
    }
    for (const std::string& line : lines) fmt::print("{}\n", line);
}

void print_fields(const nlohmann::ordered_json& object) {
    for (const auto& item : object.items()) {
        fmt::print("{:<15}{}\n", printable(item.key()), cell_text(item.value()));
    }
}

}  // namespace tickline
