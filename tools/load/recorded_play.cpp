#include "tools/load/recorded_play.hpp"

#include <map>

#include "recording/reader.hpp"

namespace tickline::load {
namespace {

// One player's inputs, gathered into runs of equal ones.
struct Performance {
    Script script;
    Input held;
    Tick held_ticks = 0;
    bool active = false;

    // Returns whether the input changed.
    bool add(Input input) {
        const bool changed = input != held;
        if (changed) {
            end_run();
            held = input;
            active = true;
        }
        ++held_ticks;
        return changed;
    }
    void end_run() {
        if (held_ticks > 0) script.append(held_ticks, held);
        held_ticks = 0;
    }
};

}  // namespace

RecordedPlay read_recorded_play(const ByteSource& recording) {
    using Item = RecordingReader::Item;
    RecordingReader reader{recording};
    std::vector<Performance> performances;
    std::map<Slot, std::size_t> by_slot;
    std::size_t changes = 0;
    for (Item item = reader.next(); item != Item::end && changes < RecordedPlay::max_changes;
         item = reader.next()) {
        if (item != Item::tick) continue;
        for (const PlayerInput& player : reader.decoded().inputs()) {
            if (player.presence != Presence::playing) by_slot.erase(player.slot);
            if (player.presence == Presence::leaving) continue;
            if (!by_slot.contains(player.slot)) {
                if (performances.size() == RecordedPlay::max_scripts) continue;
                by_slot[player.slot] = performances.size();
                performances.emplace_back();
            }
            if (performances[by_slot[player.slot]].add(player.input)) ++changes;
        }
    }

    RecordedPlay play{reader.header().game, reader.header().buttons, {}};
    for (Performance& performance : performances) {
        performance.end_run();
        if (performance.active) play.scripts.push_back(std::move(performance.script));
    }
    return play;
}

}  // namespace tickline::load
