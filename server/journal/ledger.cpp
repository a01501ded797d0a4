#include "server/journal/ledger.hpp"

namespace tickline {
namespace {

constexpr FileFormat ledger_format{"ledger", {0x89, 'T', 'L', 'J'}, 2};

enum LedgerRecord : std::uint8_t {
    spec_record = 1,
    ticket_record,
    move_record,
    event_record,
    mark_record,
    party_record,
};

RoomSpec read_spec(ChunkReader& chunks) {
    const std::optional<Chunk> chunk = chunks.next();
    if (!chunk) throw RecordingError(RecordingError::Kind::empty, "its ledger is cut short");
    RoomSpec spec;
    std::uint8_t listed = 0;
    std::uint8_t has_password = 0;
    PasswordVerifier password;
    Unpacker get{chunks.payload(*chunk)};
    get(spec.name, spec.id, spec.seed, spec.player_limit, listed, has_password, password.salt,
        password.hash);
    if (chunks.version() > 1) get(spec.settings);
    if (!get.ok() || !get.empty()) ChunkReader::reject(chunk->offset, "a malformed record");
    spec.listed = listed != 0;
    if (has_password != 0) spec.password = password;
    return spec;
}

// For packing and unpacking alike. The standings follow, to the record's end.
void visit_event(auto& visit, auto& entry) {
    auto& event = entry.event;
    visit(entry.number, entry.true_from, event.kind, event.tick, event.detail, event.player,
          event.join_id, event.subject, event.round, event.team, event.verdict);
}

void visit_standing(auto& visit, auto& standing, auto& finished) {
    visit(standing.result.slot, standing.result.score, finished, standing.player, standing.join_id,
          standing.subject, standing.team, standing.bot);
}

LedgerEvent read_event(ChunkReader& chunks, const Chunk& chunk, const RoomSpec& spec) {
    LedgerEvent entry{.event = {.room = spec.name, .room_id = spec.id}};
    Unpacker get{chunks.payload(chunk)};
    visit_event(get, entry);
    while (get.ok() && !get.empty() && entry.event.standings.size() < max_players) {
        RoomEvent::Standing& standing = entry.event.standings.emplace_back();
        std::uint8_t finished = 0;
        visit_standing(get, standing, finished);
        standing.result.finished = finished != 0;
    }
    if (!get.ok()) ChunkReader::reject(chunk.offset, "a malformed event");
    return entry;
}

Seat read_ticket(ChunkReader& chunks, const Chunk& chunk) {
    Seat seat;
    if (chunks.version() == 1) {
        chunks.unpack(chunk, seat.join_id, seat.ticket_hash);
    } else {
        chunks.unpack(chunk, seat.join_id, seat.ticket_hash, seat.name, seat.subject, seat.data,
                      seat.trusted);
    }
    return seat;
}

}  // namespace

bool Ledger::closed() const {
    return !events.empty() && events.back().event.kind == RoomEvent::Kind::room_closed;
}

std::vector<RoomEvent> Ledger::untold(Tick tick) const {
    std::vector<RoomEvent> found;
    for (const LedgerEvent& entry : events) {
        if (entry.number > mark.told && entry.true_from <= tick) found.push_back(entry.event);
    }
    return found;
}

std::vector<RoomEvent> Ledger::last_events(const std::string& reason) const {
    using Kind = RoomEvent::Kind;
    std::vector<RoomEvent> found = untold();
    // Version 1 kept no events, so it cannot say who is still there.
    if (closed() || mark.complete_to == max_recorded_tick) return found;
    std::map<std::uint64_t, Seat> present = seats;
    for (const LedgerEvent& entry : events) {
        const RoomEvent& event = entry.event;
        // One who has joined during a gap may have no ticket here.
        if (event.kind == Kind::joined)
            present[event.join_id] = {.name = event.player, .subject = event.subject};
        if (event.kind == Kind::left) present.erase(event.join_id);
    }
    for (const auto& [id, seat] : present) {
        found.push_back({Kind::left, spec.name, spec.id, mark.complete_to, "room_closed", seat.name,
                         id, no_slot, seat.subject});
    }
    found.push_back({Kind::room_closed, spec.name, spec.id, mark.complete_to, reason});
    return found;
}

void start_ledger(ChunkEncoder& out, const RoomSpec& spec) {
    const PasswordVerifier password = spec.password.value_or(PasswordVerifier{});
    out.start_file(ledger_format);
    out.add({.kind = spec_record},
            pack(spec.name, spec.id, spec.seed, spec.player_limit, spec.listed,
                 spec.password.has_value(), password.salt, password.hash, spec.settings));
}

void add_ticket(ChunkEncoder& out, const Seat& seat) {
    out.add({.kind = ticket_record},
            pack(seat.join_id, seat.ticket_hash, seat.name, seat.subject, seat.data, seat.trusted));
}

void add_party(ChunkEncoder& out, const Party& party) {
    out.add({.kind = party_record}, pack(party));
}

void add_event(ChunkEncoder& out, const LedgerEvent& entry) {
    std::vector<std::uint8_t> payload;
    Packer put{payload};
    visit_event(put, entry);
    for (const RoomEvent::Standing& standing : entry.event.standings) {
        visit_standing(put, standing, standing.result.finished);
    }
    out.add({.kind = event_record}, payload);
}

void add_mark(ChunkEncoder& out, const LedgerMark& mark) {
    out.add({.kind = mark_record}, pack(mark.complete_to, mark.told));
}

void add_move(ChunkEncoder& out, const std::string& note, const Redirect& redirect) {
    out.add({.kind = move_record}, pack(note, redirect.address, redirect.key, redirect.web_url));
}

Ledger read_ledger(const ByteSource& source) {
    ChunkReader chunks{source, ledger_format};
    Ledger ledger;
    ledger.spec = read_spec(chunks);
    ledger.mark.complete_to = chunks.version() == 1 ? max_recorded_tick : -1;
    while (const std::optional<Chunk> chunk = chunks.next()) {
        if (chunk->kind == ticket_record) {
            const Seat seat = read_ticket(chunks, *chunk);
            ledger.seats[seat.join_id] = seat;
        } else if (chunk->kind == event_record) {
            ledger.events.push_back(read_event(chunks, *chunk, ledger.spec));
        } else if (chunk->kind == party_record) {
            chunks.unpack(*chunk, ledger.party);
        } else if (chunk->kind == mark_record) {
            chunks.unpack(*chunk, ledger.mark.complete_to, ledger.mark.told);
        } else {
            Redirect& to = ledger.redirect;
            chunks.unpack(*chunk, ledger.note, to.address, to.key, to.web_url);
        }
    }
    if (ledger.mark.complete_to < 0) {
        throw RecordingError(RecordingError::Kind::empty, "its ledger is cut short");
    }
    return ledger;
}

}  // namespace tickline
