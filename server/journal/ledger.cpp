#include "server/journal/ledger.hpp"

namespace tickline {
namespace {

constexpr FileFormat ledger_format{"ledger", {0x89, 'T', 'L', 'J'}, 1};

enum LedgerRecord : std::uint8_t { spec_record = 1, ticket_record, move_record };

RoomSpec read_spec(ChunkReader& chunks) {
    const std::optional<Chunk> chunk = chunks.next();
    if (!chunk) throw RecordingError(RecordingError::Kind::empty, "its ledger is cut short");
    RoomSpec spec;
    std::uint8_t listed = 0;
    std::uint8_t has_password = 0;
    PasswordVerifier password;
    chunks.unpack(*chunk, spec.name, spec.id, spec.seed, spec.player_limit, listed, has_password,
                  password.salt, password.hash);
    spec.listed = listed != 0;
    if (has_password != 0) spec.password = password;
    return spec;
}

}  // namespace

void start_ledger(ChunkEncoder& out, const RoomSpec& spec) {
    const PasswordVerifier password = spec.password.value_or(PasswordVerifier{});
    out.start_file(ledger_format);
    out.add({.kind = spec_record},
            pack(spec.name, spec.id, spec.seed, spec.player_limit, spec.listed,
                 spec.password.has_value(), password.salt, password.hash));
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
    ledger.spec = read_spec(chunks);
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
