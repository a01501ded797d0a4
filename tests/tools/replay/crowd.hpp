#pragma once

#include <algorithm>
#include <list>
#include <thread>

#include "client/udp/udp_client.hpp"
#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "tests/support/process.hpp"
#include "tickline/games.hpp"

namespace tickline::test {

inline Games bundled_games() {
    Games games;
    add_platformer(games);
    add_ship(games);
    return games;
}

// Real clients, which run while the test waits for something.
struct Crowd {
    Client& add(ClientOptions options) { return links.emplace_back(std::move(options)).client(); }

    bool play_until(const std::function<bool()>& condition) {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        while (!condition()) {
            const Time now = std::chrono::steady_clock::now();
            if (now > deadline) return false;
            for (UdpClient& link : links) link.poll(now);
            std::this_thread::sleep_for(std::chrono::milliseconds{8});
        }
        return true;
    }
    bool play_until_all(const std::function<bool(const Client&)>& condition) {
        return play_until([&] {
            return std::ranges::all_of(links,
                                       [&](UdpClient& link) { return condition(link.client()); });
        });
    }

    std::list<UdpClient> links;
};

}  // namespace tickline::test
