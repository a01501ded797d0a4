#pragma once

// Each of these says in a few words what is wrong, or returns an empty string.

#include <string>

#include "sim/testing/run.hpp"

namespace tickline::testing {

std::string difference(std::string_view what, Bytes left, Bytes right);
// The first field that differs, if the game has given it a name.
std::string named_difference(std::string_view what, const Simulation& left,
                             const Simulation& right);
std::string difference(const Run& left, const Run& right);
std::string difference(const Events& left, const Events& right);
std::string difference(const Scene& left, const Scene& right);

// What no client could draw or play.
std::string flaw(const Stage& stage, const Scene& scene, const Events& events);

}  // namespace tickline::testing
