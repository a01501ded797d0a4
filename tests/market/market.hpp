#pragma once

// A game that uses every optional part, and does little but take note of what it is given.

#include <algorithm>

#include "tickline/game.hpp"

namespace tickline::test {

struct Market {
    enum Button : std::uint8_t { right };
    enum Sound : std::uint8_t { footstep };

    static constexpr std::string_view name = "market";
    static constexpr std::uint32_t rules_version = 1;
    static constexpr std::int32_t cellar = 1000;  // From here on, only its team sees a trader.
    static inline int looks = 0;                  // Calls of visible().

    struct Level {
        std::int32_t seats = 0;
        bool leaky = false;  // The exact view holds everyone.
        std::int32_t stalls = 0;
    };
    struct Trader {
        Slot slot = 0;
        Joiner joiner;
        std::uint8_t team = 0;
        std::int32_t x = 0;
        std::int32_t out_ticks = 0;
        std::int16_t seen_ms = 0;
        std::vector<std::string> commands = {};
        TICKLINE_FIELDS(slot, joiner, team, x, out_ticks, seen_ms, commands)
    };
    struct World {
        std::vector<Trader> traders;
        std::int32_t bots = 0;
        std::int32_t results_ticks = 0;
        TICKLINE_FIELDS(traders, bots, results_ticks)
    };

    static auto& trader(auto& world, Slot slot) {
        return *std::ranges::find(world.traders, slot, &Trader::slot);
    }

    static InputLayout input() { return {{"right"}, {{"seen", AxisSource::seen, 0, 1000}}}; }
    static Level read_level(LevelReader& in) {
        return {in.integer("seats", 4, {1, 16}), in.boolean("leaky"),
                in.integer("stalls", 0, {0, 900})};
    }
    static Stage stage(const Level& /*level*/) {
        return {.sprites = {{"trader"}}, .sounds = {{"footstep"}}};
    }
    static World start(const Level& /*level*/, std::uint32_t /*seed*/) { return {}; }
    static std::string next_level(const Level& /*level*/) { return {}; }
    static void enter_level(World& /*world*/, const Level& /*level*/) {}

    static void configure(World& world, const Level& /*level*/, LevelReader& settings) {
        world.bots = settings.integer("bots", 0, {0, 4});
    }
    static Seats seats(const World& world, const Level& level) {
        return {static_cast<std::size_t>(level.seats), static_cast<std::size_t>(world.bots)};
    }
    static std::string refuse(const World& /*world*/, const Level& level, const Joiner& who) {
        if (level.leaky && who.data == "shy") return "Everyone would see you.";
        return who.data == "rude" ? "Mind your manners." : "";
    }
    static void join(World& world, const Level& /*level*/, Slot slot, const Joiner& joiner) {
        world.traders.push_back({slot, joiner, static_cast<std::uint8_t>(slot % 2)});
    }
    static Team team(const World& world, const Level& /*level*/, Slot slot) {
        return trader(world, slot).team == 0 ? Team{"Even", 0xFF0000FF} : Team{"Odd", 0x0000FFFF};
    }

    static void command(World& world, const Level& level, Slot slot, std::string_view text,
                        Events& events) {
        Trader& sender = trader(world, slot);
        sender.commands.emplace_back(text);
        if (text == "whisper") events.say("to one", {.player = slot});
        if (text == "confer") events.say("to a team", {.team = team(world, level, slot).name});
        if (text == "shout") events.say("to <all>\x1b");
        if (text == "descend") sender.x = cellar + slot;
        if (text == "defect") sender.team ^= 1;
        if (text == "faint") sender.out_ticks = 5 * ticks_per_second;
        if (text == "travel") events.change_level = true;
        if (text != "close") return;
        events.round_over = true;
        events.verdict = "The market has closed.";
        for (const Trader& each : world.traders) events.results.push_back({each.slot, each.x});
        world.results_ticks = ticks_per_second;
    }

