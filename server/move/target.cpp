#include "server/move/target.hpp"

#include <fmt/format.h>

#include <sstream>

#include "base/plain_text.hpp"
#include "recording/error.hpp"
#include "recording/packing.hpp"

namespace tickline {

MoveTarget::MoveTarget(MoveContext& context, const std::vector<StagedRoom>& staged, Time now)
    : context_(context),
      callers_(context.environment, context.credentials, context.entropy, max_streams) {
    for (const StagedRoom& room : staged) {
        Arrival& arrival = arrivals_[room.image.spec.id];
        arrival.image = room.image;
        arrival.deadline = now + MoveContext::verdict_patience;
        std::istringstream{room.note} >> arrival.move;
    }
}

void MoveTarget::on_bytes(StreamId stream, Bytes bytes, Time now) {
    callers_.receive<MoveMessage>(stream, bytes, now,
                                  [&](const MoveMessage& message) { handle(stream, message); });
}

Time MoveTarget::advance(Time now) {
    Time next = callers_.advance(now);
    for (auto& [id, arrival] : arrivals_) {
        if (arrival.deadline <= now) {
            context_.environment.warn(
                fmt::format("moves: room {} is dropped: its source has gone silent",
                            quoted_text(arrival.image.spec.name)));
            drop(arrival);
        }
        next = std::min(next, arrival.deadline);
    }
    return next;
}

void MoveTarget::handle(StreamId stream, const MoveMessage& message) {
    using Kind = MoveMessage::Kind;
    if (message.kind == Kind::hello) return answer(stream, {Kind::welcome, 0, pack(context_.self)});
    if (message.kind == Kind::offer) return on_offer(stream, message);
    if (message.kind == Kind::probe) return on_probe(stream);
    if (message.kind == Kind::inquiry) return on_inquiry(stream, message);
    if (message.kind == Kind::commit || message.kind == Kind::abort)
        return on_verdict(stream, message);
    throw MoveStream::Fault{"has spoken out of turn"};
}

void MoveTarget::on_offer(StreamId stream, const MoveMessage& message) {
    RoomImage image;
    try {
        image = unpack_room(message.body, context_.games);
    } catch (const std::exception& error) {
        return refuse(stream, message.move, error.what());
    }

    // Only a server that runs a room offers it, so a later offer proves that the earlier one has
    // failed. Later means on a later stream: an offer itself may have been held up on the way.
    const auto [place, is_new] = arrivals_.try_emplace(image.spec.id);
    Arrival& arrival = place->second;
    if (!is_new && (arrival.deadline == never || arrival.stream >= stream)) {
        return refuse(stream, message.move, "An earlier move of the room is under way.");
    }
    arrival = {std::move(image), message.move, stream};
    if (!is_new) return stage(arrival);

    const std::string& room = arrival.image.spec.name;
    context_.environment.in_room(
        room,
        [room, players = arrival.image.seats.size()](RoomService& service, Time /*now*/) {
            if (const auto refusal = service.reserve(room, players)) {
                throw std::runtime_error(refusal->text);
            }
        },
        [this, &arrival, id = place->first](const std::string& error, Time /*now*/) {
            if (error.empty()) return stage(arrival);
            refuse(arrival.stream, arrival.move, error);
            arrivals_.erase(id);
        });
}

void MoveTarget::stage(Arrival& arrival) {
    context_.environment.in_journal(
        [image = arrival.image, move = arrival.move](JournalWriter& writer,
                                                     JournalWriter::Done done) {
            writer.stage(image, std::to_string(move), {}, std::move(done));
        },
        [this, &arrival](const std::string& error, Time now) {
            if (!error.empty()) {
                refuse(arrival.stream, arrival.move, "It cannot record the room: " + error + ".");
            }
            // A source that has never been told "ready" cannot commit.
            if (!error.empty() || !callers_.contains(arrival.stream)) return drop(arrival);
            arrival.deadline = now + MoveContext::verdict_patience;
            answer(arrival.stream, {MoveMessage::Kind::ready, arrival.move});
        });
}

void MoveTarget::on_verdict(StreamId stream, const MoveMessage& message) {
    const MoveMessage settled{MoveMessage::Kind::settled, message.move};
    const auto found = std::ranges::find(arrivals_, message.move,
                                         [](const auto& entry) { return entry.second.move; });
    if (found == arrivals_.end()) return answer(stream, settled);  // It has been heard before.

    Arrival& arrival = found->second;
    if (arrival.deadline == never) return refuse(stream, message.move, "The move is under way.");
    if (message.kind == MoveMessage::Kind::commit) return commit(arrival, stream);
    drop(arrival, [this, stream, settled] { answer(stream, settled); });
}

void MoveTarget::on_probe(StreamId stream) {
    context_.environment.in_room(
        {},
        [](RoomService& service, Time /*now*/) {
            if (service.draining()) throw std::runtime_error("The server is not taking new rooms.");
        },
        [this, stream](const std::string& error, Time /*now*/) {
            error.empty() ? answer(stream, {MoveMessage::Kind::ready}) : refuse(stream, 0, error);
        });
}

// A room is arriving, then running, then perhaps departed. Looking in that order cannot miss it.
void MoveTarget::on_inquiry(StreamId stream, const MoveMessage& message) {
    using Kind = MoveMessage::Kind;
    std::string room;
    Unpacker{message.body}(room);
    const auto held = std::make_shared<bool>(std::ranges::any_of(
        arrivals_, [&](const auto& entry) { return entry.second.image.spec.name == room; }));
    context_.environment.in_room(
        room,
        [room, held](RoomService& service, Time /*now*/) {
            *held |= service.room(room) != nullptr;
        },
        [this, stream, room, held, move = message.move](const std::string& /*error*/, Time) {
            const bool known = *held || context_.departures.contains(room);
            answer(stream, {known ? Kind::held : Kind::gone, move});
        });
}

// The room is no longer the source's, so it runs here even if the disk fails.
void MoveTarget::commit(Arrival& arrival, StreamId stream) {
    arrival.deadline = never;
    const std::uint64_t id = arrival.image.spec.id;
    const auto adopted = [this, stream, id, move = arrival.move](const std::string& error, Time) {
        if (error.empty()) context_.departures.erase(arrivals_.at(id).image.spec.name);
        arrivals_.erase(id);
        if (error.empty()) return answer(stream, {MoveMessage::Kind::settled, move});
        context_.environment.warn("moves: a room that has arrived cannot run: " + printable(error));
        refuse(stream, move, "It cannot run the room: " + error + ".");
    };
    context_.environment.in_journal(
        [id](JournalWriter& writer, JournalWriter::Done done) {
            writer.commit(id, std::move(done));
        },
        [this, &arrival, adopted](const std::string& error, Time /*now*/) {
            if (!error.empty())
                context_.environment.warn("moves: a commit is not recorded: " + error);
            context_.environment.in_room(
                arrival.image.spec.name,
                [image = arrival.image](RoomService& service, Time now) {
                    try {
                        service.adopt(image, now);
                    } catch (const std::exception&) {
                        service.unreserve(image.spec.name, now);
                        throw;
                    }
                },
                adopted);
        });
}

// Should the disk fail here, the room comes back as staged after a restart, and expires.
void MoveTarget::drop(Arrival& arrival, std::function<void()> then) {
    arrival.deadline = never;
    const std::uint64_t id = arrival.image.spec.id;
    context_.environment.in_journal(
        [id](JournalWriter& writer, JournalWriter::Done done) {
            writer.abort(id, std::move(done));
        },
        [this, id, room = arrival.image.spec.name, then = std::move(then)](
            const std::string& /*error*/, Time /*now*/) {
            context_.environment.in_room(
                room, [room](RoomService& service, Time now) { service.unreserve(room, now); },
                [](const std::string& /*error*/, Time /*now*/) {});
            arrivals_.erase(id);
            if (then) then();
        });
}

void MoveTarget::refuse(StreamId stream, MoveId move, const std::string& reason) {
    answer(stream, {MoveMessage::Kind::refusal, move, pack(reason)});
}

}  // namespace tickline
