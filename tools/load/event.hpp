#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tickline::load {

// A longer wait for a snapshot is an outage.
inline constexpr double outage_seconds = 1;

// Something that went wrong for some clients, and when.
struct Event {
    enum class Kind : std::uint8_t {
        outage,
        stall,  // An outage in which it was the generator that did not look at its sockets.
        refused,
        not_joined,
        lost,
        mismatch,
    };

    Kind kind = Kind::outage;
    std::string detail = {};  // The reason. For an outage, the server if there are several.
    double at_seconds = 0;    // When it began, counted from the start of the test.
    std::uint64_t clients = 1;
    double seconds = 0;    // Of an outage: the longest wait.
    bool unended = false;  // Of an outage: a client never heard from the server again.

    [[nodiscard]] bool is_wait() const { return kind == Kind::outage || kind == Kind::stall; }
    bool operator==(const Event&) const = default;
};

inline constexpr std::size_t max_events = 100;

// Keeps `events` in the order of time. Those with one cause become one, and past the limit the
// shortest outage goes, or else the latest event.
void add_event(std::vector<Event>& events, const Event& event);

}  // namespace tickline::load
