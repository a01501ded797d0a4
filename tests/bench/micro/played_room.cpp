#include "tests/bench/micro/played_room.hpp"

#include <stdexcept>

#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "sim/import/load_file.hpp"

namespace tickline::bench {

PlayedRoom::PlayedRoom(const std::string& level_name, std::int64_t players) {
    Games games;
    add_platformer(games);
    add_ship(games);
    level = load_level_file(games, LEVELS + level_name + ".toml").level;
    if (!level) throw std::runtime_error("cannot load the level " + level_name);

    std::vector<Bot> bots;
    Moment moment;
    for (Slot slot = 0; slot < players; ++slot) {
        bots.push_back({.random = Random{(slot + 1U) * 0x9E3779B1}});
        moment.inputs.push_back({slot, Presence::joining});
    }
    const std::unique_ptr<Simulation> simulation = start();
    Events events;
    for (int tick = 0; tick < 10 * ticks_per_second; ++tick) {
        simulation->step(moment.inputs, events);
        simulation->pose(moment.scene);
        moment.cues = events.cues;
        moments.push_back(moment);
        for (PlayerInput& player : moment.inputs) {
            player.presence = Presence::playing;
            player.input = level->game().play(bots[player.slot], moment.scene, player.slot);
        }
    }
}

}  // namespace tickline::bench
