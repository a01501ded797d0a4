#pragma once

#include <map>
#include <stdexcept>

#include "protocol/snapshot/decoder.hpp"
#include "server/rooms/journal.hpp"

namespace tickline::simulation {

// A promise of the netcode that did not hold.
class Violation : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Stands where the journal would and notes what really happened in each room, so that what clients
// come to believe can be held against it.
class Oracle final : public Journal {
public:
    struct Record {
        [[nodiscard]] const Scene& shown_to(Slot watched, bool spectator) const;

        Tick tick = -1;
        Scene scene;
        std::vector<PlayerInput> inputs;
        // These two are empty unless the game has secrets.
        std::map<Slot, Viewpoint> viewpoints;
        std::map<std::pair<Viewpoint, bool>, Scene> concealed;  // For players, and spectators.
    };
    // One room on one run of one server.
    struct History {
        static constexpr Tick kept_ticks = 2048;

        [[nodiscard]] const Record* find(Tick tick) const;

        std::vector<Record> records;  // A ring, from first_tick.
        Tick first_tick = 0;
        std::size_t seen_axis = max_axes;
        std::map<Slot, std::uint64_t> cues_by_player;
    };

    struct Receiver {
        Slot slot = no_slot;             // A spectator has none.
        bool notes_inputs = false;       // Otherwise they are not checked.
        const Input* stamped = nullptr;  // What it gave for the snapshot's tick, if it did.
    };

    std::unique_ptr<RoomJournal> open(const RoomImage& image) override;

    // Throws a Violation unless the room has meant this snapshot. Returns the age of its stalest
    // entity that has changed since.
    Tick check(const std::string& room, const SnapshotDecoder& decoder, const Receiver& receiver);
    [[nodiscard]] const History& history(const std::string& room) const;  // Of its latest run.
    // Whether the entity has been where it is drawn, in the second up to `newest`.
    [[nodiscard]] bool has_seen(const std::string& room, const Entity& drawn, Tick newest) const;

private:
    [[nodiscard]] std::string find_difference(const History& history,
                                              const SnapshotDecoder& decoder,
                                              const Receiver& receiver) const;
    [[nodiscard]] Tick stalest(const Scene& truth, Tick tick) const;

    std::map<std::string, std::vector<std::unique_ptr<History>>> rooms_;
    Scene decoded_;
    std::vector<Tick> entity_ticks_;
};

}  // namespace tickline::simulation
