#include "tools/load/tally.hpp"

#include <algorithm>

#include "protocol/tick_time.hpp"

namespace tickline::load {
namespace {

void add_to(std::uint64_t& sum, std::uint64_t more) {
    sum += more;
}

void add_to(Histogram& sum, const Histogram& more) {
    sum.add(more);
}

}  // namespace

void Traffic::add(const Traffic& other) {
    each([&](const char*, auto member) { add_to(this->*member, other.*member); });
}

double Traffic::received_ratio() const {
    if (client_us == 0) return 0;
    // A snapshot that was under way at the start can bring the count just above what was owed.
    return std::min(1.0, static_cast<double>(snapshots) / (client_seconds() * ticks_per_second));
}

void Incidents::add(const Incidents& other) {
    each([&](const char*, auto member) { add_to(this->*member, other.*member); });
    for (const auto& [reason, count] : other.reasons) explain(reason, count);
    for (const Event& event : other.events) add_event(events, event);
    longest_outage_us = std::max(longest_outage_us, other.longest_outage_us);
}

void Incidents::explain(const std::string& reason, std::uint64_t count) {
    reasons[reasons.size() < max_reasons || reasons.contains(reason) ? reason : "other"] += count;
}

}  // namespace tickline::load
