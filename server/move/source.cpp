#include "server/move/source.hpp"

#include <fmt/core.h>

#include <sstream>

#include "base/plain_text.hpp"
#include "recording/packing.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

using Said = MoveMessage::Kind;

// A redirect to a loopback address would send a player on another machine to its own.
bool would_strand_players(const Room& room, const std::string& address) {
    const bool local = address.starts_with("127.") || address.starts_with("[::1]") ||
                       address.starts_with("localhost:");
    return local && std::ranges::any_of(room.players(), [](const auto& player) {
               return player->session != nullptr && !player->session->link->peer().ip.is_loopback();
           });
}

RoomImage freeze_for(const std::string& address, Host& host, const std::string& name, Time now) {
    const Room* room = host.room(name);
    if (room != nullptr && would_strand_players(*room, address)) {
        throw std::runtime_error(fmt::format(
            "Players on other machines cannot follow to {}: give that server a --public-address. "
            "The room stays here.",
            address));
    }
    std::optional<RoomImage> image = host.freeze(name, now);
    if (!image) throw std::runtime_error("The room has closed, or is being moved already.");
    return *std::move(image);
}

}  // namespace

MoveSource::MoveSource(MoveContext& context, const std::vector<MovedRoom>& moved, Time now)
    : context_(context) {
    for (const MovedRoom& room : moved) {
        MoveId move = 0;
        std::string target;
        if (!(std::istringstream{room.note} >> move >> target)) continue;
        debts_[target].verdicts[move] = {Said::commit, room.redirect.key,
                                         now + MoveContext::verdict_patience};
        context_.departures[room.charter.name] = {move, target, room.redirect.key,
                                                  now + inquiry_patience};
    }
}

void MoveSource::move(std::optional<std::string> room, const std::string& target, Report report,
                      Time now) {
    Errand& errand = dial(target, now);
    errand.room = std::move(room);
    errand.report = std::move(report);
}

MoveSource::Errand& MoveSource::dial(const std::string& target, Time now) {
    const StreamId stream = context_.site.connect(target);
    MoveLink link{MoveLink::End::source, context_.credentials, context_.entropy};
    context_.send(stream, link, {Said::hello});
    return errands_.emplace(stream, Errand{std::move(link), target, now + answer_time})
        .first->second;
}

void MoveSource::on_bytes(StreamId stream, Bytes bytes, Time now) {
    const auto found = errands_.find(stream);
    if (found == errands_.end()) return;
    Errand& errand = found->second;
    errand.link.receive(bytes);
    try {
        while (errands_.contains(stream)) {
            const std::optional<MoveMessage> message = context_.next(stream, errand.link);
            if (!message) break;
            handle(stream, errand, *message, now);
        }
    } catch (const MoveLink::Fault& fault) {
        fail(stream, fmt::format("{} {}.", errand.target, fault.what()), now);
    }
}

void MoveSource::on_closed(StreamId stream, const std::string& reason, Time now) {
    const auto found = errands_.find(stream);
    if (found == errands_.end()) return;
    const Errand& errand = found->second;
    const char* hint = "";
    if (!errand.link.trusted()) {
        hint = errand.link.keyed() ? " Do both servers have the same --move-secret?"
                                   : " Does a server with --move-secret listen there?";
    }
    fail(stream, fmt::format("The link to {} has failed: {}.{}", errand.target, reason, hint), now);
}

Time MoveSource::advance(Time now) {
    std::vector<StreamId> overdue;
    for (const auto& [stream, errand] : errands_) {
        if (errand.deadline <= now) overdue.push_back(stream);
    }
    for (const StreamId stream : overdue) {
        if (Errand& errand = errands_.at(stream); errand.phase == Phase::queued) {
            freeze(stream, errand);
        } else {
            fail(stream, errand.target + " has not answered in time.", now);
        }
    }

    Time next = never;
    for (auto& [target, debts] : debts_) {
        if (debts.next_try > now || !has_business_with(target, debts, now)) continue;
        dial(target, now);
        debts.next_try = never;
    }
    std::erase_if(debts_, [&](const auto& entry) { return entry.second.next_try <= now; });
    for (const auto& [target, debts] : debts_) next = std::min(next, debts.next_try);
    for (const auto& [stream, errand] : errands_) next = std::min(next, errand.deadline);
    return next;
}

