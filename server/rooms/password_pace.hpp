#pragma once

#include <algorithm>
#include <map>

#include "base/time.hpp"
#include "protocol/address.hpp"

namespace tickline {

// Slows the guessing of one room's password. After a few wrong ones, an address's tries wait for
// their turn, the right one too: were that answered at once, the wait would give the others away.
class PasswordPace {
public:
    static constexpr int free_tries = 3;
    static constexpr Duration interval = std::chrono::seconds{2};
    static constexpr int max_waiting = 8;  // Of one address, so that its turn comes in good time.
    static constexpr std::size_t max_sources = 1024;

    [[nodiscard]] Time next_try(const Ip& ip) const {
        const auto found = forgiven_at_.find(ip.source());
        return found != forgiven_at_.end() ? found->second - ((free_tries - 1) * interval)
                                           : Time::min();
    }

    void note_wrong(const Ip& ip, Time now) {
        if (forgiven_at_.size() >= max_sources) {
            forgiven_at_.erase(std::ranges::min_element(
                forgiven_at_, {}, [](const auto& entry) { return entry.second; }));
        }
        Time& forgiven = forgiven_at_[ip.source()];
        forgiven = std::max(forgiven, now) + interval;
    }

private:
    std::map<Ip, Time> forgiven_at_;
};

}  // namespace tickline
