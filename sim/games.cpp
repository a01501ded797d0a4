#include "tickline/games.hpp"

namespace tickline {

const GameType* Games::newest(std::string_view name) const {
    const GameType* found = nullptr;
    for (const GameType* type : types_) {
        if (type->name != name) continue;
        if (found == nullptr || type->rules_version > found->rules_version) found = type;
    }
    return found;
}

const GameType* Games::find(std::string_view name, std::uint32_t rules_version) const {
    for (const GameType* type : types_) {
        if (type->name == name && type->rules_version == rules_version) return type;
    }
    return nullptr;
}

}  // namespace tickline
