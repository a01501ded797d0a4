#include "server/move/source.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/plain_text.hpp"
#include "recording/packing.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

using Said = MoveMessage::Kind;

bool is_loopback(std::string_view address) {
    return address.starts_with("127.") || address.starts_with("[::1]") ||
           address.starts_with("localhost:");
}

// A server that listens on every address names only its port. If it is on this machine, it has this
// server's public name. Failing that, clients take loopback for the host that they have come by.
std::string host_for_players(const std::string& target, const std::string& self) {
    const bool has_public_name = !self.starts_with(':') && !is_loopback(self);
    const std::string& known = is_loopback(target) && has_public_name ? self : target;
    return known.substr(0, known.rfind(':'));
}

std::string stranding(const std::string& address) {
    return fmt::format(
        "Players on other machines cannot follow to {}: let that server --listen on "
        "an address that they can reach.",
        address);
}

bool has_remote_players(const Room& room) {
    return std::ranges::any_of(room.players(), [](const auto& player) {
        return player->session != nullptr && !player->session->link->peer().ip.is_loopback();
    });
}

RoomImage freeze_for(const std::string& address, bool loopback_only, RoomService& service,
                     const std::string& name, Time now) {
    const Room* room = service.room(name);
    if (room != nullptr && loopback_only && has_remote_players(*room)) {
        throw std::runtime_error(stranding(address) + " The room stays here.");
    }
    std::optional<RoomImage> image = service.freeze(name, now);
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
        undelivered_[target].verdicts[move] = {Said::commit, room.redirect.key,
                                               now + MoveContext::verdict_patience};
        context_.departures[room.spec.name] = {move, target, room.redirect.key,
                                               now + inquiry_patience};
    }
}

void MoveSource::move(std::optional<std::string> room, const std::string& target, Report report,
                      Time now) {
    Outgoing& outgoing = dial(target, now);
    outgoing.room = std::move(room);
    outgoing.report = std::move(report);
}

MoveSource::Outgoing& MoveSource::dial(const std::string& target, Time now) {
    const StreamId stream = context_.environment.connect(target);
    MoveStream link{MoveStream::End::source, context_.credentials, context_.entropy};
    context_.send(stream, link, {Said::hello});
    return outgoing_.emplace(stream, Outgoing{std::move(link), target, now + answer_time})
        .first->second;
}

void MoveSource::on_bytes(StreamId stream, Bytes bytes, Time now) {
    const auto found = outgoing_.find(stream);
    if (found == outgoing_.end()) return;
    Outgoing& outgoing = found->second;
    outgoing.link.receive(bytes);
    try {
        while (outgoing_.contains(stream)) {
            const std::optional<MoveMessage> message =
                next_on<MoveMessage>(context_.environment, stream, outgoing.link);
            if (!message) break;
            handle(stream, outgoing, *message, now);
        }
    } catch (const MoveStream::Fault& fault) {
        fail(stream, fmt::format("{} {}.", outgoing.target, fault.what()), now);
    }
}

void MoveSource::on_closed(StreamId stream, const std::string& reason, Time now) {
    const auto found = outgoing_.find(stream);
    if (found == outgoing_.end()) return;
    const Outgoing& outgoing = found->second;
    const char* hint = "";
    if (!outgoing.link.trusted()) {
        hint = outgoing.link.keyed() ? " Do both servers have the same --move-secret?"
                                     : " Does a server with --move-secret listen there?";
    }
    fail(stream, fmt::format("The link to {} has failed: {}.{}", outgoing.target, reason, hint),
         now);
}

Time MoveSource::advance(Time now) {
    std::vector<StreamId> overdue;
    for (const auto& [stream, outgoing] : outgoing_) {
        if (outgoing.deadline <= now) overdue.push_back(stream);
    }
    for (const StreamId stream : overdue) {
        fail(stream, outgoing_.at(stream).target + " has not answered in time.", now);
    }

    Time next = never;
    for (auto& [target, undelivered] : undelivered_) {
        if (undelivered.next_try > now || !has_business_with(target, undelivered, now)) continue;
        dial(target, now);
        undelivered.next_try = never;
    }
    std::erase_if(undelivered_, [&](const auto& entry) { return entry.second.next_try <= now; });
    for (const auto& [target, undelivered] : undelivered_)
        next = std::min(next, undelivered.next_try);
    for (const auto& [stream, outgoing] : outgoing_) next = std::min(next, outgoing.deadline);
    return next;
}

// Gives up on what has gone unanswered for too long.
bool MoveSource::has_business_with(const std::string& target, Undelivered& undelivered, Time now) {
    std::erase_if(undelivered.verdicts, [&](const auto& owed) { return owed.second.until <= now; });
    bool any = !undelivered.verdicts.empty();
    std::vector<std::string> lapsed;
    for (const auto& [room, departure] : context_.departures) {
        if (departure.target != target) continue;
        if (departure.until > now || undelivered.verdicts.contains(departure.move)) {
            any = true;
        } else {
            lapsed.push_back(room);
        }
    }
    for (const std::string& room : lapsed) forget(room);
    return any;
}

