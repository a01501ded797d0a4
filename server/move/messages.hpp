#pragma once

// What two servers say on a link. A move is a two-phase commit that the source decides:
//
//     source                                     target
//                            hello   ->
//                            <- welcome
//     stops the room         offer   ->          reserves the name, writes the room down
//                            <-   ready          or refusal
//     records the handover   commit  ->          records it, runs the room
//     redirects its clients  <- settled
//
// A verdict (commit or abort) that gets no answer is repeated on new links. Later the source asks
// now and then (inquiry) whether it still has to redirect the room's name (held, or gone).

#include "server/rooms/room_image.hpp"
#include "tickline/games.hpp"

namespace tickline {

using MoveId = std::uint64_t;  // Random. Names one attempt to move a room.

struct MoveMessage {
    enum class Kind : std::uint8_t {
        hello,
        welcome,
        offer,
        ready,
        refusal,
        commit,
        abort,
        settled,
        inquiry,
        held,
        gone,
        probe,  // Before a drain: would the target take rooms? It answers as to an offer.
    };

    Kind kind = Kind::hello;
    MoveId move = 0;
    std::vector<std::uint8_t> body = {};  // Packed: a MoveWelcome, a room, a reason or a name.

    void fields(auto& visit) { visit(kind, move, body); }
};

struct MoveWelcome {
    std::uint64_t process = 0;  // Random, so that a server can tell when it has dialled itself.
    std::string address;        // For players. With no host, that by which the source came.
    std::string web_url;

    void fields(auto& visit) { visit(process, address, web_url); }
};

std::vector<std::uint8_t> pack_room(const RoomImage& image);
// Throws std::runtime_error with the reason, unless this program can run the room bit for bit.
RoomImage unpack_room(Bytes packed, const Games& games);

}  // namespace tickline
