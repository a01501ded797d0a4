#include "server/serve/announcement.hpp"

#include <fmt/format.h>

#include "protocol/channel/keys.hpp"

namespace tickline {

Address local_view_of(Address bound) {
    if (bound.ip == Ip{} || bound.ip == Ip::v4(0, 0, 0, 0)) bound.ip = Ip::v4(127, 0, 0, 1);
    return bound;
}

std::string to_string(const Announcement& announcement) {
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        text += fmt::format("{:<18}{}\n", label, value);
    };
    line("Listening on UDP:", to_string(announcement.udp));
    if (announcement.http)
        line("Operator HTTP:", "http://" + to_string(local_view_of(*announcement.http)));
    const std::string key = to_string(fingerprint_of(announcement.self.key));
    line("Key fingerprint:", key);
    line("Data folder:", announcement.data_dir);
    line("To join:", fmt::format("tickline-client {} --key {}", announcement.self.address, key));
    for (const auto& [label, value] : announcement.more) line(label, value);

    std::string ports;
    if (!announcement.udp.ip.is_loopback()) ports = fmt::format("UDP {}", announcement.udp.port);
    for (const std::string& port : announcement.more_ports) {
        ports += (ports.empty() ? "" : ", ") + port;
    }
    line("Ports to open:", ports.empty() ? "none: only this machine can join"
                                         : ports + ", for players on other machines");
    return text;
}

}  // namespace tickline
