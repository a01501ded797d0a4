#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tickline {

// What a holder sends of one room, also when nothing has happened in it. Without `start` and
// `batch`, it is the standby's confirmation.
struct RoomUpdate {
    std::uint64_t room_id = 0;
    std::uint64_t serial = 0;  // Of the record that names the standby.
    std::uint64_t number = 0;  // Of the newest batch.
    std::string start = {};    // That record's text, if `batch` is a whole copy.
    std::uint32_t falls = 0;   // How many of its holders have died in quick succession.
    std::vector<std::uint8_t> batch = {};

    void fields(auto& visit) { visit(room_id, serial, number, start, falls, batch); }
};

}  // namespace tickline
