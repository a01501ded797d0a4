#pragma once

// Control messages that anything hosting a room has to send.

#include <string>
#include <string_view>
#include <vector>

#include "protocol/link.hpp"
#include "protocol/wire.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

struct WelcomeFields {
    std::uint32_t epoch = 0;
    std::string_view room;
    std::string_view name;
    Slot slot = no_slot;  // None for a spectator.
    Bytes ticket = {};
    Tick tick = 0;
    std::string_view level_name;
    bool predicts = false;  // Adds the level file.
};

void send_welcome(Link& link, const WelcomeFields& fields, const Level& level);

// Why a client is refused or sent away.
struct CloseNotice {
    wire::CloseReason reason = wire::CloseReason::other;
    std::string text;
    std::optional<Redirect> redirect = {};
};

// Sends the reason and gives the link up.
void close_link(Link& link, const CloseNotice& notice);

}  // namespace tickline
