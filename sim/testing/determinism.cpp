// One match is played and recorded. Each later pass repeats it in a way that changes one thing, so
// the first pass to disagree tells what kind of fault it is.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "sim/import/load_file.hpp"
#include "sim/level/settings.hpp"
#include "sim/limits.hpp"
#include "sim/testing/crowd.hpp"
#include "sim/testing/differences.hpp"
#include "sim/testing/interference.hpp"
#include "sim/visibility.hpp"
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
        case Kind::view_gives_away:
            return "The exact view gives away a secret: leave out of save_view whatever visible() "
                   "hides from that player.";
        default:
            return "The game breaks a rule.";
    }
}

// The part of a scene that a client takes from its prediction.
Scene predicted_part(const Scene& scene, Slot slot) {
    Scene part{.entities = scene.entities, .players = scene.players};
    std::erase_if(part.entities, [&](const Entity& entity) { return !is_predicted(entity, slot); });
    std::erase_if(part.players, [&](const PlayerView& player) { return player.slot != slot; });
    return part;
}

std::string view_difference(const Run& server, const Run& client, Slot slot) {
    const std::string what = fmt::format("slot {}'s view", slot);
    const StateWriter real = view_of(*server.world, slot);
    const StateWriter predicted = view_of(*client.world, slot);
    const std::string found = difference(what, real.bytes(), predicted.bytes());
    if (found.empty()) {
        return difference(predicted_part(server.scene, slot), predicted_part(client.scene, slot));
    }
    const std::unique_ptr<Simulation> left = server.world->level().start(0);
    const std::unique_ptr<Simulation> right = server.world->level().start(0);
    const bool loads =
        left->load_view(slot, real.bytes()) && right->load_view(slot, predicted.bytes());
    const std::string named = loads ? named_difference(what, *left, *right) : "";
    return named.empty() ? found : named;
}

// The players take turns with a spectator.
Slot viewer_after(const Turn& turn, Tick tick) {
    const std::size_t index = static_cast<std::size_t>(tick) % (turn.inputs.size() + 1);
    const bool is_player =
        index < turn.inputs.size() && turn.inputs[index].presence != Presence::leaving;
    return is_player ? turn.inputs[index].slot : no_slot;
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
        if (level_->game().previous != nullptr) upgrade_older_match();
        return std::nullopt;
    } catch (const GameFault& found) {
        return found;
    } catch (const std::exception& error) {
        return fault(Kind::broken_rule, fmt::format("it throws \"{}\"", error.what()));
    }

