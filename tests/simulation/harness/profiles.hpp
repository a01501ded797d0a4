#pragma once

#include <string>
#include <vector>

#include "client/impairment.hpp"

namespace tickline::simulation {

// Of one predicting player at 60 frames a second, once its first two seconds are over.
struct LinkFigures {
    double on_time = 0;  // The share of its inputs, as the server counts them.
    double corrections_per_minute = 0;
    double bytes_up_per_second = 0;
    double bytes_down_per_second = 0;
    Duration input_latency{};  // The median.
};

// `players` of the game's own bots share the room, each on such a link. The figures are their mean.
LinkFigures measure_link(const std::string& level, const Impairment& link, int players,
                         Duration length, std::uint32_t seed);

// One room of the reference load, as its server's journal has written it.
std::vector<std::uint8_t> record_reference_room(Duration length);

}  // namespace tickline::simulation