void MoveSource::handle(StreamId stream, Outgoing& outgoing, const MoveMessage& message, Time now) {
    const auto is = [&](Phase phase, Said kind) {
        return outgoing.phase == phase && message.kind == kind;
    };
    if (is(Phase::greeting, Said::welcome)) {
        on_welcome(stream, outgoing, message.body, now);
    } else if (is(Phase::offered, Said::ready)) {
        record(stream, outgoing);
    } else if (is(Phase::committed, Said::settled) || is(Phase::probing, Said::ready)) {
        finish(stream, {}, now);
    } else if (is(Phase::delivering, Said::settled)) {
        undelivered_.at(outgoing.target).verdicts.erase(message.move);
        deliver(stream, outgoing, now);
    } else if (is(Phase::delivering, Said::held) || is(Phase::delivering, Said::gone)) {
        on_whereabouts(outgoing, message, now);
        deliver(stream, outgoing, now);
    } else if (message.kind == Said::refusal) {
        std::string reason;
        Unpacker{message.body}(reason);
        fail(stream, fmt::format("{} refuses: {}", outgoing.target, printable(reason)), now);
    } else {
        throw MoveStream::Fault{"has spoken out of turn"};
    }
}

void MoveSource::on_welcome(StreamId stream, Outgoing& outgoing, Bytes body, Time now) {
    MoveWelcome welcome;
    Unpacker get{body};
    get(welcome);
    if (!get.ok() || welcome.address.empty())
        throw MoveStream::Fault{"has sent a malformed welcome"};
    if (welcome.process == context_.self.process) throw MoveStream::Fault{"is this very server"};
    outgoing.loopback_only = is_loopback(welcome.address);
    if (welcome.address.starts_with(':')) {
        welcome.address.insert(0, host_for_players(outgoing.target, context_.self.address));
    }
    outgoing.there = {printable(welcome.address), outgoing.link.target_key(),
                      printable(welcome.web_url)};

    if (!outgoing.report) return deliver(stream, outgoing, now);
    if (!outgoing.room) {
        // A drain sends every newcomer there, from wherever it comes.
        if (outgoing.loopback_only && !is_loopback(context_.self.address)) {
            return fail(stream, stranding(outgoing.there.address), now);
        }
        outgoing.phase = Phase::probing;
        return context_.send(stream, outgoing.link, {Said::probe});
    }
    freeze(stream, outgoing);
}

// While a step on another thread is under way, its outgoing has no deadline and is never erased.
void MoveSource::freeze(StreamId stream, Outgoing& outgoing) {
    outgoing.phase = Phase::freezing;
    outgoing.deadline = never;
    const std::string room = outgoing.room.value_or("");
    const auto image = std::make_shared<RoomImage>();
    context_.environment.in_room(
        room,
        [=, address = outgoing.there.address, loopback_only = outgoing.loopback_only](
            RoomService& service, Time now) {
            *image = freeze_for(address, loopback_only, service, room, now);
        },
        [this, stream, &outgoing, image](const std::string& error, Time now) {
            if (!error.empty()) return finish(stream, error, now);
            if (!outgoing.fault.empty()) return keep_room(stream, outgoing.fault, now);
            outgoing.phase = Phase::offered;
            outgoing.deadline = now + offer_time;
            outgoing.move = draw<MoveId>(context_.entropy);
            outgoing.room_id = image->spec.id;
            context_.send(stream, outgoing.link, {Said::offer, outgoing.move, pack_room(*image)});
        });
}

void MoveSource::record(StreamId stream, Outgoing& outgoing) {
    // Lest the end of an earlier room of this name undo what is about to be recorded.
    context_.departures.erase(outgoing.room.value_or(""));
    outgoing.phase = Phase::recording;
    outgoing.deadline = never;
    context_.environment.in_journal(
        [id = outgoing.room_id, there = outgoing.there,
         note = fmt::format("{} {}", outgoing.move, outgoing.target)](JournalWriter& writer,
                                                                      JournalWriter::Done done) {
            writer.hand_over(id, there, note, std::move(done));
        },
        [this, stream, &outgoing](const std::string& error, Time now) {
            if (error.empty()) return commit(stream, outgoing, now);
            owe(outgoing, Said::abort, now);
            keep_room(stream, fmt::format("The handover cannot be recorded: {}.", error), now);
        });
}

