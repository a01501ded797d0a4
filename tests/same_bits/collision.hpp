#pragma once

#include <cstdint>

namespace tickline {

// Of every kind of query, among walls that the seed lays out.
std::uint64_t hash_of_collisions(std::uint32_t seed);

}  // namespace tickline
