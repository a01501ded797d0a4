#include "server/journal/ledger.hpp"

namespace tickline {
namespace {

constexpr FileFormat ledger_format{"ledger", {0x89, 'T', 'L', 'J'}, 1};

enum LedgerRecord : std::uint8_t { charter_record = 1, ticket_record, move_record };

RoomCharter read_charter(ChunkReader& chunks) {
    const std::optional<Chunk> chunk = chunks.next();
    if (!chunk) throw RecordingError(RecordingError::Kind::empty, "its ledger is cut short");
    RoomCharter charter;
    std::uint8_t listed = 0;
    std::uint8_t has_password = 0;
    PasswordVerifier password;
    chunks.unpack(*chunk, charter.name, charter.id, charter.seed, charter.player_limit, listed,
                  has_password, password.salt, password.hash);
    charter.listed = listed != 0;
    if (has_password != 0) charter.password = password;
    return charter;
}

}  // namespace

void start_ledger(ChunkEncoder& out, const RoomCharter& charter) {
    const PasswordVerifier password = charter.password.value_or(PasswordVerifier{});
    out.start_file(ledger_format);
    out.add({.kind = charter_record},
            pack(charter.name, charter.id, charter.seed, charter.player_limit, charter.listed,
                 charter.password.has_value(), password.salt, password.hash));
}

void add_ticket(ChunkEncoder& out, const Seat& seat) {
    out.add({.kind = ticket_record}, pack(seat.join_id, seat.ticket_hash));
}

void add_move(ChunkEncoder& out, const std::string& note, const Redirect& redirect) {
    out.add({.kind = move_record}, pack(note, redirect.address, redirect.key, redirect.web_url));
}

Ledger read_ledger(const ByteSource& source) {
    ChunkReader chunks{source, ledger_format};
    Ledger ledger;
    ledger.charter = read_charter(chunks);
    while (const std::optional<Chunk> chunk = chunks.next()) {
        if (chunk->kind == ticket_record) {
            std::uint64_t join_id = 0;
            Digest hash{};
            chunks.unpack(*chunk, join_id, hash);
            ledger.tickets[join_id] = hash;
        } else {
            Redirect& to = ledger.redirect;
            chunks.unpack(*chunk, ledger.note, to.address, to.key, to.web_url);
        }
    }
    return ledger;
}

}  // namespace tickline
