#pragma once

// What a room tells its journal. Every call is made on the room's thread, most of them inside a
// tick, so none may wait.

#include "server/rooms/room_image.hpp"

namespace tickline {

enum class RoomEnd : std::uint8_t {
    closed,     // For good.
    suspended,  // The server is stopping; the next one recovers the room.
    moved,      // Another server has it.
};

class RoomJournal {
public:
    virtual ~RoomJournal() = default;

    // Comes just before the on_tick in which this slot is Presence::joining.
    virtual void on_seat(const Seat& seat) = 0;
    // `world` has just been stepped with `inputs`.
    virtual void on_tick(Tick tick, std::span<const PlayerInput> inputs, const Simulation& world,
                         const Events& events) = 0;
    // Follows an on_tick whose events asked for it, once `world` has entered the new level.
    virtual void on_level(const std::string& level_name, const Simulation& world) = 0;
    // The last call. It is given no world, because a game that threw may have left half a step.
    virtual void on_end(RoomEnd end) = 0;
};

// One may serve the RoomServices of all threads.
class Journal {
public:
    // For a new room (tick 0, no seats), and for one that is recovered or moved here.
    virtual std::unique_ptr<RoomJournal> open(const RoomImage& image) = 0;

    // Names the room whose game is running on this thread, or null for none, so that a crash can be
    // laid at the right room's door.
    virtual void on_running(const RoomSpec* /*room*/) {}

protected:
    ~Journal() = default;
};

}  // namespace tickline
