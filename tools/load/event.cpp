#include "tools/load/event.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tickline::load {
namespace {

bool have_one_cause(const Event& a, const Event& b) {
    // No client begins two outages within this time, so none is counted twice.
    return a.kind == b.kind && a.detail == b.detail &&
           (!a.is_wait() || std::abs(a.at_seconds - b.at_seconds) < outage_seconds);
}

}  // namespace

void add_event(std::vector<Event>& events, const Event& event) {
    const auto known = std::ranges::find_if(
        events, [&](const Event& other) { return have_one_cause(event, other); });
    if (known == events.end()) {
        events.push_back(event);
    } else {
        known->at_seconds = std::min(known->at_seconds, event.at_seconds);
        known->clients += event.clients;
        known->seconds = std::max(known->seconds, event.seconds);
        known->unended = known->unended || event.unended;
    }
    std::ranges::sort(events, {}, &Event::at_seconds);
    if (events.size() <= max_events) return;
    events.erase(std::ranges::min_element(events, {}, [](const Event& one) {
        return std::tuple{!one.is_wait(), one.seconds, -one.at_seconds};
    }));
}

}  // namespace tickline::load
