#pragma once

// A game of two teams that keep secrets, and a room of it that is recorded as a real one is.

#include "tests/journal_rig/match.hpp"

namespace tickline::test {

// A player stands at its slot, moves right while it holds `right`, and is seen by its own team: red
// on even slots and blue on odd ones. The command `earn` adds to its gold, which it keeps, and
// `win` ends the round, with results for a second. The flawed rules pay double.
Games hideout_games(bool flawed = false);

class HideoutRoom {
public:
    explicit HideoutRoom(FakeDisk& disk);  // Goes on with the room that is there, if any.

    void join(const Joiner& joiner);  // On the next slot, and with a join id of 100 more.
    void command(Slot slot, const std::string& text) { requests_.commands.push_back({slot, text}); }
    void hold(Slot slot, Input input) { inputs_.at(slot).input = input; }
    void run(Tick ticks, bool held = false);
    void restart();
    void stop(RoomEnd end);

    [[nodiscard]] const RoomSpec& spec() const { return room_.spec; }

private:
    DriftServer server_;
    RoomImage room_;
    std::unique_ptr<Simulation> world_;
    std::unique_ptr<RoomJournal> journal_;
    std::vector<PlayerInput> inputs_;
    Requests requests_;
};

}  // namespace tickline::test
