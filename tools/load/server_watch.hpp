#pragma once

#include <string>
#include <vector>

#include "tools/load/plan.hpp"
#include "tools/load/server_metrics.hpp"
#include "tools/load/timeline.hpp"

namespace tickline::load {

// Where a server on this machine's default port has its metrics. Empty for any other server.
std::string default_metrics_url(std::string_view server);

// Reads the servers' /metrics during a test.
class ServerWatch {
public:
    // Throws if a URL that the user gave does not answer. A default one is just dropped.
    explicit ServerWatch(const Plan& plan);

    // Fills the sample's server gauges. A reading that fails is made up for by the next.
    void read(Sample& sample, bool measuring);
    [[nodiscard]] std::vector<ServerUsage> measured() const;

private:
    struct Watched {
        Scrape last;
        Time last_at;
        ServerUsage measured;
    };
    std::vector<Watched> servers_;
};

}  // namespace tickline::load
