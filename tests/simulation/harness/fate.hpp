#pragma once

#include <fmt/format.h>

#include "tests/simulation/harness/match.hpp"

namespace tickline::simulation {

inline std::int64_t in_ms(Duration duration) {
    return std::chrono::round<std::chrono::milliseconds>(duration).count();
}

// Draws what befalls a match from its seed, and keeps the story.
class Fate {
public:
    Fate(Match& match, std::string& story)
        : match_(match), random_(match.random()), began_(match.now()), story_(story) {}

    void tell(const std::string& event) {
        story_ += fmt::format("{:6} ms  {}\n", in_ms(match_.now() - began_), event);
    }

protected:
    bool chance(std::uint32_t percent) { return random_.below(100) < percent; }
    template <class Items>
    const typename Items::value_type& pick(const Items& items) {
        return items[random_.below(static_cast<std::uint32_t>(items.size()))];
    }
    // Mostly small, now and then near the limit.
    double share() {
        const double even = random_.unit();
        return even * even;
    }
    Duration up_to(Duration limit) { return std::chrono::round<Duration>(limit * share()); }

    Match& match_;
    Random& random_;

private:
    Time began_;
    std::string& story_;
};

}  // namespace tickline::simulation
