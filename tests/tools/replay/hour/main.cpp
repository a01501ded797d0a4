// Records an hour of sixteen bots without waiting for it: tickline-test-hour LEVEL OUTPUT

#include <fstream>

#include "recording/ticks.hpp"
#include "recording/writer.hpp"
#include "sim/import/load_file.hpp"
#include "sim/level/settings.hpp"
#include "tickline/program.hpp"

using namespace tickline;

int main(int argc, char** argv) {
    constexpr Slot players = 16;
    constexpr Tick ticks_in_a_chunk = 10;  // As a server writes them.
    constexpr Tick ticks_between_thoughts = 6;
    if (argc != 3) return 2;
    const std::shared_ptr<const Level> level = load_level_file(program_games(), argv[1]).level;
    if (!level) return 1;
    const InputLayout& layout = level->game().input;
    std::unique_ptr<Simulation> world = level->start(0);
    apply_settings(*world, "");

    ChunkEncoder out;
    RecordingWriter writer;
    RecordingHeader header = header_for(level->game());
    header.room = "hour";
    writer.start(out, 0, header);
    writer.level(out, "level", level->text());
    StateWriter state;
    world->save(state);
    Checkpoint checkpoint{.players = {}, .state = {state.bytes().begin(), state.bytes().end()}};
    writer.checkpoint(out, 0, checkpoint);

    std::vector<Bot> bots;
    std::vector<PlayerInput> inputs;
    for (Slot slot = 0; slot < players; ++slot) {
        bots.push_back({Random{slot + 1U}});
        inputs.push_back({slot, Presence::joining, layout.limit({})});
        checkpoint.players.push_back({slot, "Bot " + std::to_string(slot + 1), slot + 1U, true});
        writer.join(out, checkpoint.players.back());
    }

    TickEncoder encoder{layout.axes.size()};
    std::vector<std::uint8_t> ticks;
    Events events;
    Scene scene;
    for (Tick tick = 1; tick <= 3600 * ticks_per_second; ++tick) {
        world->step(inputs, events);
        state.clear();
        world->save(state);
        encoder.add(inputs, {}, state.hash(), ticks);
        checkpoint.rounds += events.round_over ? 1 : 0;
        if (tick % ticks_in_a_chunk == 0 || events.change_level) {
            writer.ticks(out, tick, ticks);
            ticks.clear();
        }
        if (tick % checkpoint_interval_ticks == 0 || events.change_level) {
            if (events.change_level) world->enter_level(*level);
            state.clear();
            world->save(state);
            checkpoint.cause =
                events.change_level ? CheckpointCause::level_change : CheckpointCause::periodic;
            checkpoint.state.assign(state.bytes().begin(), state.bytes().end());
            writer.checkpoint(out, tick, checkpoint);
            encoder.restart();
        }
        if (tick % ticks_between_thoughts != 1) continue;
        world->pose(scene);
        for (Slot slot = 0; slot < players; ++slot) {
            bots[slot].held = level->play(bots[slot], scene, slot);
            inputs[slot] = {slot, Presence::playing, layout.limit(bots[slot].held)};
        }
    }
    writer.end(out, RecordingEnd::room_closed);
    std::ofstream file{argv[2], std::ios::binary};
    file.write(reinterpret_cast<const char*>(out.bytes().data()), std::ssize(out.bytes()));
    return file.flush() ? 0 : 1;
}
