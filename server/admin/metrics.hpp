#pragma once

#include <string>

#include "server/cluster/cluster.hpp"
#include "server/journal/store.hpp"
#include "server/workers/server.hpp"

namespace tickline {

// Prometheus's text format. It only reads counters, so no room's thread notices. `cluster` may be
// null. No label holds a user's text.
std::string render_metrics(const Server& server, JournalStore& store, const Cluster* cluster);

}  // namespace tickline
