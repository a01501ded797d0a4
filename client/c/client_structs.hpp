#pragma once

#include <optional>
#include <vector>

#include "client/c/room_structs.hpp"
#include "client/client.hpp"
#include "tickline/client.h"

namespace tickline {

// What a client knows, as C structs. Their text points into the client, so they have to be
// refreshed whenever that has received anything.
class ClientStructs {
public:
    void refresh(Client& client, Time now);

    std::optional<tickline_session> session;
    std::vector<const char*> buttons;
    std::vector<tickline_axis> axes;
    std::vector<tickline_asset> sprites;
    std::vector<tickline_asset> sounds;
    std::vector<tickline_prop> props;
    std::vector<tickline_backdrop> backdrops;
    std::vector<tickline_hud_field> hud;
    std::vector<tickline_tile_layer> tile_layers;
    std::vector<std::vector<tickline_tile>> tiles;  // Of each of those.

    std::optional<tickline_frame> frame;
    std::vector<tickline_entity> entities;
    std::vector<tickline_player> players;
    std::vector<tickline_member> members;
    std::vector<tickline_event> events;
    tickline_stats stats{};
    RoomStructs room;

private:
    void copy_session(const ClientRoom& from);
    void follow_roster(const std::vector<RosterEntry>& roster);
    void copy_frame(const Frame& from);
    void copy_players(const Scene& scene);

    std::uint32_t serial_ = 0;
    Tick tick_ = 0;
    tickline_asset music_{};
    std::vector<RosterEntry> roster_;
    std::vector<RosterEntry> former_roster_;  // Keeps the names of those who have just left.
};

}  // namespace tickline
