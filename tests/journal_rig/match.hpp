#pragma once

// Rooms of Drift that tell a journal what a real room would, and the server around them.

#include <list>
#include <random>

#include "tests/journal_rig/drift.hpp"
#include "tests/journal_rig/simulated_store.hpp"

namespace tickline::test {

RoomImage new_room(const std::string& name, std::uint64_t id);

class DriftRoom {
public:
    DriftRoom(Journal& journal, const RoomImage& image);

    // These three take effect on the next tick. A ticket hash is made of the bytes of `name`.
    void join(Slot slot, const std::string& name);
    void leave(Slot slot);
    void press(DriftButton button) { pressed_.hold(button); }

    void tick();  // Each player changes its input about every tenth tick.
    void end(RoomEnd end);

    [[nodiscard]] RoomImage image() const;
    [[nodiscard]] Tick now() const { return room_.tick; }
    [[nodiscard]] Tick safe_tick() const;
    [[nodiscard]] bool ended() const { return !journal_; }
    // Whether this room was ever exactly as `image` says. It remembers only if told to.
    [[nodiscard]] bool has_been(const RoomImage& image) const;

    bool remembers = true;
    bool reports = false;  // Gives the journal events for the feed.
    bool churns = false;   // Players come and go, rounds end and levels change, at random.

private:
    void churn();
    void report(RoomEvent::Kind kind, const Seat& seat = {}) const;
    void remember();

    RoomImage room_;
    std::unique_ptr<Simulation> world_;
    std::unique_ptr<RoomJournal> journal_;
    std::minstd_rand random_;
    std::vector<PlayerInput> inputs_;
    Input pressed_;
    Events events_;
    std::map<Tick, std::uint64_t> past_;
};

struct DriftServer {
    explicit DriftServer(FakeDisk& its_disk, Retention retention = {},
                         const Games& games = drift_games());

    DriftRoom& open(const RoomImage& image);
    DriftRoom& open(const std::string& name, Slot players);
    void adopt_all();
    void run(Tick ticks);  // Stops early if the process dies.
    void stop(RoomEnd end);

    FakeDisk& disk;
    SimulatedStore store;
    std::list<DriftRoom> rooms;
    Time now = Time{} + std::chrono::hours{1};
    bool disk_hangs = false;
};

// A finished recording, of a room that `play` has been given.
std::vector<std::uint8_t> record(const std::function<void(DriftServer&, DriftRoom&)>& play,
                                 Slot players = 3);

}  // namespace tickline::test
