#pragma once

// A list of entities, coded against the list of `age` ticks earlier: those removed or disturbed,
// those on the move, and those added. The list is a whole scene or one family.

#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/trail.hpp"

namespace tickline::snapshot {

// No id is below `first_id`. Writing stops early once `out` has overflowed.
void write_entities(BitWriter& out, Entities base, Entities now, Trails trails, unsigned age,
                    EntityId first_id);
// Appends to `now`. The caller checks that the result is well formed.
void read_entities(BitReader& in, Entities base, std::vector<EntityState>& now, unsigned age,
                   EntityId first_id);

}  // namespace tickline::snapshot
