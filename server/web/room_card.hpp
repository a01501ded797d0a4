#pragma once

#include "server/rooms/room_service.hpp"

namespace tickline {

// What the lobby knows of a room.
struct RoomCard {
    std::string name;
    std::string level;
    std::vector<std::string> people;  // A bot makes way for a person, and so takes up no seat.
    std::size_t max_players = 0;
    std::size_t spectators = 0;
    bool gathering = false;
    bool listed = false;
    bool locked = false;

    static RoomCard of(const RoomInfo& room) {
        RoomCard card{room.spec.name,
                      room.level_name,
                      {},
                      room.spec.player_limit,
                      room.spectators,
                      room.party.gathers(),
                      room.spec.listed,
                      room.spec.password.has_value()};
        for (const RoomInfo::Member& member : room.players) {
            if (!member.bot) card.people.push_back(member.name);
        }
        return card;
    }
};

}  // namespace tickline
