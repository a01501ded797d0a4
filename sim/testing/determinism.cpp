// One match is played and recorded. Each later pass repeats it in a way that changes one thing, so
// the first pass to disagree tells what kind of fault it is.

#include <fmt/format.h>

#include <stdexcept>

#include "sim/import/load_file.hpp"
#include "sim/limits.hpp"
#include "sim/testing/crowd.hpp"
#include "sim/testing/differences.hpp"
#include "tickline/testing.hpp"

namespace tickline::testing {
namespace {

using Kind = GameFault::Kind;

constexpr Tick max_checked_ticks = 1'000'000;
constexpr Slot lone_slot = 2;  // Not 0, which would hide a view that is loaded into the wrong slot.

std::string_view explanation(Kind kind) {
    switch (kind) {
        case Kind::not_deterministic:
            return "The game is not deterministic: look for static or global variables, clocks, "
                   "rand(), addresses and uninitialised fields.";
        case Kind::world_not_saved:
            return "The world is not saved in full: look for a member that fields() leaves out, "
                   "or a valid() that is too strict.";
        case Kind::view_not_saved:
            return "The exact view is not saved in full: look for state that step or pose reads "
                   "and that save_view or load_view leaves out.";
        default:
            return "The game breaks a rule.";
    }
}

// A world, and what its latest step gave.
struct Run {
    std::unique_ptr<Simulation> world;
    Events events = {};
    Scene scene = {};
    StateWriter saved = {};

    void look() {
        world->pose(scene);
        saved.clear();
        world->save(saved);
    }
};

StateWriter view_of(const Run& run, Slot slot) {
    StateWriter view;
    run.world->save_view(slot, view);
    return view;
}

// The part of a scene that a client takes from its prediction.
Scene predicted_part(const Scene& scene, Slot slot) {
    Scene part{.entities = scene.entities, .players = scene.players};
    std::erase_if(part.entities, [&](const Entity& entity) {
        return entity.owner != slot && !entity.has(Entity::shared);
    });
    std::erase_if(part.players, [&](const PlayerView& player) { return player.slot != slot; });
    return part;
}

class Checker {
public:
    Checker(const Games& games, std::filesystem::path file, const DeterminismOptions& options)
        : games_(games), file_(std::move(file)), options_(options) {}

    std::optional<GameFault> run() try {
        level_ = load(file_);
        record();
        repeat_side_by_side();
        repeat_from_saves();
        if (level_->game().predictable) {
            predict_alone();
            load_views_in_company();
        }
        return std::nullopt;
    } catch (const GameFault& found) {
        return found;
    } catch (const std::exception& error) {
        return fault(Kind::broken_rule, fmt::format("it throws \"{}\"", error.what()));
    }

private:
    struct RecordedTick {
        std::vector<PlayerInput> inputs;
        std::uint64_t hash = 0;
    };

    void record() {
        Run run = start();
        Crowd crowd{level_->game(), 0, options_.players, options_.seed};
        while (tick_ < options_.ticks && !run.events.room_over) {
            ++tick_;
            std::vector<PlayerInput> inputs = crowd.next(run.scene);
            step(run, inputs);
            recording_.push_back({std::move(inputs), run.saved.hash()});
        }
    }

    // State outside the world either outlasts the first match or leaks between these two.
    void repeat_side_by_side() {
        Run left = start();
        Run right = start();
        compare(Kind::not_deterministic, left, right);
        for (const RecordedTick& recorded : recording_) {
            ++tick_;
            step(left, recorded.inputs);
            step(right, recorded.inputs);
            compare(Kind::not_deterministic, left, right);
            if (left.saved.hash() != recorded.hash) {
                throw fault(Kind::not_deterministic, "the world differs from the first match's");
            }
        }
    }

    // The copy is loaded afresh on every tick, so whatever is not saved is lost at once.
    void repeat_from_saves() {
        Run original = start();
        const auto reloaded = [&] {
            Run copy{original.world->level().start(0)};
            if (!copy.world->load(original.saved.bytes())) {
                throw fault(Kind::world_not_saved, "the saved world does not load");
            }
            copy.look();
            copy.events = original.events;
            compare(Kind::world_not_saved, original, copy);
            return copy;
        };
        for (const RecordedTick& recorded : recording_) {
            Run copy = reloaded();
            ++tick_;
            step(original, recorded.inputs);
            step(copy, recorded.inputs);
            compare(Kind::world_not_saved, original, copy);
        }
    }