private:
    struct RecordedTick {
        Turn turn;
        std::uint64_t hash = 0;
    };

    void record() {
        Run run = start();
        Crowd crowd{0, options_.players, options_};
        while (tick_ < options_.ticks && !run.events.room_over) {
            ++tick_;
            Turn turn = crowd.next(run);
            step(run, turn);
            recording_.push_back({std::move(turn), run.saved.hash()});
        }
        if (!crowd.lasting_refusal().empty()) {
            throw fault(Kind::broken_rule,
                        fmt::format("nobody has got in (\"{}\"): give the check joiners whom "
                                    "refuse() accepts",
                                    crowd.lasting_refusal()));
        }
    }

    // State outside the world either outlasts the first match or leaks between these two.
    void repeat_side_by_side() {
        Run left = start();
        Run right = start();
        compare(Kind::not_deterministic, left, right);
        for (const RecordedTick& recorded : recording_) {
            ++tick_;
            step(left, recorded.turn);
            step(right, recorded.turn);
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
            copy.look(original.viewer);
            copy.events = original.events;
            compare(Kind::world_not_saved, original, copy);
            return copy;
        };
        for (const RecordedTick& recorded : recording_) {
            Run copy = reloaded();
            ++tick_;
            step(original, recorded.turn);
            step(copy, recorded.turn);
            compare(Kind::world_not_saved, original, copy);
        }
    }

    // A prediction has to be exact, unless something else interferes. Clients predict no command.
    void predict_alone() {
        Run server = start();
        const auto slot = static_cast<Slot>(
            std::clamp(server.world->seats().count, std::size_t{1}, std::size_t{lone_slot} + 1) -
            1);
        Crowd crowd{slot, 1, options_};
        Interference interference{slot};
        std::optional<Run> client;
        Tick disturbed = 0;
        while (tick_ < options_.ticks && !server.events.room_over) {
            ++tick_;
            const Turn turn = crowd.next(server);
            if (client) interference.before_step(server, *client);
            step(server, turn);
            if (client && !server.events.change_level && turn.requests.commands.empty()) {
                client->world->step(turn.inputs, client->events);
                client->world->pose(client->scene);
                const std::string wrong = view_difference(server, *client, slot);
                if (!wrong.empty() && !interference.is_new_phase(server, *client)) {
                    if (!interference.explains(turn, server))
                        throw fault(Kind::view_not_saved, wrong);
                    if (++disturbed > options_.ticks / 2) {
                        throw fault(Kind::view_not_saved, wrong + ", as on most ticks");
                    }
                }
            }
            if (!turn.inputs.empty()) client = from_view(server, slot);
        }
    }

    void load_views_in_company() {
        Run server = start();
        for (const RecordedTick& recorded : recording_) {
            ++tick_;
            step(server, recorded.turn);
            if (server.viewer != no_slot) from_view(server, server.viewer);
        }
    }

    // Once a second, a match under the previous rules is taken over and stepped.
    void upgrade_older_match() {
        const GameType& rules = level_->game();
        const std::shared_ptr<const Level> older =
            load_level(*rules.previous, level_->text()).level;
        if (!older) return;
        tick_ = 0;
        Run old{older->start(options_.seed)};
        if (!apply_settings(*old.world, options_.settings).empty()) return;
        old.look(no_slot);
        Crowd crowd{0, options_.players, options_};
        while (tick_ < options_.ticks && !old.events.room_over && !old.events.change_level) {
            Turn turn = crowd.next(old);
            if (++tick_ % ticks_per_second == 0) upgrade(*old.world, turn);
            old.world->step(turn.inputs, turn.requests, old.events);
            old.look(no_slot);
        }
    }

    void upgrade(const Simulation& old, Turn turn) {
        Run left{level_->game().upgrade(old, *level_)};
        Run right{level_->game().upgrade(old, *level_)};
        left.look(no_slot);
        right.look(no_slot);
        compare(Kind::not_deterministic, left, right);
        if (!right.world->load(left.saved.bytes())) {
            throw fault(Kind::world_not_saved, "the world that upgrade() gives does not load");
        }
        for (PlayerInput& player : turn.inputs)
            player.input = level_->game().input.limit(player.input);
        step(left, turn);
        step(right, turn);
        compare(Kind::world_not_saved, left, right);
    }

    Run from_view(const Run& server, Slot slot) {
        Run client{server.world->level().start(0)};
        const StateWriter view = view_of(*server.world, slot);
        if (view.bytes().size() > max_view_bytes) {
            throw fault(Kind::broken_rule, fmt::format("slot {}'s view exceeds 32 KiB", slot));
        }
        if (!client.world->load_view(slot, view.bytes())) {
            throw fault(Kind::view_not_saved, fmt::format("slot {}'s view does not load", slot));
        }
        client.world->pose(client.scene);
        require(Kind::view_not_saved, view_difference(server, client, slot));
        if (level_->game().has_secrets && gives_away(view.bytes(), *server.world, slot)) {
            throw fault(Kind::view_gives_away,
                        fmt::format("slot {}'s view tells where a hidden entity is", slot));
        }
        return client;
    }

    void compare(Kind kind, const Run& left, const Run& right) const {
        require(kind, difference(left, right));
    }

    Run start() {
        tick_ = 0;
        Run run{level_->start(options_.seed)};
        const std::string refused = apply_settings(*run.world, options_.settings);
        if (!refused.empty()) throw GameFault{Kind::bad_level, 0, refused};
        run.look(no_slot);
        return run;
    }

    // As a room does it.
    void step(Run& run, const Turn& turn) {
        run.world->step(turn.inputs, turn.requests, run.events);
        require(Kind::broken_rule, flaw(run.world->level().stage(), {}, run.events));
        if (run.events.change_level) run.world->enter_level(*successor(run.world->level()));
        run.look(viewer_after(turn, tick_));
        require(Kind::broken_rule, flaw(run.world->level().stage(), run.scene, {}));
        if (run.told.widgets.size() > max_widgets) {
            throw fault(Kind::broken_rule,
                        fmt::format("show() gives over {} widgets", max_widgets));
        }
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
