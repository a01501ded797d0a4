#include "server/workers/headroom.hpp"

#include "server/workers/load_meter.hpp"
#include "tests/support/catch.hpp"

namespace tickline {

// A model of a core, in the meter's windows of a quarter second. Joins that find no place wait.
TEST_CASE("in a rush of joins a core takes nine tenths of what it holds, and no more than all") {
    const double holds = GENERATE(1000.0, 1700.0, 3000.0);
    const double handshake_seconds = GENERATE(50e-6, 200e-6);
    const double welcome_seconds = GENERATE(0.0, 200e-6);
    CAPTURE(holds, handshake_seconds, welcome_seconds);
    double to_come = 1.5 * holds;
    double waiting = 0;
    double clients = 0;
    std::optional<std::size_t> places;
    for (int windows_to_wait = 8; windows_to_wait > 0; windows_to_wait -= to_come > 0 ? 0 : 1) {
        const double arrivals = std::min(to_come, 300.0);
        to_come -= arrivals;
        const double allowed = places ? static_cast<double>(*places) : waiting + arrivals;
        const double at_once = std::min(waiting, allowed);
        const double admitted = std::min(waiting + arrivals, allowed);
        const double mean = clients + ((at_once + admitted) / 2);
        waiting += arrivals - admitted;
        clients += admitted;
        const double handshakes = 4 * arrivals * handshake_seconds;
        const double wanted = (mean / holds) + handshakes + (4 * admitted * welcome_seconds);
        places = headroom({std::min(wanted, 1.0), handshakes, mean, clients, wanted > 1},
                          default_max_load);
    }
    CHECK(clients >= 0.9 * holds);
    CHECK(clients <= holds);
}

TEST_CASE("a flood of handshakes keeps newcomers out only while it makes the rooms late") {
    LoadSample flooded{.load = 0.95, .handshake_load = 0.5, .mean_clients = 100, .clients = 100};
    CHECK(headroom(flooded, 0.9) >= 99);
    flooded.behind = true;
    CHECK(headroom(flooded, 0.9) == 0);
}

TEST_CASE("a costly room keeps newcomers out only past the limit") {
    CHECK(headroom({.load = 0.8, .mean_clients = 1, .clients = 1}, 0.9) == 1);
    CHECK(headroom({.load = 0.95}, 0.9) == 0);
}

}  // namespace tickline