    // With nobody to interfere, a prediction has to be exact.
    void predict_alone() {
        Run server = start();
        Crowd crowd{level_->game(), lone_slot, 1, options_.seed};
        std::optional<Run> client;
        while (tick_ < options_.ticks && !server.events.room_over) {
            ++tick_;
            const std::vector<PlayerInput> inputs = crowd.next(server.scene);
            step(server, inputs);
            if (client && !server.events.change_level) {
                client->world->step(inputs, client->events);
                compare_views(server, *client, lone_slot);
            }
            client = from_view(server, lone_slot);
        }
    }

    void load_views_in_company() {
        Run server = start();
        for (const RecordedTick& recorded : recording_) {
            ++tick_;
            step(server, recorded.inputs);
            const auto turn = static_cast<std::size_t>(tick_) % recorded.inputs.size();
            const PlayerInput& player = recorded.inputs[turn];
            if (player.presence != Presence::leaving) from_view(server, player.slot);
        }
    }

    Run from_view(const Run& server, Slot slot) {
        Run client{server.world->level().start(0)};
        const StateWriter view = view_of(server, slot);
        if (view.bytes().size() > max_view_bytes) {
            throw fault(Kind::broken_rule, fmt::format("slot {}'s view exceeds 32 KiB", slot));
        }
        if (!client.world->load_view(slot, view.bytes())) {
            throw fault(Kind::view_not_saved, fmt::format("slot {}'s view does not load", slot));
        }
        compare_views(server, client, slot);
        return client;
    }

    void compare_views(const Run& server, Run& client, Slot slot) {
        require(Kind::view_not_saved,
                difference(fmt::format("slot {}'s view", slot), view_of(server, slot).bytes(),
                           view_of(client, slot).bytes()));
        client.world->pose(client.scene);
        require(Kind::view_not_saved,
                difference(predicted_part(server.scene, slot), predicted_part(client.scene, slot)));
    }

    void compare(Kind kind, const Run& left, const Run& right) {
        require(kind, difference("the saved world", left.saved.bytes(), right.saved.bytes()));
        require(kind, difference(left.events, right.events));
        require(kind, difference(left.scene, right.scene));
    }

    Run start() {
        tick_ = 0;
        Run run{level_->start(options_.seed)};
        run.look();
        return run;
    }

    // As a room does it.
    void step(Run& run, std::span<const PlayerInput> inputs) {
        run.world->step(inputs, run.events);
        require(Kind::broken_rule, flaw(run.world->level().stage(), {}, run.events));
        if (run.events.change_level) run.world->enter_level(*successor(run.world->level()));
        run.look();
        require(Kind::broken_rule, flaw(run.world->level().stage(), run.scene, {}));
    }

    std::shared_ptr<const Level> successor(const Level& level) {
        const std::string name = level.next_level();
        const std::filesystem::path file = file_.parent_path() / (name + ".toml");
        if (name.empty() || !std::filesystem::exists(file)) return level.shared_from_this();
        const std::shared_ptr<const Level> next = load(file);
        return &next->game() == &level.game() ? next : level.shared_from_this();
    }

    std::shared_ptr<const Level> load(const std::filesystem::path& file) {
        const LoadedLevel loaded = load_level_file(games_, file);
        if (!loaded.level) {
            std::string message;
            for (const Diagnostic& diagnostic : loaded.diagnostics) {
                message += (message.empty() ? "" : "\n") + describe(diagnostic, file.string());
            }
            throw GameFault{Kind::bad_level, tick_, message};
        }
        return loaded.level;
    }

    void require(Kind kind, const std::string& wrong) const {
        if (!wrong.empty()) throw fault(kind, wrong);
    }

    [[nodiscard]] GameFault fault(Kind kind, std::string_view wrong) const {
        return {kind, tick_,
                fmt::format("On tick {} with seed {}, {}. {}", tick_, options_.seed, wrong,
                            explanation(kind))};
    }

    const Games& games_;
    std::filesystem::path file_;
    DeterminismOptions options_;
    std::shared_ptr<const Level> level_;
    std::vector<RecordedTick> recording_;
    Tick tick_ = 0;
};

}  // namespace
}  // namespace tickline::testing

std::optional<tickline::GameFault> tickline::check_determinism(const Games& games,
                                                               const std::filesystem::path& level,
                                                               const DeterminismOptions& options) {
    if (options.ticks < 1 || options.ticks > testing::max_checked_ticks) {
        throw std::invalid_argument(
            fmt::format("ticks must be from 1 to {}", testing::max_checked_ticks));
    }
    if (options.players < 1 || options.players > max_players) {
        throw std::invalid_argument(fmt::format("players must be from 1 to {}", max_players));
    }
    return testing::Checker{games, level, options}.run();
}
