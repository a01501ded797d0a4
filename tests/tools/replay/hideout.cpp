#include "tests/tools/replay/hideout.hpp"

#include "sim/level/load.hpp"

namespace tickline::test {
namespace {

template <int Pay>
struct Hideout {
    static constexpr std::string_view name = "hideout";
    static constexpr std::uint32_t rules_version = 1;

    struct Level {};
    struct Hider {
        float x = 0;
        std::int32_t gold = 0;
        TICKLINE_FIELDS(x, gold)
    };
    struct World {
        std::vector<Hider> hiders = {};
        std::int32_t results_left = 0;
        TICKLINE_FIELDS(hiders, results_left)
    };

    static InputLayout input() { return {{"right", "fire"}, {{"seen", AxisSource::seen, 0, 250}}}; }
    static Level read_level(LevelReader& /*in*/) { return {}; }
    static Stage stage(const Level& /*level*/) { return {}; }
    static World start(const Level& /*level*/, std::uint32_t /*seed*/) { return {}; }

    static void join(World& world, const Level& /*level*/, Slot slot, const Joiner& /*joiner*/) {
        world.hiders.push_back({static_cast<float>(slot)});
    }
    static void command(World& world, const Level& level, Slot slot, std::string_view text,
                        Events& events) {
        if (text == "earn") {
            world.hiders[slot].gold += Pay;
            events.say("paid", {.team = team(world, level, slot).name});
            events.cues.push_back({0, slot});
        } else if (text == "win") {
            world.results_left = ticks_per_second + 1;
            events.round_over = true;
            events.verdict = "Found.";
        }
    }
    static void step(World& world, const Level& /*level*/, std::span<const PlayerInput> inputs,
                     Events& /*events*/) {
        if (world.results_left > 0) --world.results_left;
        for (const PlayerInput& player : inputs) {
            if (player.input.held(0)) world.hiders[player.slot].x += 0.5F;
        }
    }
    static void pose(const World& world, const Level& /*level*/, Scene& scene) {
        scene.phase = world.results_left > 0 ? Phase::results : Phase::playing;
        for (Slot slot = 0; slot < world.hiders.size(); ++slot) {
            const Hider& hider = world.hiders[slot];
            scene.entities.push_back({.id = slot, .position = {hider.x, 0}});
            scene.players.push_back({.slot = slot, .entity = slot, .hud = {hider.gold}});
        }
    }

    static Team team(const World& /*world*/, const Level& /*level*/, Slot slot) {
        return {slot % 2 == 0 ? "red" : "blue"};
    }
    static bool visible(const World& /*world*/, const Level& /*level*/, Viewpoint viewpoint,
                        const Entity& entity) {
        return viewpoint != public_viewpoint && viewpoint % 2 == entity.id % 2;
    }
    static void show(const World& world, const Level& /*level*/, Slot viewer,
                     std::vector<Widget>& widgets) {
        if (viewer == no_slot) return;
        widgets.push_back({.text = "gold " + std::to_string(world.hiders[viewer].gold)});
    }
};

}  // namespace

Games hideout_games(bool flawed) {
    return flawed ? Games{}.add<Hideout<14>>() : Games{}.add<Hideout<7>>();
}

HideoutRoom::HideoutRoom(FakeDisk& disk) : server_(disk, {}, hideout_games()) {
    if (server_.store.recovered.rooms.empty()) {
        room_.spec = {.name = "den", .id = 1, .seed = static_cast<std::uint32_t>(disk.clock)};
        room_.level_name = "cellar";
        room_.level = load_level(hideout_games(), "").level;
        StateWriter state;
        room_.level->start(0)->save(state);
        room_.world.assign(state.bytes().begin(), state.bytes().end());
    } else {
        room_ = server_.store.recovered.rooms.front();
    }
    world_ = room_.level->start(0);
    if (!world_->load(room_.world)) throw std::runtime_error("the world does not load");
    for (const Seat& seat : room_.seats) inputs_.push_back({.slot = seat.slot});
    journal_ = server_.store.writer.intake().open(room_);
}

void HideoutRoom::join(const Joiner& joiner) {
    const auto slot = static_cast<Slot>(inputs_.size());
    inputs_.push_back({slot, Presence::joining});
    requests_.joins.push_back({slot, joiner});
    journal_->on_seat(
        {.slot = slot, .name = joiner.name, .join_id = 100U + slot, .bot = joiner.bot});
}

void HideoutRoom::run(Tick ticks, bool held) {
    for (Tick tick = 0; tick < ticks; ++tick) {
        Events events;
        requests_.hold = held;
        world_->step(inputs_, requests_, events);
        journal_->on_tick(++room_.tick, inputs_, requests_, *world_, events);
        requests_.clear();
        for (PlayerInput& player : inputs_) player.presence = Presence::playing;
        server_.run(1);
    }
}

void HideoutRoom::restart() {
    std::vector<PlayerInput> everyone = inputs_;
    for (PlayerInput& player : everyone) player.presence = Presence::joining;
    Events unheard;
    world_ = room_.level->start(0);
    world_->step(everyone, unheard);
    journal_->on_restart(room_.level_name, *world_);
}

void HideoutRoom::stop(RoomEnd end) {
    journal_->on_end(end);
    server_.stop(end);
}

}  // namespace tickline::test
