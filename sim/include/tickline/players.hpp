#pragma once

// Who is in a room, as its rules see it.

#include <cstddef>
#include <string>

#include "tickline/scene.hpp"

namespace tickline {

inline constexpr std::size_t max_command_bytes = 128;
inline constexpr std::size_t max_join_data_bytes = 512;  // Of Joiner's data, and of its trusted.

// Someone who takes a seat. All of it is plain UTF-8, and goes into the recording.
struct Joiner {
    std::string name;
    std::string data = {};     // Whatever the client chose to send.
    std::string trusted = {};  // The claim "data" of its token, which only the backend can sign.
    bool bot = false;

    bool operator==(const Joiner&) const = default;
    void fields(auto& visit) { visit(name, data, trusted, bot); }
};

struct Seats {
    std::size_t count = max_players;  // A newcomer's slot lies below this.
    std::size_t bots = 0;             // While a person is there, bots fill the room up to so many.
};

// What the player list, the results and the feed show of a player besides its name.
struct Team {
    std::string name = {};  // Empty for none.
    Colour colour = 0;      // 0 for none.

    bool operator==(const Team&) const = default;
    void fields(auto& visit) { visit(name, colour); }
};

// Players who see the same share a viewpoint, and so the work of encoding it.
using Viewpoint = std::uint16_t;
// What anybody may know. A spectator sees no more, whomever it follows.
inline constexpr Viewpoint public_viewpoint = 0xFFFF;

}  // namespace tickline