// Gives up on what has gone unanswered for too long.
bool MoveSource::has_business_with(const std::string& target, Debts& debts, Time now) {
    std::erase_if(debts.verdicts, [&](const auto& owed) { return owed.second.until <= now; });
    bool any = !debts.verdicts.empty();
    std::vector<std::string> lapsed;
    for (const auto& [room, departure] : context_.departures) {
        if (departure.target != target) continue;
        if (departure.until > now || debts.verdicts.contains(departure.move)) {
            any = true;
        } else {
            lapsed.push_back(room);
        }
    }
    for (const std::string& room : lapsed) forget(room);
    return any;
}

void MoveSource::handle(StreamId stream, Errand& errand, const MoveMessage& message, Time now) {
    const auto is = [&](Phase phase, Said kind) {
        return errand.phase == phase && message.kind == kind;
    };
    if (is(Phase::greeting, Said::welcome)) {
        on_welcome(stream, errand, message.body, now);
    } else if (is(Phase::offered, Said::ready)) {
        record(stream, errand);
    } else if (is(Phase::committed, Said::settled) || is(Phase::probing, Said::ready)) {
        finish(stream, {}, now);
    } else if (is(Phase::delivering, Said::settled)) {
        debts_.at(errand.target).verdicts.erase(message.move);
        deliver(stream, errand, now);
    } else if (is(Phase::delivering, Said::held) || is(Phase::delivering, Said::gone)) {
        on_whereabouts(errand, message, now);
        deliver(stream, errand, now);
    } else if (message.kind == Said::refusal) {
        std::string reason;
        Unpacker{message.body}(reason);
        fail(stream, fmt::format("{} refuses: {}", errand.target, printable(reason)), now);
    } else {
        throw MoveLink::Fault{"has spoken out of turn"};
    }
}

void MoveSource::on_welcome(StreamId stream, Errand& errand, Bytes body, Time now) {
    MoveWelcome welcome;
    Unpacker get{body};
    get(welcome);
    if (!get.ok() || welcome.address.empty()) throw MoveLink::Fault{"has sent a malformed welcome"};
    if (welcome.process == context_.self.process) throw MoveLink::Fault{"is this very server"};
    if (welcome.address.starts_with(':')) {
        welcome.address.insert(0, errand.target.substr(0, errand.target.rfind(':')));
    }
    errand.there = {printable(welcome.address), errand.link.target_key(),
                    printable(welcome.web_url)};

    if (!errand.report) return deliver(stream, errand, now);
    if (!errand.room) {
        errand.phase = Phase::probing;
        return context_.send(stream, errand.link, {Said::probe});
    }
    if (now >= next_freeze_) return freeze(stream, errand);
    errand.phase = Phase::queued;
    errand.deadline = next_freeze_;
}

// While a step on another thread is under way, its errand has no deadline and is never erased.
void MoveSource::freeze(StreamId stream, Errand& errand) {
    errand.phase = Phase::freezing;
    errand.deadline = never;
    const std::string room = errand.room.value_or("");
    const auto image = std::make_shared<RoomImage>();
    const auto clients = std::make_shared<std::size_t>();
    context_.site.in_room(
        room,
        [=, address = errand.there.address](Host& host, Time now) {
            *image = freeze_for(address, host, room, now);
            *clients = image->seats.size() + host.room(room)->spectators();
        },
        [this, stream, &errand, image, clients](const std::string& error, Time now) {
            if (!error.empty()) return finish(stream, error, now);
            if (!errand.fault.empty()) return keep_room(stream, errand.fault, now);
            next_freeze_ = now + (time_per_client * static_cast<std::int64_t>(*clients));
            errand.phase = Phase::offered;
            errand.deadline = now + offer_time;
            errand.move = draw<MoveId>(context_.entropy);
            errand.room_id = image->charter.id;
            context_.send(stream, errand.link, {Said::offer, errand.move, pack_room(*image)});
        });
}

void MoveSource::record(StreamId stream, Errand& errand) {
    // Lest the end of an earlier room of this name undo what is about to be recorded.
    context_.departures.erase(errand.room.value_or(""));
    errand.phase = Phase::recording;
    errand.deadline = never;
    context_.site.in_journal(
        [id = errand.room_id, there = errand.there,
         note = fmt::format("{} {}", errand.move, errand.target)](JournalWriter& writer,
                                                                  JournalWriter::Done done) {
            writer.hand_over(id, there, note, std::move(done));
        },
        [this, stream, &errand](const std::string& error, Time now) {
            if (error.empty()) return commit(stream, errand, now);
            owe(errand, Said::abort, now);
            keep_room(stream, fmt::format("The handover cannot be recorded: {}.", error), now);
        });
}

