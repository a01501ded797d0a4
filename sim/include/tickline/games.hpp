#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tickline/detail/erase.hpp"

namespace tickline {

// The games that a program knows. The first is assumed by a level file that names none.
// Old rules may be added beside new ones: the newest host, and the others replay and recover.
class Games {
public:
    // Adds G::Previous too. Throws std::logic_error if G::input() is past a limit of input.hpp.
    template <Game G>
    Games& add() {
        add_type(detail::game_type<G>());
        return *this;
    }

    // For the engine: like GameType, these three are not public.
    [[nodiscard]] const GameType* newest(std::string_view name) const;
    [[nodiscard]] const GameType* find(std::string_view name, std::uint32_t rules_version) const;
    [[nodiscard]] const std::vector<const GameType*>& all() const { return types_; }

private:
    void add_type(const GameType& type);

    std::vector<const GameType*> types_;
};

}  // namespace tickline
