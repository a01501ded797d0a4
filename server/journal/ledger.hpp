#pragma once

// What recovery needs and a recording must not show: the spec with its password verifier, the
// players' ticket hashes, and the events that are on their way to the feed. A ticket is filed under
// its join id and written before the join is, so whichever tick a recording reaches, each of its
// players finds its own ticket and no other.
//
// A power cut may keep more of a recording than of its ledger. So the ledger marks how far it is
// complete, and recovery takes no join, leave or result from beyond that.

#include <map>

#include "recording/chunk.hpp"
#include "server/rooms/observer.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

struct LedgerEvent {
    std::uint64_t number = 0;  // From 1, in each run of the room.
    Tick true_from = 0;        // A room that comes back at an earlier tick never had it.
    RoomEvent event;
};

struct LedgerMark {
    Tick complete_to = 0;
    std::uint64_t told = 0;  // The feed has the events up to this number.
};

struct Ledger {
    RoomSpec spec;
    Party party;
    std::map<std::uint64_t, Seat> seats;  // By join id: all who have sat here, without their slots.
    std::vector<LedgerEvent> events;
    LedgerMark mark;
    std::string note;  // The newest that a move has left.
    Redirect redirect;

    [[nodiscard]] bool closed() const;
    // What the feed may lack of a room that has reached `tick`.
    [[nodiscard]] std::vector<RoomEvent> untold(Tick tick = max_recorded_tick) const;
    // The same of a room that will not run again, with a leave for everyone and its close.
    [[nodiscard]] std::vector<RoomEvent> last_events(const std::string& reason) const;
};

void start_ledger(ChunkEncoder& out, const RoomSpec& spec);
void add_ticket(ChunkEncoder& out, const Seat& seat);
void add_party(ChunkEncoder& out, const Party& party);
void add_event(ChunkEncoder& out, const LedgerEvent& entry);
void add_mark(ChunkEncoder& out, const LedgerMark& mark);
void add_move(ChunkEncoder& out, const std::string& note, const Redirect& redirect = {});

Ledger read_ledger(const ByteSource& source);  // Throws RecordingError.

}  // namespace tickline