    static void step(World& world, const Level& /*level*/, std::span<const PlayerInput> inputs,
                     Events& events) {
        world.results_ticks = std::max(world.results_ticks - 1, 0);
        for (const PlayerInput& player : inputs) {
            Trader& mover = trader(world, player.slot);
            if (player.presence == Presence::joining && mover.joiner.data == "shy") {
                events.say("Come in.", {.player = player.slot});
            }
            mover.out_ticks = std::max(mover.out_ticks - 1, 0);
            mover.seen_ms = player.input.axes[0];
            if (player.input.held(right)) {
                ++mover.x;
                events.cues.push_back({footstep, player.slot});
            }
            if (player.presence != Presence::leaving) continue;
            std::erase_if(world.traders, [&](auto& each) { return each.slot == player.slot; });
        }
    }

    static void pose(const World& world, const Level& level, Scene& scene) {
        for (const Trader& each : world.traders) {
            const Point at{static_cast<float>(each.x), 0};
            const auto id = static_cast<EntityId>(2 * each.slot);
            scene.entities.push_back({.id = id, .owner = each.slot, .position = at});
            scene.entities.push_back({.id = static_cast<EntityId>(id + 1), .parent = id});
            scene.players.push_back(
                {.slot = each.slot,
                 .entity = id,
                 .status = each.out_ticks > 0 ? PlayerStatus::out : PlayerStatus::playing,
                 .camera = at,
                 .steady_camera = at,
                 .hud = {each.x}});
        }
        for (int i = 0; i < level.stalls; ++i) {
            scene.entities.push_back(
                {.id = static_cast<EntityId>(100 + i), .position = {static_cast<float>(i), 0}});
        }
        if (world.results_ticks > 0) scene.phase = Phase::results;
    }
    static Viewpoint viewpoint(const World& world, const Level& /*level*/, Slot slot) {
        return trader(world, slot).team;
    }
    static bool visible(const World& world, const Level& /*level*/, Viewpoint viewpoint,
                        const Entity& entity) {
        ++looks;
        return entity.position.x < cellar || trader(world, entity.owner).team == viewpoint;
    }
    static void show(const World& world, const Level& /*level*/, Slot viewer,
                     std::vector<Widget>& widgets) {
        widgets.push_back({.text = "Welcome to the market, where this sign never changes"});
        for (const Trader& each : world.traders) {
            widgets.push_back({.place = Widget::Place::world,
                               .text = each.joiner.name,
                               .entity = static_cast<EntityId>(2 * each.slot)});
        }
        if (viewer == no_slot) return;
        widgets.push_back({.kind = Widget::Kind::button,
                           .text = std::to_string(trader(world, viewer).commands.size()),
                           .command = "buy"});
    }

    static void save_view(const World& world, const Level& level, Slot slot, StateWriter& out) {
        std::vector<std::array<std::int32_t, 2>> places;
        for (const Trader& each : world.traders) {
            if (level.leaky || each.slot == slot) places.push_back({each.slot, each.x});
        }
        out(places);
    }
    static void load_view(World& world, const Level& /*level*/, Slot /*slot*/, StateReader& in) {
        std::vector<std::array<std::int32_t, 2>> places;
        in(places);
        for (const auto& [slot, x] : places) {
            world.traders.push_back({.slot = static_cast<Slot>(slot), .x = x});
        }
    }

    static Input play(Bot& bot, const Scene& /*scene*/, Slot /*self*/) {
        if (bot.memory[0]++ == 0) bot.command = "buy";
        return Input{}.hold(right);
    }
};

struct UpgradingMarket : Market {
    using Previous = Market;
    static constexpr std::uint32_t rules_version = 2;

    static World upgrade(const Previous::World& old, const Level& /*level*/) {
        World world = old;
        for (Trader& each : world.traders) each.commands.emplace_back("upgraded");
        return world;
    }
};

struct RewrittenMarket : Market {
    static constexpr std::uint32_t rules_version = 3;
};

}  // namespace tickline::test
