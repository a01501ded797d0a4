#include "tests/server/rooms/rooms_rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using wire::CloseReason;

namespace {

// Says what the test tells it to.
struct SaidJournal final : Journal {
    struct OfRoom final : RoomJournal {
        explicit OfRoom(const Tick& said) : safe(said) {}
        void on_seat(const Seat& /*seat*/) override {}
        void on_tick(Tick /*tick*/, std::span<const PlayerInput> /*inputs*/,
                     const Requests& /*requests*/, const Simulation& /*world*/,
                     const Events& /*events*/) override {}
        void on_level(const std::string& /*name*/, const Simulation& /*world*/) override {}
        void on_restart(const std::string& /*name*/, const Simulation& /*world*/) override {}
        void on_end(RoomEnd /*end*/) override {}
        [[nodiscard]] Tick safe_tick() const override { return safe; }
        const Tick& safe;
    };
    std::unique_ptr<RoomJournal> open(const RoomImage& /*image*/) override {
        return std::make_unique<OfRoom>(safe);
    }
    [[nodiscard]] bool failing(Time /*now*/) const override { return fails; }

    Tick safe = -1;
    bool fails = false;
};

}  // namespace

TEST_CASE("a welcome waits until the join is safe, and is refused if it cannot be") {
    SaidJournal journal;
    RoomsRig rig{{}, {}, &journal};
    const NotingLink& ada = rig.join();
    journal.safe = 0;
    rig.run(10);
    CHECK(ada.welcomes.empty());
    CHECK(ada.snapshots == 0);
    journal.safe = 1;
    rig.run(1);
    REQUIRE(ada.welcomes.size() == 1);

    const NotingLink& waiting = rig.join({.name = "Grace"});
    rig.run(1);
    journal.fails = true;
    rig.run(1);
    CHECK_THAT(waiting.notice->text, ContainsSubstring("cannot store"));
    CHECK(rig.join({.room = "new"}).reason() == CloseReason::server_full);
    CHECK(rig.host.create_room({.name = "ordered"}, rig.now));
    CHECK(rig.host.room_names().size() == 1);
    CHECK(rig.join({.ticket = ada.welcome().ticket}).welcomes.size() == 1);
}

TEST_CASE("another try of a first join gets the seat that the first try made") {
    const std::vector<std::uint8_t> key(16, 7);
    RoomsRig crashed;
    crashed.join({.retry_key = key});
    RoomsRig rig{{.player_limit = 1}};
    rig.host.adopt(crashed.host.freeze("room", crashed.now).value(), rig.now);
    const NotingLink& again = rig.join({.retry_key = key});
    CHECK(again.welcome().name == "Ada");
    CHECK(again.welcome().ticket == crashed.links.front().welcome().ticket);
    CHECK(rig.host.inspect("room")->players.size() == 1);
}

TEST_CASE("an absent player makes way only when it has long been away and its place is needed") {
    const auto [settings, room] =
        GENERATE(table<RoomServiceSettings, std::string>({{{.player_limit = 1}, "room"},
                                                          {{.max_clients = 1}, "room"},
                                                          {{.max_rooms = 1}, "other"}}));
    RoomsRig rig{settings};
    NotingLink& absent = rig.join();
    rig.run(1);
    rig.host.on_lost(absent, rig.now);
    rig.run(30 * ticks_per_second);
    CHECK(rig.join({.room = room, .name = "Grace"}).closed);
    rig.run(4 * ticks_per_second);
    const NotingLink& newcomer = rig.join({.room = room, .name = "Grace"});
    rig.run(2);
    CHECK(newcomer.welcomes.size() == 1);
    CHECK(rig.join({.ticket = absent.welcome().ticket}).closed == (settings.max_clients != 1));
}

TEST_CASE("a room that nobody is connected to steps once a second, and holds up no drain") {
    RoomsRig rig;
    NotingLink& absent = rig.join();
    rig.run(60);
    rig.host.on_lost(absent, rig.now);
    rig.run(120 * ticks_per_second);
    CHECK(rig.host.inspect("room")->tick == 60 + 120);
    rig.host.drain(rig.now + 10min);
    rig.run(60);
    CHECK(rig.host.room_names().empty());
}

TEST_CASE("a room on older rules takes the new ones at its next level") {
    RoomsRig rig;
    NotingLink& ada = rig.join();
    const auto upgraded = std::make_shared<LevelSet>();
    const std::shared_ptr<const LevelSet> before = walk_levels();
    for (const auto& [name, level] : before->levels) {
        upgraded->levels[name] = newer_walk_level(level->next_level());
    }
    rig.host.set_levels(upgraded, rig.now);
    rig.send(ada, holding(Walk::next_level));
    rig.run(1);
    CHECK(ada.welcome().level_name == "second");
    CHECK(ada.welcome().rules->version == 2);
    CHECK(rig.host.inspect("room")->players.size() == 1);
}

}  // namespace tickline::test
