#pragma once

#include <string>
#include <vector>

#include "protocol/channel/datagram.hpp"

namespace tickline::xdp {

// A network interface, as it was when it was looked up.
struct Interface {
    std::string name;
    std::uint32_t index = 0;
    MacAddress mac{};
    std::uint32_t receive_queues = 1;
    std::uint32_t send_queues = 1;
    std::vector<Ip> addresses;  // Those that the listener covers. Never empty.
};

// Throws std::runtime_error with the reason if it cannot serve a listener bound to `listen`.
Interface find_interface(const std::string& name, const Ip& listen);

}  // namespace tickline::xdp
