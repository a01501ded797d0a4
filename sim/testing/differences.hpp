#pragma once

// Each of these says in a few words what is wrong, or returns an empty string.

#include <string>

#include "tickline/game.hpp"

namespace tickline::testing {

std::string difference(std::string_view what, Bytes left, Bytes right);
std::string difference(const Events& left, const Events& right);
std::string difference(const Scene& left, const Scene& right);

// What no client could draw or play.
std::string flaw(const Stage& stage, const Scene& scene, const Events& events);

}  // namespace tickline::testing
