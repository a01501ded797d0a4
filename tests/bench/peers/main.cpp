#include <fmt/format.h>

#include <exception>
#include <string>
#include <vector>

#include "tests/bench/peers/peer.hpp"

int main(int argc, char** argv) try {
    using namespace tickline::bench;
    const std::vector<std::string> words(argv + 1, argv + argc);
    const bool known = !words.empty() && (words[0] == "floor" || words[0] == "enet");
    if (known && words.size() == 3 && words[1] == "serve") {
        (words[0] == "floor" ? serve_floor : serve_enet)(std::stoi(words[2]));
    } else if (known && words.size() == 6 && words[1] == "load") {
        (words[0] == "floor" ? load_floor
                             : load_enet)({.clients = std::stoi(words[2]),
                                           .port = static_cast<std::uint16_t>(std::stoi(words[3])),
                                           .warmup_seconds = std::stod(words[4]),
                                           .seconds = std::stod(words[5])});
        return 0;
    }
    fmt::print(stderr,
               "usage: tickline-bench-peer floor|enet serve CLIENTS\n"
               "       tickline-bench-peer floor|enet load CLIENTS PORT WARMUP SECONDS\n");
    return 2;
} catch (const std::exception& error) {
    fmt::print(stderr, "tickline-bench-peer: {}\n", error.what());
    return 1;
}
