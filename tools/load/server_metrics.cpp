#include "tools/load/server_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

namespace tickline::load {
namespace {

void add_bucket(Buckets& buckets, const std::string& line, double count) {
    const std::size_t label = std::min(line.find("{le=\""), line.find(",le=\""));
    if (label == std::string::npos) return;
    const double bound = std::strtod(&line[label + 5], nullptr);  // It reads "+Inf" too.
    if (!std::isnan(bound)) buckets[bound] += count;
}

void add_growth(Buckets& sum, const Buckets& before, const Buckets& after) {
    for (const auto& [bound, count] : after) {
        const auto earlier = before.find(bound);
        sum[bound] += count - (earlier == before.end() ? 0 : earlier->second);
    }
}

double samples_in(const Buckets& buckets) {
    return buckets.empty() ? 0 : buckets.rbegin()->second;
}

}  // namespace

double quantile_ms(const Buckets& buckets, double share) {
    const double rank = share * samples_in(buckets);
    if (rank <= 0) return 0;
    double low = 0;
    double below = 0;
    for (const auto& [high, count] : buckets) {
        if (std::isinf(high)) break;
        if (count >= rank) return 1000 * (low + ((high - low) * (rank - below) / (count - below)));
        low = high;
        below = count;
    }
    return 1000 * low;
}

std::optional<Scrape> parse_scrape(std::string_view text) {
    Scrape scrape;
    bool is_tickline = false;
    std::istringstream lines{std::string{text}};
    for (std::string line; std::getline(lines, line);) {
        const std::size_t name_end = line.find_first_of("{ ");
        if (name_end == std::string::npos) continue;
        const std::size_t series_end = line[name_end] == '{' ? line.rfind('}') : name_end;
        if (series_end == std::string::npos) continue;
        const double value = std::strtod(&line[series_end + 1], nullptr);
        if (!std::isfinite(value)) continue;

        const std::string_view name = std::string_view{line}.substr(0, name_end);
        is_tickline = is_tickline || name.starts_with("tickline_");
        if (name == "process_cpu_seconds_total") scrape.cpu_seconds += value;
        if (name == "process_resident_memory_bytes") scrape.resident_bytes += value;
        if (name == "tickline_clients") scrape.clients += value;
        if (name == "tickline_rooms") scrape.rooms += value;
        if (name == "tickline_tick_duration_seconds_bucket") {
            add_bucket(scrape.tick_duration, line, value);
        }
        if (name == "tickline_tick_lateness_seconds_bucket") {
            add_bucket(scrape.tick_lateness, line, value);
        }
    }
    if (!is_tickline) return std::nullopt;
    return scrape;
}

void ServerUsage::add(const Scrape& before, const Scrape& after, double seconds_between) {
    if (after.cpu_seconds < before.cpu_seconds ||
        samples_in(after.tick_duration) < samples_in(before.tick_duration)) {
        return;
    }
    seconds += seconds_between;
    cpu_seconds += after.cpu_seconds - before.cpu_seconds;
    client_seconds += seconds_between * (before.clients + after.clients) / 2;
    max_resident_bytes = std::max(max_resident_bytes, after.resident_bytes);
    max_rooms = std::max(max_rooms, after.rooms);
    add_growth(tick_duration, before.tick_duration, after.tick_duration);
    add_growth(tick_lateness, before.tick_lateness, after.tick_lateness);
}

}  // namespace tickline::load
