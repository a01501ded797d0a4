#pragma once

#include <functional>

#include "client/impairment.hpp"

namespace tickline::simulation {

// What one direction of a link does to datagrams. Any of it may change at any time.
struct Faults {
    Impairment impairment = {};  // Its seed is not used.
    double duplication = 0;
    double corruption = 0;
    std::uint32_t bytes_per_second = 0;  // 0 is unlimited. The queue before it has no end.
    Time cut_until = {};
    std::function<bool(Bytes)> drop = {};
};

class Wire {
public:
    explicit Wire(std::uint32_t seed) : random_(seed), line_({.seed = random_.next()}) {}

    void push(Bytes datagram, Time now, std::uint64_t label);
    const DelayLine::Datagram* pop(Time now) { return line_.pop(now); }

    [[nodiscard]] Time next_due() const { return line_.next_due(); }
    [[nodiscard]] std::size_t in_flight() const { return line_.size(); }
    // How long a datagram sent now would wait for a narrow link.
    [[nodiscard]] Duration backlog(Time now) const { return std::max(now, busy_until_) - now; }

    Faults faults;

private:
    bool happens(double chance) { return random_.next() < chance * 0x1p32; }

    Random random_;
    DelayLine line_;
    Time busy_until_;
};

}  // namespace tickline::simulation
