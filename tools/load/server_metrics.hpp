#pragma once

// What a server says of itself on /metrics.

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace tickline::load {

// A Prometheus histogram: for each upper bound in seconds, the samples up to it.
using Buckets = std::map<double, double>;

// Interpolates within a bucket, as Prometheus does. 0 when empty.
double quantile_ms(const Buckets& buckets, double share);

// One reading. Series that differ only in their labels are summed.
struct Scrape {
    double cpu_seconds = 0;
    double resident_bytes = 0;
    double clients = 0;
    double rooms = 0;
    Buckets tick_duration;
    Buckets tick_lateness;
};

// Nothing if the text is not a Tickline server's.
std::optional<Scrape> parse_scrape(std::string_view text);

// What a server did between readings.
struct ServerUsage {
    std::string url;
    double seconds = 0;
    double cpu_seconds = 0;
    double client_seconds = 0;  // Of all its clients, not only this generator's.
    double max_resident_bytes = 0;
    double max_rooms = 0;
    Buckets tick_duration = {};
    Buckets tick_lateness = {};

    // Leaves out a stretch in which the server restarted, since its counters began again.
    void add(const Scrape& before, const Scrape& after, double seconds_between);

    [[nodiscard]] double cpu_percent() const {
        return seconds > 0 ? 100 * cpu_seconds / seconds : 0;
    }
    [[nodiscard]] double resident_mib() const { return max_resident_bytes / (1 << 20); }
    bool operator==(const ServerUsage&) const = default;
};

}  // namespace tickline::load
