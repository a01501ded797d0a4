#pragma once

#include <vector>

#include "protocol/tick_time.hpp"

namespace tickline {

class Room;

// When each room steps. Rooms are dealt into a few slices spread evenly over the tick: few, because
// each costs a wake-up; spread, so that datagrams neither leave nor arrive all in one burst.
class Schedule {
public:
    // A thread that is further behind gives the ticks up instead of running the match at speed.
    static constexpr Tick max_catch_up = 15;

    struct Slice {
        std::vector<Room*> rooms;
        Time origin{};  // Deadlines are counted from here, so that no rounding accumulates.
        Tick ticks = 0;
        Time deadline = never;
    };

    explicit Schedule(std::size_t slices) : slices_(slices) {}

    // Gives the room to the slice with the fewest, which stays its own until remove().
    const Slice& add(Room& room, Time now);
    void remove(Room& room);

    // The slice with the earliest deadline, which is `never` when there are no rooms.
    Slice& next();
    // Moves a due slice on to its next deadline and returns how many ticks it had to skip.
    static Tick pass(Slice& slice, Time now);

private:
    std::vector<Slice> slices_;
};

}  // namespace tickline
