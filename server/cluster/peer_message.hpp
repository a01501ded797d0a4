#pragma once

// What members say on a link. Each member dials every other, and only the one that has dialled
// asks:
//
//     hello, beat   ->  load        four times a second
//     updates       ->  confirmed   the batches of the rooms for which the other stands by
//     release                       it stands by for that room no longer
//     yield         ->  taken       or declined: it is to take that room over now
//     seek          ->  found       does it have this room? With `create`, it is to make it
//     events        ->  stored      a page of the feed
//     question      ->  answer      or failure: the operator's business
//
// A link is a MoveStream, and a message is laid out like a move's, so that a server outside the
// cluster can be told why it is refused.

#include "recording/packing.hpp"
#include "server/move/stream.hpp"

namespace tickline {

inline constexpr std::uint64_t peer_protocol_version = 1;

struct PeerMessage {
    enum class Kind : std::uint8_t {
        hello = 64,
        beat,
        load,
        updates,
        confirmed,
        release,
        yield,
        taken,
        declined,
        seek,
        found,
        events,
        stored,
        question,
        answer,
        failure,
    };

    Kind kind = Kind::hello;
    // The version, the sender's time, a record's serial, a cursor or a question's number. A reply
    // repeats it.
    std::uint64_t subject = 0;
    std::vector<std::uint8_t> body = {};

    void fields(auto& visit) { visit(kind, subject, body); }
    void unpack(auto&... parts) const {
        Unpacker get{body};
        get(parts...);
        if (!get.ok()) throw MoveStream::Fault{"has sent a malformed message"};
    }
};

}  // namespace tickline