// The clients need not wait for the answer: the target holds their joins until the room runs.
void MoveSource::commit(StreamId stream, Outgoing& outgoing, Time now) {
    outgoing.phase = Phase::committed;
    outgoing.deadline = now + answer_time;
    context_.send(stream, outgoing.link, {Said::commit, outgoing.move});
    const std::string room = outgoing.room.value_or("");
    context_.departures[room] = {outgoing.move, outgoing.target, outgoing.there.key,
                                 now + inquiry_patience};
    undelivered_.try_emplace(outgoing.target, Undelivered{{}, now + inquiry_interval});
    context_.environment.in_room(
        room,
        [room, there = outgoing.there](RoomService& service, Time at) {
            service.hand_over(room, there, at);
        },
        [](const std::string& /*error*/, Time /*now*/) {});
    if (!outgoing.fault.empty()) fail(stream, outgoing.fault, now);
}

// One at a time, so that neither end has a queue to bound.
void MoveSource::deliver(StreamId stream, Outgoing& outgoing, Time now) {
    outgoing.phase = Phase::delivering;
    outgoing.deadline = now + answer_time;
    for (const auto& [move, verdict] : undelivered_.at(outgoing.target).verdicts) {
        if (verdict.key != outgoing.there.key) continue;
        return context_.send(stream, outgoing.link, {verdict.kind, move});
    }
    const auto& departures = context_.departures;
    for (auto next = departures.upper_bound(outgoing.asked); next != departures.end(); ++next) {
        const auto& [room, departure] = *next;
        if (departure.target != outgoing.target || departure.key != outgoing.there.key) continue;
        outgoing.asked = room;
        return context_.send(stream, outgoing.link, {Said::inquiry, departure.move, pack(room)});
    }
    finish(stream, {}, now);
}

void MoveSource::on_whereabouts(const Outgoing& outgoing, const MoveMessage& message, Time now) {
    const auto found = context_.departures.find(outgoing.asked);
    if (found == context_.departures.end() || found->second.move != message.move) return;
    if (message.kind == Said::gone) return forget(outgoing.asked);
    found->second.until = now + inquiry_patience;
}

// Should the disk fail here, the redirect comes back after a restart, and ends in the same way.
void MoveSource::forget(const std::string& room) {
    const auto ignore = [](const std::string& /*error*/, Time /*now*/) {};
    context_.departures.erase(room);
    context_.environment.in_room(
        room, [room](RoomService& service, Time /*now*/) { service.stop_forwarding(room); },
        ignore);
    context_.environment.in_journal(
        [room](JournalWriter& writer, JournalWriter::Done done) {
            writer.forget(room, std::move(done));
        },
        ignore);
}

void MoveSource::owe(const Outgoing& outgoing, MoveMessage::Kind verdict, Time now) {
    Undelivered& undelivered = undelivered_[outgoing.target];
    undelivered.verdicts[outgoing.move] = {verdict, outgoing.there.key,
                                           now + MoveContext::verdict_patience};
    if (undelivered.next_try != never) undelivered.next_try = now;
}

void MoveSource::fail(StreamId stream, const std::string& why, Time now) {
    Outgoing& outgoing = outgoing_.at(stream);
    switch (outgoing.phase) {
        case Phase::greeting:
        case Phase::probing:
        case Phase::delivering:
            return finish(stream, outgoing.room ? why + " The room stays here." : why, now);
        case Phase::freezing:
        case Phase::recording:
            outgoing.fault = why;
            return context_.environment.close(stream);
        case Phase::offered:
            owe(outgoing, Said::abort, now);
            return keep_room(stream, why, now);
        case Phase::committed:
            owe(outgoing, Said::commit, now);
            return finish(stream,
                          why +
                              " The room has been handed over, and runs there once that server "
                              "hears so. Keep this one running until then.",
                          now);
    }
}

void MoveSource::keep_room(StreamId stream, const std::string& why, Time now) {
    const std::string room = outgoing_.at(stream).room.value_or("");
    context_.environment.in_room(
        room, [room](RoomService& service, Time at) { service.thaw(room, at); },
        [](const std::string& /*error*/, Time /*now*/) {});
    finish(stream, why + " The room stays here.", now);
}

void MoveSource::finish(StreamId stream, const std::string& error, Time now) {
    const auto ended = outgoing_.extract(stream);
    const Outgoing& outgoing = ended.mapped();
    context_.environment.close(stream);
    if (outgoing.report) {
        // Behind what has been asked of the room's thread, so that the caller finds that done.
        return context_.environment.in_room(
            outgoing.room.value_or(""), [](RoomService& /*host*/, Time /*now*/) {},
            [report = outgoing.report, error, there = outgoing.there](const std::string&, Time) {
                report(error, there);
            });
    }
    Undelivered& undelivered = undelivered_.at(outgoing.target);
    undelivered.next_try =
        now + (undelivered.verdicts.empty() ? Duration{inquiry_interval} : redial_time);
}

}  // namespace tickline
