// A native client for the browser's tests: tickline-test-walker HOST:PORT NAME
// It walks to and fro, and prints the x and name of each other player whenever it has changed,
// and who is away.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <thread>
#include <utility>

#include "client/udp/udp_client.hpp"

using namespace tickline;

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    UdpClient link{{.server = argv[1], .name = argv[2]}};
    Client& client = link.client();
    std::map<Slot, float> last_x;
    std::map<Slot, bool> away;
    while (client.state() != ClientState::closed) {
        link.poll(std::chrono::steady_clock::now());
        std::this_thread::sleep_for(tick_duration);
        if (client.session() == nullptr) continue;

        const auto& buttons = client.session()->input.buttons;
        const char* way = client.latest_tick() / 20 % 2 == 0 ? "left" : "right";
        Input input;
        input.buttons =
            static_cast<std::uint16_t>(1 << (std::ranges::find(buttons, way) - buttons.begin()));
        client.hold(input);

        const Scene& scene = client.latest_scene();
        for (const RosterEntry& other : client.roster()) {
            if (!std::exchange(away[other.slot], !other.connected) && !other.connected) {
                fmt::print("{} is away\n", other.name);
            }
            const PlayerView* player = scene.player(other.slot);
            const Entity* entity = player != nullptr ? scene.entity(player->entity) : nullptr;
            if (entity == nullptr || other.slot == client.session()->slot) continue;
            if (std::exchange(last_x[other.slot], entity->position.x) == entity->position.x)
                continue;
            fmt::print("{} {}\n", entity->position.x, other.name);
        }
        std::fflush(stdout);
    }
    fmt::print(stderr, "{}\n", client.reason());
    return 1;
}
