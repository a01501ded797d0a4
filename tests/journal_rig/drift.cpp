#include "tests/journal_rig/drift.hpp"

#include <cstdlib>
#include <thread>

#include "sim/level/load.hpp"
#include "tickline/level_reader.hpp"

namespace tickline::test {
namespace {

template <std::uint32_t Version, bool Flawed>
struct Drift {
    static constexpr std::string_view name = "drift";
    static constexpr std::uint32_t rules_version = Version;

    struct Level {
        std::uint32_t wind = 0;
    };
    struct Drifter {
        Slot slot = 0;
        std::uint32_t age = 0;
        void fields(auto& visit) { visit(slot, age); }
    };
    struct World {
        std::uint64_t tick = 0;
        std::uint32_t trace = 0;
        std::vector<Drifter> drifters = {};
        void fields(auto& visit) { visit(tick, trace, drifters); }
    };

    static InputLayout input() {
        return {{"left", "right", "end_round", "change_level", "end_room", "crash"},
                {{"aim", AxisSource::pointer_x, -32768, 32767}}};
    }
    static Level read_level(LevelReader& in) {
        return {static_cast<std::uint32_t>(in.integer("wind"))};
    }
    static Stage stage(const Level& /*level*/) { return {}; }
    static World start(const Level& /*level*/, std::uint32_t seed) { return {.trace = seed}; }
    static std::string next_level(const Level& /*level*/) { return {}; }
    static void enter_level(World& world, const Level& level) { mix(world, level.wind); }

    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events) {
        ++world.tick;
        mix(world, level.wind + (Flawed && world.tick >= flawed_tick ? 1 : 0));
        for (const auto& [slot, presence, input] : inputs) {
            if (presence == Presence::joining) world.drifters.push_back({slot});
            if (presence == Presence::leaving) {
                std::erase_if(world.drifters,
                              [gone = slot](Drifter one) { return one.slot == gone; });
            }
            mix(world, slot);
            mix(world, input.buttons);
            mix(world, static_cast<std::uint16_t>(input.axes[0]));
            events.round_over |= input.held(DriftButton::end_round);
            events.change_level |= input.held(DriftButton::change_level);
            events.room_over |= input.held(DriftButton::end_room);
            if (input.held(DriftButton::crash)) std::abort();
            while (level.wind == endless_wind && world.tick > 60)
                std::this_thread::sleep_for(std::chrono::seconds{1});
        }
        for (Drifter& drifter : world.drifters) ++drifter.age;
    }

    // Each player moves a pixel a tick.
    static void pose(const World& world, const Level& /*level*/, Scene& scene) {
        for (const Drifter& drifter : world.drifters) {
            scene.entities.push_back(
                {.id = drifter.slot, .position = {static_cast<float>(drifter.age), 0}});
            scene.players.push_back({.slot = drifter.slot, .entity = drifter.slot});
        }
    }

    static void mix(World& world, std::uint32_t value) { world.trace = (world.trace * 31) + value; }
};

}  // namespace

Games drift_games() {
    return Games{}.add<Drift<1, false>>();
}

Games later_drift_games() {
    return Games{}.add<Drift<2, false>>();
}

Games drift_games_with_a_flaw() {
    return Games{}.add<Drift<1, true>>();
}

std::shared_ptr<const Level> drift_level(int wind) {
    return load_level(drift_games(), "wind = " + std::to_string(wind)).level;
}

}  // namespace tickline::test
