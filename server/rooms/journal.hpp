#pragma once

// What a room tells its journal. Every call is made on the room's thread, most of them inside a
// tick, so none may wait.

#include <limits>

#include "base/time.hpp"
#include "server/rooms/observer.hpp"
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
    // Comes before the on_tick or on_end that makes it true, and counts only with that. The journal
    // passes it to the feed once no crash can undo it.
    virtual void on_event(const RoomEvent& /*event*/) {}
    // `world` has just been stepped with `inputs` and `requests`.
    virtual void on_tick(Tick tick, std::span<const PlayerInput> inputs, const Requests& requests,
                         const Simulation& world, const Events& events) = 0;
    // Follows an on_tick whose events asked for it, once `world` has entered the new level.
    virtual void on_level(const std::string& level_name, const Simulation& world) = 0;
    // Follows an on_tick too. The same players are in a new world, perhaps of another game.
    virtual void on_restart(const std::string& level_name, const Simulation& world) = 0;
    virtual void on_party(const Party& /*party*/) {}
    // The last call. It is given no world, because a game that threw may have left half a step.
    virtual void on_end(RoomEnd end) = 0;

    // Not even a power cut takes the room back to before this tick. It follows a join closely.
    [[nodiscard]] virtual Tick safe_tick() const { return std::numeric_limits<Tick>::max(); }
};

// One may serve the RoomServices of all threads.
class Journal {
public:
    // For a new room (tick 0, no seats), and for one that is recovered or moved here.
    virtual std::unique_ptr<RoomJournal> open(const RoomImage& image) = 0;

    // While it is, nothing new becomes safe.
    [[nodiscard]] virtual bool failing(Time /*now*/) const { return false; }

protected:
    ~Journal() = default;
};

}  // namespace tickline
