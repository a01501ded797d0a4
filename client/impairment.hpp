#pragma once

// A bad link on demand, for the window, the load tester and the simulation.

#include <cstdint>
#include <vector>

#include "base/time.hpp"
#include "tickline/math.hpp"
#include "tickline/state.hpp"

namespace tickline {

struct Impairment {
    Duration latency{};  // Added to the round trip, half each way.
    Duration jitter{};   // Each way, a datagram's delay varies evenly over a range this wide.
    double loss = 0;     // Each way, from 0 to 1.
    std::uint32_t seed = 1;

    [[nodiscard]] bool any() const {
        return latency > Duration{} || jitter > Duration{} || loss > 0;
    }
};

// One direction of an impaired link. Jitter reorders.
class DelayLine {
public:
    // Above ten seconds of a client's traffic. A full line drops, as a router would.
    static constexpr std::size_t max_datagrams = 4096;

    explicit DelayLine(const Impairment& impairment);

    void set(const Impairment& impairment) { impairment_ = impairment; }  // Keeps its own dice.
    // `label` comes out again with the datagram.
    void push(Bytes datagram, Time now, std::uint64_t label = 0);

    struct Datagram {
        Time due;
        std::uint64_t order = 0;
        std::uint64_t label = 0;
        std::vector<std::uint8_t> bytes;
    };
    // The next datagram that is due, or null. Valid until the next pop().
    const Datagram* pop(Time now);
    [[nodiscard]] Time next_due() const { return heap_.empty() ? never : heap_.front().due; }
    [[nodiscard]] std::size_t size() const { return heap_.size(); }

private:
    Impairment impairment_;
    Random random_;
    std::uint64_t pushed_ = 0;
    std::vector<Datagram> heap_;
    Datagram popped_;
    std::vector<std::vector<std::uint8_t>> spare_;
};

}  // namespace tickline
