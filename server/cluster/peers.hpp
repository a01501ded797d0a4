#pragma once

#include "server/cluster/membership.hpp"
#include "server/cluster/peer_message.hpp"
#include "server/move/callers.hpp"

namespace tickline {

struct Peer {
    MemberId id;
    MemberRecord record;
    bool listed = false;  // It had its lease when etcd was last asked.
    MemberLoad load = {};
    bool feed_full = false;
    std::uint64_t has_feed_to = 0;  // It has stored this member's feed up to here.

    StreamId stream = 0;  // Of the link to it. Whatever was on the way on an earlier one is lost.
    std::optional<MoveStream> link = {};
    bool greeted = false;
    Time heard = Time::min();
    Time deadline = Time::min();  // Of the link, or for the next one.
    Time next_beat = Time::min();
    Time last_seen;  // On the list or on a link.

    [[nodiscard]] bool reachable(Time now) const {
        return greeted && now < heard + std::chrono::milliseconds{750};
    }
};

// The other members, and the links to and from them.
class Peers {
public:
    class Listener {
    public:
        // Both may throw a MoveStream::Fault.
        virtual void on_request(StreamId caller, const PeerMessage& message, Time now) = 0;
        virtual void on_reply(Peer& peer, const PeerMessage& message, Time now) = 0;
        virtual MemberLoad own_load(Time now) = 0;

    protected:
        ~Listener() = default;
    };

    static constexpr std::size_t max_members = 256;
    static constexpr std::chrono::milliseconds beat_interval{250};
    static constexpr std::chrono::seconds answer_time{2};
    // A member that has been gone for this long is forgotten, and its rooms' names are free.
    static constexpr std::chrono::minutes memory{1};

    Peers(ClusterContext& context, Membership& membership, Listener& listener);

    void on_accepted(StreamId stream, Time now) { callers_.accept(stream, now); }
    void on_bytes(StreamId stream, Bytes bytes, Time now);
    void on_closed(StreamId stream, const std::string& reason, Time now);
    Time advance(Time now);

    // Both drop the message if the link is gone.
    void send(const MemberId& member, const PeerMessage& message);
    void reply(StreamId caller, const PeerMessage& message) { callers_.answer(caller, message); }

    [[nodiscard]] Peer* find(const MemberId& member);
    [[nodiscard]] std::map<MemberId, Peer>& all() { return peers_; }
    [[nodiscard]] bool reachable(const MemberId& member, Time now);
    [[nodiscard]] bool listed(const MemberId& member) const {
        return membership_.members().contains(member);
    }
    // Both give the least loaded that is fit, or null, and count the room against it until it next
    // reports. For a new room, `own` is this member's load, and null also stands for this member.
    Peer* pick_holder(const MemberLoad* own, Time now);
    Peer* pick_standby(const MemberId& shunned, Time now);

private:
    Peer* learn(const MemberRecord& record, Time now);
    void dial(Peer& peer, Time now);
    void hang_up(Peer& peer, const std::string& why, Time now);
    void on_reply(Peer& peer, const PeerMessage& message, Time now);
    void on_request(StreamId caller, const PeerMessage& message, Time now);
    void on_hello(const PeerMessage& message, Time now);

    ClusterContext& context_;
    Membership& membership_;
    Listener& listener_;
    std::map<MemberId, Peer> peers_;
    Callers callers_;
    std::uint64_t listings_ = 0;
    Time next_complaint_ = Time::min();
};

bool takes_rooms(const MemberLoad& load);

}  // namespace tickline
