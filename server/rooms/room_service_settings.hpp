#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "protocol/channel/settings.hpp"
#include "protocol/tick_time.hpp"
#include "server/rooms/names.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

// What a valid join token says.
struct Admission {
    std::string room;
    std::string subject;
    bool spectator = false;
    std::string name = {};  // Without one the subject stands in, if it is fit to.
    std::string data = {};
};

// The limits count over all of a server's threads.
struct RoomServiceSettings {
    std::size_t max_rooms = 1024;
    std::size_t max_clients = 4096;
    std::size_t max_clients_per_address = 64;
    bool exempt_loopback = true;  // From the limit per address: a load test comes from one.
    NameLimit player_name = {32, 256};
    std::uint16_t player_limit = max_players;  // Of a room that names none.
    std::size_t max_spectators = 256;          // In each room.
    bool create_on_join = true;
    // How long a room made by the operator waits for its first player.
    Duration wait_for_players = std::chrono::seconds{60};
    // How long an empty room with a password stays, where anyone could make another of its name.
    Duration keep_locked_room = std::chrono::minutes{10};
    std::size_t slices = 4;  // See Schedule.

    // If set, every join needs a token that this accepts. The other answer is a sentence for the
    // player. It may be called on any thread.
    std::function<std::variant<Admission, std::string>(std::string_view token)> check_token = {};
    ReplayNamer name_replay = {};  // Without it, or without a journal, a round has no replay.
    PassSettings passes = {};      // For the clients that are sent to another server.

    // Where counters start, so that a test can reach their wrap.
    Tick first_tick = 0;
    std::uint32_t first_epoch = 1;
};

}  // namespace tickline
