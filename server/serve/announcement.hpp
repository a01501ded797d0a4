#pragma once

#include <optional>
#include <string>
#include <vector>

#include "net/host_port.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

// The address at which this machine reaches a socket bound to `bound`.
Address local_view_of(Address bound);
// The same for other machines on its network, if there can be any. Of several, the likeliest.
std::optional<Address> outside_view_of(Address bound);

struct Announcement {
    Address udp;
    Redirect self;
    std::optional<Address> http;
    std::string data_dir;
    std::vector<std::pair<std::string, std::string>> more = {};  // Labels and values.
    std::vector<std::string> more_ports = {};                    // Such as "TCP 7780".
};

// How to join, and which ports to open. Scripts wait for its "Listening on UDP:" line.
std::string to_string(const Announcement& announcement);

}  // namespace tickline
