#include "tickline/detail/field_lister.hpp"

#include <algorithm>

namespace tickline {

void FieldLister::enter(std::string_view step) {
    levels_.push_back({path_.size()});
    path_ += step;
}

void FieldLister::enter_field() {
    Level& level = levels_.back();
    const std::size_t comma = std::min(level.names.find(','), level.names.size());
    std::string name{level.names.substr(0, comma)};
    level.names.remove_prefix(std::min(comma + 1, level.names.size()));
    std::erase(name, ' ');
    if (name.empty()) name = std::to_string(level.count);
    ++level.count;
    enter(path_.empty() ? name : '.' + name);
}

void FieldLister::enter_item(std::size_t index) {
    enter('[' + std::to_string(index) + ']');
}

void FieldLister::leave() {
    path_.resize(levels_.back().path_size);
    levels_.pop_back();
}

void FieldLister::add(decltype(Field::value) value) {
    fields_.push_back({path_, std::move(value)});
}

}  // namespace tickline
