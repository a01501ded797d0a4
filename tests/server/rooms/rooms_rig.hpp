#pragma once

// A RoomService on simulated time, with links that only take notes and a game that only counts.

#include <deque>

#include "server/rooms/room_service.hpp"

namespace tickline::test {

using namespace std::chrono_literals;

// Each tick of "right" is one pixel and one point. The other buttons raise the events they name.
struct Walk {
    enum Button : std::uint8_t { right, end_round, next_level, fail, end_room };

    static constexpr std::string_view name = "walk";
    static constexpr std::uint32_t rules_version = 1;

    struct Level {
        std::string next;
    };
    struct Walker {
        Slot slot = 0;
        std::int32_t x = 0;
        void fields(auto& visit) { visit(slot, x); }
    };
    struct World {
        std::vector<Walker> walkers;
        void fields(auto& visit) { visit(walkers); }
    };
};

std::shared_ptr<const Level> newer_walk_level(const std::string& next);  // With rules version 2.
std::shared_ptr<const LevelSet> walk_levels();  // "first", which leads to "second".

class NotingLink final : public Link {
public:
    void send_reliable(Bytes message) override;
    void send_unreliable(Bytes message) override;
    void close() override { closed = true; }
    [[nodiscard]] Address peer() const override { return address; }

    [[nodiscard]] std::optional<wire::CloseReason> reason() const;
    [[nodiscard]] const wire::WelcomeT& welcome() const { return *welcomes.back(); }

    Address address{Ip::v4(127, 0, 0, 1), 1000};
    std::vector<std::unique_ptr<wire::WelcomeT>> welcomes;
    std::map<Slot, std::pair<std::string, bool>> roster;  // Name, and whether connected.
    std::unique_ptr<wire::CloseT> notice;
    std::size_t snapshots = 0;
    std::size_t views = 0;
    bool closed = false;
};

struct Guest {
    std::string room = "room";
    std::string name = "Ada";
    std::string level = {};
    std::string password = {};
    std::string token = {};
    std::vector<std::uint8_t> ticket = {};
    bool spectator = false;
    bool predicts = false;
    Ip ip = Ip::v4(127, 0, 0, 1);
    std::vector<std::uint8_t> retry_key = {};
};

class RoomsRig final : public RoomObserver {
public:
    explicit RoomsRig(
        RoomServiceSettings settings = {}, std::function<void()> refresh_levels = {},
        Journal* journal = nullptr,
        std::shared_ptr<Occupancy> shared = std::make_shared<Occupancy>(),
        std::shared_ptr<RoomPlacement> placement = std::make_shared<RoomPlacement>(1));

    NotingLink& join(const Guest& guest = {});
    // Holds the buttons for `ticks` ticks, the last of them `ahead` past the room's newest.
    void send(NotingLink& link, Input input, Tick ahead = 1, std::uint16_t ticks = 1,
              std::uint32_t view_hash = 0);
    void leave(NotingLink& link);
    void run(Tick ticks);

    [[nodiscard]] std::int32_t score(const NotingLink& link) const;
    [[nodiscard]] std::size_t count(RoomEvent::Kind kind) const;
    void on_event(RoomEvent event) override { events.push_back(std::move(event)); }

    Time now = Time{} + 1h;
    std::vector<RoomEvent> events;
    std::deque<NotingLink> links;
    std::shared_ptr<Occupancy> occupancy;
    RoomService host;
};

inline Input holding(Walk::Button button) {
    return Input{}.hold(button);
}

}  // namespace tickline::test