// The clients need not wait for the answer: the target holds their joins until the room runs.
void MoveSource::commit(StreamId stream, Errand& errand, Time now) {
    errand.phase = Phase::committed;
    errand.deadline = now + answer_time;
    context_.send(stream, errand.link, {Said::commit, errand.move});
    const std::string room = errand.room.value_or("");
    context_.departures[room] = {errand.move, errand.target, errand.there.key,
                                 now + inquiry_patience};
    debts_.try_emplace(errand.target, Debts{{}, now + inquiry_interval});
    context_.site.in_room(
        room,
        [room, there = errand.there](Host& host, Time at) { host.hand_over(room, there, at); },
        [](const std::string& /*error*/, Time /*now*/) {});
    if (!errand.fault.empty()) fail(stream, errand.fault, now);
}

// One at a time, so that neither end has a queue to bound.
void MoveSource::deliver(StreamId stream, Errand& errand, Time now) {
    errand.phase = Phase::delivering;
    errand.deadline = now + answer_time;
    for (const auto& [move, verdict] : debts_.at(errand.target).verdicts) {
        if (verdict.key != errand.there.key) continue;
        return context_.send(stream, errand.link, {verdict.kind, move});
    }
    const auto& departures = context_.departures;
    for (auto next = departures.upper_bound(errand.asked); next != departures.end(); ++next) {
        const auto& [room, departure] = *next;
        if (departure.target != errand.target || departure.key != errand.there.key) continue;
        errand.asked = room;
        return context_.send(stream, errand.link, {Said::inquiry, departure.move, pack(room)});
    }
    finish(stream, {}, now);
}

void MoveSource::on_whereabouts(const Errand& errand, const MoveMessage& message, Time now) {
    const auto found = context_.departures.find(errand.asked);
    if (found == context_.departures.end() || found->second.move != message.move) return;
    if (message.kind == Said::gone) return forget(errand.asked);
    found->second.until = now + inquiry_patience;
}

// Should the disk fail here, the redirect comes back after a restart, and ends in the same way.
void MoveSource::forget(const std::string& room) {
    const auto ignore = [](const std::string& /*error*/, Time /*now*/) {};
    context_.departures.erase(room);
    context_.site.in_room(
        room, [room](Host& host, Time /*now*/) { host.stop_forwarding(room); }, ignore);
    context_.site.in_journal(
        [room](JournalWriter& writer, JournalWriter::Done done) {
            writer.forget(room, std::move(done));
        },
        ignore);
}

void MoveSource::owe(const Errand& errand, MoveMessage::Kind verdict, Time now) {
    Debts& debts = debts_[errand.target];
    debts.verdicts[errand.move] = {verdict, errand.there.key, now + MoveContext::verdict_patience};
    if (debts.next_try != never) debts.next_try = now;
}

void MoveSource::fail(StreamId stream, const std::string& why, Time now) {
    Errand& errand = errands_.at(stream);
    switch (errand.phase) {
        case Phase::greeting:
        case Phase::probing:
        case Phase::queued:
        case Phase::delivering:
            return finish(stream, errand.room ? why + " The room stays here." : why, now);
        case Phase::freezing:
        case Phase::recording:
            errand.fault = why;
            return context_.site.close(stream);
        case Phase::offered:
            owe(errand, Said::abort, now);
            return keep_room(stream, why, now);
        case Phase::committed:
            owe(errand, Said::commit, now);
            return finish(stream,
                          why +
                              " The room has been handed over, and runs there once that server "
                              "hears so. Keep this one running until then.",
                          now);
    }
}

void MoveSource::keep_room(StreamId stream, const std::string& why, Time now) {
    const std::string room = errands_.at(stream).room.value_or("");
    context_.site.in_room(
        room, [room](Host& host, Time at) { host.thaw(room, at); },
        [](const std::string& /*error*/, Time /*now*/) {});
    finish(stream, why + " The room stays here.", now);
}

void MoveSource::finish(StreamId stream, const std::string& error, Time now) {
    const auto ended = errands_.extract(stream);
    const Errand& errand = ended.mapped();
    context_.site.close(stream);
    if (errand.report) {
        // Behind what has been asked of the room's thread, so that the caller finds that done.
        return context_.site.in_room(
            errand.room.value_or(""), [](Host& /*host*/, Time /*now*/) {},
            [report = errand.report, error, there = errand.there](const std::string&, Time) {
                report(error, there);
            });
    }
    Debts& debts = debts_.at(errand.target);
    debts.next_try = now + (debts.verdicts.empty() ? Duration{inquiry_interval} : redial_time);
}

}  // namespace tickline
