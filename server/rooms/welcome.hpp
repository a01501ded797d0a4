#pragma once

// Control messages that anything hosting a room has to send.

#include <string>
#include <string_view>
#include <vector>

#include "protocol/channel/keys.hpp"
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
    std::uint32_t commands = 0;
    Tick starts_at = 0;
    std::uint64_t term = 0;
};

void send_welcome(Link& link, const WelcomeFields& fields, const Level& level);

void send_standby(Link& link, const std::optional<Redirect>& standby);

// A word from the room to one client.
void send_notice(Link& link, std::string text);

// Why a client is refused or sent away.
struct CloseNotice {
    wire::CloseReason reason = wire::CloseReason::other;
    std::string text;
    std::optional<Redirect> redirect = {};
    std::string_view field = {};  // Of the join, if one is at fault. A literal.
};

inline CloseNotice fault_of(std::string_view field, wire::CloseReason reason, std::string text) {
    return {reason, std::move(text), {}, field};
}

inline CloseNotice moved_to(const Redirect& redirect) {
    return {wire::CloseReason::moved, "The room is now at " + redirect.address + ".", redirect};
}

inline CloseNotice server_is_full() {
    return {wire::CloseReason::server_full, "The server is full."};
}

// Sends the reason and gives the link up.
void close_link(Link& link, const CloseNotice& notice, const std::optional<Pass>& pass = {});

}  // namespace tickline
