#pragma once

// All that the rules of a game need. docs/your-game.md walks through an example.

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tickline/events.hpp"
#include "tickline/history.hpp"
#include "tickline/input.hpp"
#include "tickline/level_reader.hpp"
#include "tickline/math.hpp"
#include "tickline/players.hpp"
#include "tickline/scene.hpp"
#include "tickline/stage.hpp"
#include "tickline/state.hpp"
#include "tickline/widget.hpp"

namespace tickline {

// A game is a value and a function: a World that lists its fields(), and a step that depends on
// nothing but its arguments. Hosting, prediction, replay and load tests all call that one step.
// Raise rules_version with any change that alters what a step computes or a world saves.
template <class G>
concept Game = std::copyable<typename G::World> &&
               requires(typename G::World& world, const typename G::Level& level,
                        LevelReader& reader, std::uint32_t seed, StateWriter& writer,
                        std::span<const PlayerInput> inputs, Events& events, Scene& scene) {
                   { G::name } -> std::convertible_to<std::string_view>;
                   { G::rules_version } -> std::convertible_to<std::uint32_t>;
                   { G::input() } -> std::same_as<InputLayout>;
                   { G::read_level(reader) } -> std::same_as<typename G::Level>;
                   { G::stage(level) } -> std::same_as<Stage>;
                   { G::start(level, seed) } -> std::same_as<typename G::World>;
                   G::step(world, level, inputs, events);
                   G::pose(std::as_const(world), level, scene);
                   world.fields(writer);
               };

// The concepts below are the optional parts of a game.

// A player's exact view is that player plus the shared state that it can touch. load_view makes a
// world that holds this player alone; stepped with the player's input, it has to save the same view
// as the full world for as long as nobody else interferes.
template <class G>
concept Predictable = requires(typename G::World& world, const typename G::Level& level, Slot slot,
                               StateWriter& writer, StateReader& reader) {
    G::save_view(std::as_const(world), level, slot, writer);
    G::load_view(world, level, slot, reader);
};

// Worlds arrive in files and datagrams. A game whose step trusts an index or a range checks it
// here.
template <class G>
concept Validated = requires(const typename G::World& world, const typename G::Level& level) {
    { G::valid(world, level) } -> std::same_as<bool>;
};

// Needed for Events::change_level. next_level gives a level's name, or nothing for the same again.
template <class G>
concept Chained = requires(typename G::World& world, const typename G::Level& level) {
    { G::next_level(level) } -> std::convertible_to<std::string>;
    G::enter_level(world, level);
};

// Reads a new room's settings, which may be none, into a world that has just been started.
template <class G>
concept Configurable = requires(typename G::World& world, const typename G::Level& level,
                                LevelReader& settings) { G::configure(world, level, settings); };

template <class G>
concept HasSeats = requires(const typename G::World& world, const typename G::Level& level) {
    { G::seats(world, level) } -> std::same_as<Seats>;
};

// Gives a sentence for someone who may not join, or nothing.
template <class G>
concept Selective =
    requires(const typename G::World& world, const typename G::Level& level, const Joiner& joiner) {
        { G::refuse(world, level, joiner) } -> std::convertible_to<std::string>;
    };

// Comes just before the step in which that slot is Presence::joining.
template <class G>
concept TakesJoiners = requires(typename G::World& world, const typename G::Level& level, Slot slot,
                                const Joiner& joiner) { G::join(world, level, slot, joiner); };

// Comes before a step, after its joins: once for each command, in the order that its player sent
// them. The text is plain UTF-8, and otherwise whatever a client likes.
template <class G>
concept TakesCommands = requires(typename G::World& world, const typename G::Level& level,
                                 Slot slot, std::string_view text,
                                 Events& events) { G::command(world, level, slot, text, events); };

template <class G>
concept HasTeams =
    requires(const typename G::World& world, const typename G::Level& level, Slot slot) {
        { G::team(world, level, slot) } -> std::same_as<Team>;
    };

// An entity that is not visible never leaves the server, and nor do its children, its widgets and
// the cues of its player. A player's viewpoint is its slot, unless the game SharesViewpoints.
template <class G>
concept HasSecrets = requires(const typename G::World& world, const typename G::Level& level,
                              Viewpoint viewpoint, const Entity& entity) {
    { G::visible(world, level, viewpoint, entity) } -> std::same_as<bool>;
};

template <class G>
concept SharesViewpoints =
    requires(const typename G::World& world, const typename G::Level& level, Slot slot) {
        { G::viewpoint(world, level, slot) } -> std::convertible_to<Viewpoint>;
    };

// Adds what one viewer is to read and press, ten times a second. A spectator is no_slot.
template <class G>
concept HasWidgets =
    requires(const typename G::World& world, const typename G::Level& level, Slot viewer,
             std::vector<Widget>& widgets) { G::show(world, level, viewer, widgets); };

// Takes over a match that is recovered or moved with the rules `Previous`.
template <class G>
concept Upgrades =
    requires(const typename G::Previous::World& old, const typename G::Level& level) {
        { G::upgrade(old, level) } -> std::same_as<typename G::World>;
    };

// What a bot remembers from tick to tick.
struct Bot {
    Random random;
    Input held = {};
    std::array<std::int32_t, 4> memory{};
    std::string command = {};  // Set it to send one.
};

// A bot sees what any client sees, and its input is held until it is next asked. Without one, bots
// hold random buttons.
template <class G>
concept HasBot = requires(Bot& bot, const Scene& scene, Slot self) {
    { G::play(bot, scene, self) } -> std::same_as<Input>;
};

// The same for a bot that has to know the level, as a predicting client does.
template <class G>
concept HasLevelBot =
    requires(Bot& bot, const typename G::Level& level, const Scene& scene, Slot self) {
        { G::play(bot, level, scene, self) } -> std::same_as<Input>;
    };

// The CSV columns of `sim` after "tick". Without them it prints the pose of the player's entity.
template <class G>
concept Traced =
    requires(const typename G::World& world, const typename G::Level& level, Slot slot) {
        { G::trace_header } -> std::convertible_to<std::string_view>;
        { G::trace_row(world, level, slot) } -> std::same_as<std::string>;
    };

}  // namespace tickline
