#pragma once

#include <cstdint>
#include <string>

namespace tickline {
class Client;
}

namespace tickline::render {

// What a key or a button on the screen asks for.
struct Request {
    enum class Kind : std::uint8_t {
        none,
        action,  // By its name in the bindings.
        // Of the client.
        command,
        chat,
        team_chat,
        mute,
        unmute,
        ready,
        not_ready,
        take_seat,
        start,
        pick_level,
        remove,
        chat_on,
        chat_off,
        // Of the menus.
        back,
        list_players,
        list_levels,
        confirm_removal,
    };

    Kind kind = Kind::none;
    std::string text = {};

    bool operator==(const Request&) const = default;
};

// Passes on a request that is for the client, and ignores any other.
void pass_on(const Request& request, Client& client);

}  // namespace tickline::render
