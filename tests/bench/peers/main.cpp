#include <arpa/inet.h>
#include <fmt/format.h>

#include <exception>
#include <string>
#include <vector>

#include "tests/bench/peers/peer.hpp"

int main(int argc, char** argv) try {
    using namespace tickline::bench;
    const std::vector<std::string> words(argv + 1, argv + argc);
    in_addr host{};
    const bool known = words.size() > 3 && (words[0] == "floor" || words[0] == "enet") &&
                       inet_aton(words[3].c_str(), &host) != 0;
    if (known && words.size() == 4 && words[1] == "serve") {
        (words[0] == "floor" ? serve_floor : serve_enet)(std::stoi(words[2]), host);
    } else if (known && words.size() == 7 && words[1] == "load") {
        (words[0] == "floor" ? load_floor
                             : load_enet)({.clients = std::stoi(words[2]),
                                           .host = host,
                                           .port = static_cast<std::uint16_t>(std::stoi(words[4])),
                                           .warmup_seconds = std::stod(words[5]),
                                           .seconds = std::stod(words[6])});
        return 0;
    }
    fmt::print(stderr,
               "usage: tickline-bench-peer floor|enet serve CLIENTS IP\n"
               "       tickline-bench-peer floor|enet load CLIENTS IP PORT WARMUP SECONDS\n");
    return 2;
} catch (const std::exception& error) {
    fmt::print(stderr, "tickline-bench-peer: {}\n", error.what());
    return 1;
}
