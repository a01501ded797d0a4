#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "recording/error.hpp"
#include "server/cluster/standby.hpp"
#include "server/move/messages.hpp"

namespace tickline {

// A yield without an image comes from a holder that has restarted without the room.
void Standby::on_yield(StreamId caller, const PeerMessage& message, const std::string& refusal,
                       Time now) {
    std::uint64_t id = 0;
    std::vector<std::uint8_t> image;
    message.unpack(id, image);
    const auto found = by_id_.find(id);
    try {
        if (found == by_id_.end() || found->second->record.serial != message.subject) {
            throw std::runtime_error("It has no copy of the room.");
        }
        Takeover takeover{found->second, std::nullopt, caller, !image.empty()};
        if (takeover.kept->taking) membership_.waive_if_gone(takeover.kept->record.name);
        if (takeover.kept->taking || takeover.kept->hopeless || context_.stopping) return;
        if (holder_.has(takeover.kept->record.name))
            throw std::runtime_error("It is still ending its own copy.");
        if (takeover.is_move) {
            if (!refusal.empty()) throw std::runtime_error(refusal);
            takeover.image = unpack_room(image, context_.games);
        }
        take_over(std::move(takeover), now);
    } catch (const std::runtime_error& error) {
        peers_.reply(caller, {PeerMessage::Kind::declined, message.subject,
                              pack(id, std::string{error.what()})});
    }
}

void Standby::take_over(Takeover takeover, Time now) {
    Kept& kept = *takeover.kept;
    try {
        if (!takeover.is_move && !kept.copy.closed()) {
            if (kept.falls + 1 >= max_falls) throw std::runtime_error("its holders keep dying");
            takeover.image = kept.copy.replay();
        }
    } catch (const std::exception& error) {
        kept.hopeless = true;
        return context_.environment.warn(
            fmt::format("cluster: room {} is left to its holder's data folder: {}",
                        quoted_text(kept.record.name), printable(error.what())));
    }
    kept.taking = true;
    RoomRecord next = kept.record;
    ++next.term;
    takeover.record = holder_.as_own(next, now);
    if (!takeover.image) return win(takeover);

    context_.environment.in_journal(
        [image = *takeover.image, serial = takeover.record.serial, events = kept.copy.events](
            JournalWriter& writer, JournalWriter::Done done) {
            writer.stage(image, std::to_string(serial), events, std::move(done));
        },
        [this, takeover](const std::string& error, Time /*now*/) {
            // Where the holder is gone, a room that is not on the disk is better than none.
            if (error.empty() || !takeover.is_move) return win(takeover);
            takeover.kept->taking = false;
            answer(takeover, PeerMessage::Kind::declined,
                   "It cannot record the room: " + error + ".");
            unstage(takeover);
        });
}

void Standby::win(const Takeover& takeover) {
    const RoomRecord& old = takeover.kept->record;
    membership_.rewrite(
        {old.name, old, takeover.record, takeover.yielder ? MemberId{} : old.holder},
        [this, takeover](const std::optional<RoomRecord>& there, Time /*now*/) {
            if (there == takeover.record) return run(takeover);
            drop(takeover.kept);
            unstage(takeover);
        });
}

// The clients need not wait for the disk: this member holds their joins until the room runs.
void Standby::run(const Takeover& takeover) {
    answer(takeover, PeerMessage::Kind::taken);
    (takeover.is_move ? context_.stats.rooms_moved_in : context_.stats.takeovers).add();
    if (!takeover.is_move) {
        context_.outside.inform(fmt::format("cluster: room {} is taken over, in term {}",
                                            quoted_text(takeover.record.name),
                                            takeover.record.term));
    }
    const auto adopt = [this, takeover, registration = membership_.registration()](
                           const std::string& error, Time now) {
        if (!error.empty()) {
            context_.environment.warn("cluster: a takeover is not recorded: " + printable(error));
        }
        const Kept& kept = *takeover.kept;
        RoomCopy copy = takeover.image ? RoomCopy{} : kept.copy;
        copy.events = kept.copy.events;
        drop(takeover.kept);
        holder_.adopt({takeover.record, registration, takeover.image, std::move(copy),
                       takeover.is_move ? 0 : kept.falls + 1},
                      now);
    };
    context_.environment.in_journal(
        [id = takeover.record.id, staged = takeover.image.has_value()](JournalWriter& writer,
                                                                       JournalWriter::Done done) {
            staged ? writer.commit(id, std::move(done)) : done({});
        },
        adopt);
}

void Standby::unstage(const Takeover& takeover) {
    context_.environment.in_journal(
        [id = takeover.record.id](JournalWriter& writer, JournalWriter::Done done) {
            writer.abort(id, std::move(done));
        },
        ignore_outcome);
}

void Standby::answer(const Takeover& takeover, PeerMessage::Kind kind, const std::string& reason) {
    if (!takeover.yielder) return;
    const RoomRecord& old = takeover.kept->record;
    peers_.reply(*takeover.yielder, {kind, old.serial, pack(old.id, reason)});
}

}  // namespace tickline
