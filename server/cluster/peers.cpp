#include "server/cluster/peers.hpp"

#include <fmt/format.h>

#include "base/plain_text.hpp"

namespace tickline {
namespace {

using PeerKind = PeerMessage::Kind;
using MemberState = MemberLoad::State;

// Processor time lags behind a rush of joins, so counts decide among members with time to spare.
// A room weighs what its players soon will.
std::pair<bool, std::uint64_t> weight_of(const MemberLoad& load) {
    constexpr std::uint32_t busy_percent = 70;
    constexpr std::uint64_t room_weight = 8;
    constexpr std::uint64_t scale = 1024;
    return {load.busy_percent > busy_percent,
            scale * (load.clients + (room_weight * load.rooms)) / std::max(load.threads, 1U)};
}

// One that drains is better than none.
std::pair<bool, std::uint64_t> standby_weight_of(const MemberLoad& load) {
    constexpr std::uint64_t scale = 1024;
    return {load.state == MemberState::draining,
            scale * (load.rooms + load.standing_by) / std::max(load.threads, 1U)};
}

}  // namespace

bool takes_rooms(const MemberLoad& load) {
    return load.state == MemberState::serving && !load.full && !load.disk_failing;
}

Peers::Peers(ClusterContext& context, Membership& membership, Listener& listener)
    : context_(context),
      membership_(membership),
      listener_(listener),
      callers_(context.environment, context.credentials, context.entropy, 2 * max_members) {}

Peer* Peers::find(const MemberId& member) {
    const auto found = peers_.find(member);
    return found != peers_.end() ? &found->second : nullptr;
}

bool Peers::reachable(const MemberId& member, Time now) {
    const Peer* peer = find(member);
    return peer != nullptr && peer->reachable(now);
}

Peer* Peers::learn(const MemberRecord& record, Time now) {
    const MemberId id = record.id();
    if (id == context_.id || (!peers_.contains(id) && peers_.size() + 1 >= max_members)) {
        return nullptr;
    }
    Peer& peer = peers_[id];
    peer.id = id;
    peer.record = record;
    peer.last_seen = now;
    return &peer;
}

Time Peers::advance(Time now) {
    // The others learn of a newcomer from its hello, so that waits until it can name the cluster.
    const bool has_joined = !membership_.cluster().empty();
    if (has_joined && std::exchange(listings_, membership_.listings()) != listings_) {
        for (const auto& [id, record] : membership_.members()) learn(record, now);
        for (auto& [id, peer] : peers_) peer.listed = listed(id);
    }
    std::erase_if(peers_, [&](const auto& entry) {
        const Peer& peer = entry.second;
        return !peer.listed && !peer.link && now >= peer.last_seen + memory;
    });

    Time next = callers_.advance(now);
    std::uint64_t members = 1;
    for (auto& [id, peer] : peers_) {
        if (now >= peer.deadline) {
            peer.link ? hang_up(peer, "it does not answer", now) : dial(peer, now);
        }
        if (peer.greeted && now >= peer.next_beat) {
            peer.next_beat = now + beat_interval;
            send(id, {PeerKind::beat});
        }
        next = std::min({next, peer.deadline, peer.greeted ? peer.next_beat : never});
        members += peer.reachable(now) ? 1U : 0U;
    }
    context_.stats.members.set(members);
    return next;
}

void Peers::dial(Peer& peer, Time now) {
    peer.stream = context_.environment.connect(peer.record.peer_address);
    peer.deadline = now + answer_time;
    send_on(context_.environment, peer.stream,
            peer.link.emplace(MoveStream::End::source, context_.credentials, context_.entropy),
            PeerMessage{PeerKind::hello, peer_protocol_version,
                        pack(membership_.cluster(), membership_.record())});
}

void Peers::hang_up(Peer& peer, const std::string& why, Time now) {
    const std::string who = "the member at " + printable(peer.record.peer_address);
    if (peer.greeted) {
        context_.outside.inform(fmt::format("cluster: the link to {} has ended: {}", who, why));
        membership_.refresh_soon();
    } else if (peer.listed && peer.heard == Time::min() && now >= next_complaint_) {
        next_complaint_ = now + std::chrono::seconds{10};
        context_.environment.warn(fmt::format(
            "cluster: cannot link to {}: {}. Members need the same --move-secret, and each "
            "other's TCP port",
            who, why));
    }
    context_.environment.close(peer.stream);
    peer.link.reset();
    peer.stream = 0;
    peer.greeted = false;
    peer.deadline = now + beat_interval;
}

void Peers::send(const MemberId& member, const PeerMessage& message) {
    Peer* peer = find(member);
    if (peer != nullptr && peer->greeted && peer->link) {
        send_on(context_.environment, peer->stream, *peer->link, message);
    }
}

void Peers::on_bytes(StreamId stream, Bytes bytes, Time now) {
    callers_.receive<PeerMessage>(
        stream, bytes, now, [&](const PeerMessage& message) { on_request(stream, message, now); });
    for (auto& [id, peer] : peers_) {
        if (peer.stream != stream || !peer.link) continue;
        MoveStream& link = *peer.link;
        link.receive(bytes);
        try {
            while (const auto message = next_on<PeerMessage>(context_.environment, stream, link)) {
                if (link.target_key() != peer.record.redirect.key) {
                    throw MoveStream::Fault{"is another server"};
                }
                on_reply(peer, *message, now);
            }
        } catch (const MoveStream::Fault& fault) {
            hang_up(peer, fmt::format("it {}", fault.what()), now);
        }
        return;
    }
}

void Peers::on_closed(StreamId stream, const std::string& reason, Time now) {
    callers_.forget(stream);
    for (auto& [id, peer] : peers_) {
        if (peer.stream == stream) hang_up(peer, reason, now);
    }
}

void Peers::on_reply(Peer& peer, const PeerMessage& message, Time now) {
    peer.heard = peer.last_seen = now;
    peer.deadline = now + answer_time;
    if (message.kind != PeerKind::load) return listener_.on_reply(peer, message, now);
    message.unpack(peer.load, peer.feed_full);
    if (std::exchange(peer.greeted, true)) return;
    context_.outside.inform("cluster: linked to the member at " +
                            printable(peer.record.peer_address));
}

void Peers::on_request(StreamId caller, const PeerMessage& message, Time now) {
    if (message.kind < PeerKind::hello) {
        const std::string why = "It is in a cluster, and takes rooms only from its members.";
        return callers_.answer(caller, MoveMessage{MoveMessage::Kind::refusal, 0, pack(why)});
    }
    if (message.kind == PeerKind::hello) {
        on_hello(message, now);
    } else if (message.kind != PeerKind::beat) {
        return listener_.on_request(caller, message, now);
    }
    reply(caller, {PeerKind::load, 0, pack(listener_.own_load(now), context_.feed.has_dropped())});
}

void Peers::on_hello(const PeerMessage& message, Time now) {
    if (message.subject != peer_protocol_version) {
        throw MoveStream::Fault{fmt::format("speaks version {} among members, and this server {}",
                                            message.subject, peer_protocol_version)};
    }
    std::string cluster;
    std::string text;
    message.unpack(cluster, text);
    const std::optional<MemberRecord> record = MemberRecord::parse(text);
    // One that has not joined yet cannot tell, and takes no room meanwhile.
    if (membership_.cluster().empty()) return;
    if (!record || cluster != membership_.cluster()) {
        throw MoveStream::Fault{"is of another cluster"};
    }
    Peer* peer = learn(*record, now);
    if (peer != nullptr && !peer->link) peer->deadline = now;
    membership_.refresh_soon();
}

Peer* Peers::pick_holder(const MemberLoad* own, Time now) {
    Peer* best = nullptr;
    const MemberLoad* least = own != nullptr && takes_rooms(*own) ? own : nullptr;
    for (auto& [id, peer] : peers_) {
        if (!peer.listed || !peer.reachable(now) || !takes_rooms(peer.load)) continue;
        if (least != nullptr && weight_of(*least) <= weight_of(peer.load)) continue;
        best = &peer;
        least = &peer.load;
    }
    if (best != nullptr) ++best->load.rooms;
    return best;
}

Peer* Peers::pick_standby(const MemberId& shunned, Time now) {
    Peer* best = nullptr;
    for (auto& [id, peer] : peers_) {
        const MemberState state = peer.load.state;
        const bool fit = (state == MemberState::serving || state == MemberState::draining) &&
                         peer.listed && peer.reachable(now) && !peer.load.disk_failing;
        if (!fit || id == shunned) continue;
        if (best == nullptr || standby_weight_of(peer.load) < standby_weight_of(best->load)) {
            best = &peer;
        }
    }
    if (best != nullptr) ++best->load.standing_by;
    return best;
}

}  // namespace tickline
