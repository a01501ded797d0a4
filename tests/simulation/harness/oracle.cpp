#include "tests/simulation/harness/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "protocol/snapshot/quantise.hpp"
#include "sim/visibility.hpp"

namespace tickline::simulation {
namespace {

class RoomNotes final : public RoomJournal {
public:
    explicit RoomNotes(Oracle::History& history) : history_(history) {}

    void on_seat(const Seat& /*seat*/) override {}
    void on_tick(Tick tick, std::span<const PlayerInput> inputs, const Requests& /*requests*/,
                 const Simulation& world, const Events& events) override {
        newest_ =
            static_cast<std::size_t>((tick - history_.first_tick) % Oracle::History::kept_ticks);
        if (newest_ >= history_.records.size()) history_.records.resize(newest_ + 1);
        Oracle::Record& record = history_.records[newest_];
        record.tick = tick;
        record.inputs.assign(inputs.begin(), inputs.end());
        pose(world);
        for (const Cue& cue : events.cues) ++history_.cues_by_player[cue.player];
    }
    void on_level(const std::string& /*level_name*/, const Simulation& world) override {
        pose(world);
    }
    void on_restart(const std::string& level_name, const Simulation& world) override {
        on_level(level_name, world);
    }
    void on_end(RoomEnd /*end*/) override {}

private:
    void pose(const Simulation& world) {
        Oracle::Record& record = history_.records[newest_];
        world.pose(record.scene);
        history_.seen_axis = world.level().game().input.seen_axis();
        record.viewpoints.clear();
        record.concealed.clear();
        if (!world.level().game().has_secrets) return;
        record.viewpoints[no_slot] = public_viewpoint;
        for (const PlayerInput& player : record.inputs) {
            record.viewpoints[player.slot] = world.viewpoint(player.slot);
        }
        for (const auto& [slot, viewpoint] : record.viewpoints) {
            for (const bool spectator : {false, true}) {
                const auto [shown, is_new] = record.concealed.try_emplace({viewpoint, spectator});
                if (is_new) conceal(world, {viewpoint, spectator}, record.scene, shown->second);
            }
        }
    }

    Oracle::History& history_;
    std::size_t newest_ = 0;
};

// The client core fills the seen axis after the input is given, and the server may lower it.
bool same_but_for(std::size_t seen_axis, Input given, const Input& applied) {
    if (seen_axis < max_axes) given.axes[seen_axis] = applied.axes[seen_axis];
    return given == applied;
}

// A spectator's camera rests where it last saw a hidden player, which one tick does not tell.
bool same_scene(const Scene& decoded, Scene meant, Slot watched, bool rests) {
    const auto view = std::ranges::find(meant.players, watched, &PlayerView::slot);
    const PlayerView* got = decoded.player(watched);
    if (rests && view != meant.players.end() && view->entity == no_entity && got != nullptr) {
        view->camera = view->steady_camera = got->camera;
    }
    return decoded == meant;
}

}  // namespace

const Scene& Oracle::Record::shown_to(Slot watched, bool spectator) const {
    if (concealed.empty()) return scene;
    const auto found = viewpoints.find(watched);
    return concealed.at({found != viewpoints.end() ? found->second : public_viewpoint, spectator});
}

const Oracle::Record* Oracle::History::find(Tick tick) const {
    if (tick < first_tick) return nullptr;
    const auto index = static_cast<std::size_t>((tick - first_tick) % kept_ticks);
    return index < records.size() && records[index].tick == tick ? &records[index] : nullptr;
}

std::unique_ptr<RoomJournal> Oracle::open(const RoomImage& image) {
    History& history = *rooms_[image.spec.name].emplace_back(std::make_unique<History>());
    history.first_tick = image.tick + 1;
    return std::make_unique<RoomNotes>(history);
}

const Oracle::History& Oracle::history(const std::string& room) const {
    return *rooms_.at(room).back();
}

// A frame lies between two ticks, so this allows for half of a fast tick's way.
bool Oracle::has_seen(const std::string& room, const Entity& drawn, Tick newest) const {
    constexpr float tolerance_px = 8;
    for (const auto& history : rooms_.at(room)) {
        for (Tick tick = newest - ticks_per_second; tick <= newest; ++tick) {
            const Record* record = history->find(tick);
            const Entity* real = record != nullptr ? record->scene.entity(drawn.id) : nullptr;
            if (real == nullptr) continue;
            if (std::hypot(real->position.x - drawn.position.x,
                           real->position.y - drawn.position.y) <= tolerance_px) {
                return true;
            }
        }
    }
    return false;
}

std::string Oracle::find_difference(const History& history, const SnapshotDecoder& decoder,
                                    const Receiver& receiver) const {
    const Record* record = history.find(decoder.tick());
    if (record == nullptr) return "the room has not stepped it";
    const bool spectator = receiver.slot == no_slot;
    const Scene& shown = record->shown_to(decoder.watched(), spectator);

    if (!spectator && receiver.notes_inputs && decoder.input_report().on_time) {
        const auto applied = std::ranges::find(record->inputs, receiver.slot, &PlayerInput::slot);
        if (receiver.stamped == nullptr || applied == record->inputs.end() ||
            !same_but_for(history.seen_axis, *receiver.stamped, applied->input)) {
            return "its input counts as on time but is not the one that was given";
        }
    }
    if (!decoder.is_subset()) {
        const bool same = same_scene(decoded_, quantise(shown, decoder.watched()),
                                     decoder.watched(), spectator && !record->concealed.empty());
        return same ? "" : "the scenes differ";
    }

    for (std::size_t i = 0; i < decoded_.entities.size(); ++i) {
        const Entity& entity = decoded_.entities[i];
        const Record* source = history.find(entity_ticks_[i]);
        const Entity* meant = source != nullptr
                                  ? source->shown_to(decoder.watched(), spectator).entity(entity.id)
                                  : nullptr;
        if (meant == nullptr || quantise(*meant) != entity) {
            return fmt::format("entity {} is not as it was at tick {}", entity.id,
                               entity_ticks_[i]);
        }
        if (entity.parent != no_entity && decoded_.entity(entity.parent) == nullptr) {
            return fmt::format("entity {} has come without its parent", entity.id);
        }
    }
    const PlayerView* watched = shown.player(decoder.watched());
    if (const Entity* own = watched != nullptr ? shown.entity(watched->entity) : nullptr) {
        const Entity* got = decoded_.entity(own->id);
        if (got == nullptr || *got != quantise(*own)) return "the watched player is out of date";
    }
    return {};
}

Tick Oracle::stalest(const Scene& truth, Tick tick) const {
    Tick age = 0;
    for (std::size_t i = 0; i < decoded_.entities.size(); ++i) {
        if (tick - entity_ticks_[i] <= age) continue;
        const Entity* meant = truth.entity(decoded_.entities[i].id);
        if (meant == nullptr || quantise(*meant) != decoded_.entities[i])
            age = tick - entity_ticks_[i];
    }
    return age;
}

Tick Oracle::check(const std::string& room, const SnapshotDecoder& decoder,
                   const Receiver& receiver) {
    decoder.read_scene(decoded_, entity_ticks_);
    // After a recovery ticks repeat, and a snapshot from the run before may still be on its way.
    std::string difference = "there is no such room";
    for (const auto& history : rooms_[room]) {
        difference = find_difference(*history, decoder, receiver);
        if (difference.empty())
            return stalest(history->find(decoder.tick())->scene, decoder.tick());
    }
    throw Violation(
        fmt::format("the snapshot of tick {} is wrong: {}", decoder.tick(), difference));
}

}  // namespace tickline::simulation
