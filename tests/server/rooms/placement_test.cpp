#include "server/rooms/placement.hpp"

#include <barrier>
#include <thread>

#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

TEST_CASE("a name keeps its thread while it is held, and then goes to the least loaded") {
    RoomPlacement placement{3};
    placement.load_of(0).share_of_core = 0.5;
    placement.load_of(2).share_of_core = 0.3;
    std::optional<RoomPlacement::Hold> copy;
    {
        const RoomPlacement::Hold first = placement.hold("Friends");
        CHECK(first.thread() == 1);
        copy = first;
    }
    placement.load_of(1).share_of_core = 0.8;
    CHECK(placement.hold("friends ").thread() == 1);
    copy.reset();
    CHECK(placement.hold("friends").thread() == 2);
}

TEST_CASE("a rush of new rooms is spread before any load shows, but spares an overloaded thread") {
    RoomPlacement placement{3};
    placement.load_of(0).share_of_core = 0.02;
    placement.load_of(2).overloaded = true;
    std::vector<RoomPlacement::Hold> holds;
    std::array<int, 3> rooms{};
    for (int room = 0; room < 100; ++room) {
        ++rooms.at(holds.emplace_back(placement.hold("room " + std::to_string(room))).thread());
    }
    CHECK(rooms[0] >= 30);
    CHECK(rooms[1] > rooms[0]);
    CHECK(rooms[2] == 0);
}

TEST_CASE("threads that ask for a new name at once get one answer") {
    constexpr std::size_t names = 200;
    RoomPlacement placement{4};
    std::array<std::vector<RoomPlacement::Hold>, 2> holds;
    std::barrier together{2};
    const auto ask = [&](std::size_t asker) {
        for (std::size_t name = 0; name < names; ++name) {
            if (name % 20 == 0) together.arrive_and_wait();
            holds.at(asker).push_back(placement.hold(std::to_string(name)));
        }
    };
    std::thread other{ask, 1};
    ask(0);
    other.join();
    CHECK(std::ranges::equal(holds[0], holds[1], {}, &RoomPlacement::Hold::thread,
                             &RoomPlacement::Hold::thread));
}

TEST_CASE("a room, a waiting join, a reservation and a forwarding each keep a name on its thread") {
    const auto placement = std::make_shared<RoomPlacement>(2);
    RoomsRig rig{{}, [] {}, nullptr, std::make_shared<Occupancy>(), placement};
    const auto is_held_after = [&](auto change) {
        placement->load_of(0).overloaded = false;
        placement->load_of(1).overloaded = true;
        change();
        placement->load_of(0).overloaded = true;
        placement->load_of(1).overloaded = false;
        return placement->hold("room").thread() == 0;
    };
    CHECK(is_held_after([&] { rig.join(); }));
    CHECK_FALSE(is_held_after([&] { rig.leave(rig.links.back()); }));
    CHECK(is_held_after([&] { rig.host.reserve("room", 1); }));
    CHECK_FALSE(is_held_after([&] { rig.host.unreserve("room", rig.now); }));
    CHECK(is_held_after([&] { rig.host.create_room({.name = "room"}, rig.now); }));
    CHECK(is_held_after([&] { rig.host.hand_over("room", {}, rig.now); }));
    CHECK_FALSE(is_held_after([&] { rig.host.stop_forwarding("room"); }));
}

TEST_CASE("at the limit of rooms, one that is abandoned on another thread makes way") {
    RoomsRig there{{.max_rooms = 1}};
    RoomsRig here{{.max_rooms = 1}, {}, nullptr, there.occupancy};
    NotingLink& absent = there.join();
    there.run(1);
    there.host.on_lost(absent, there.now);
    there.run(30 * ticks_per_second);
    CHECK(here.join({.room = "new"}).closed);

    there.run(4 * ticks_per_second);
    CHECK_FALSE(here.join({.room = "new"}).closed);
    CHECK(here.join({.room = "one too many"}).closed);
    if (GENERATE(true, false)) {
        there.run(1);
    } else {
        CHECK(there.join({.ticket = absent.welcome().ticket}).reason() ==
              wire::CloseReason::cannot_resume);
    }
    CHECK(there.host.room_names().empty());
    CHECK(there.occupancy->rooms == 1);
}

TEST_CASE("rooms that are on their way to any thread count against the limit") {
    RoomsRig there{{.max_rooms = 1}};
    RoomsRig here{{.max_rooms = 1}, {}, nullptr, there.occupancy};
    CHECK_FALSE(there.host.reserve("first", 1));
    CHECK(here.host.reserve("second", 1));
    there.host.unreserve("first", there.now);
    CHECK_FALSE(here.host.reserve("second", 1));
}

}  // namespace tickline::test
