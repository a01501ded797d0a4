#pragma once

#include <set>

#include "server/cluster/peers.hpp"
#include "server/cluster/relay.hpp"
#include "server/cluster/room_copy.hpp"
#include "server/cluster/update.hpp"

namespace tickline {

// A member's own rooms: it keeps each one's standby up to date, lets it run for as long as nobody
// else can have it, and gives it up when somebody has.
class Holder {
public:
    // The error is empty, or sentences that say what went wrong and where the room is.
    using Report = std::function<void(const std::string& error, const Redirect& there)>;

    struct Won {
        RoomRecord record;
        std::uint64_t registration = 0;  // Under which it was won.
        std::optional<RoomImage> image;  // None for a room that has closed,
        RoomCopy copy;                   // and for any other, only the events.
        std::uint32_t falls = 0;
    };

    static constexpr std::chrono::seconds standby_patience{1};
    static constexpr std::chrono::seconds grant_time{5};  // To make a room that has been granted.
    static constexpr std::chrono::seconds move_step_time{3};

    Holder(ClusterContext& context, Membership& membership, Peers& peers)
        : context_(context), membership_(membership), peers_(peers) {}

    // Names this member as the holder of what `record` describes, and picks a standby.
    [[nodiscard]] RoomRecord as_own(RoomRecord record, Time now);
    // Tries to win a name for a new room. `orphan` is a record that nobody stands behind.
    void claim(const std::string& name, const std::optional<RoomRecord>& orphan, Time now);
    void adopt(Won won, Time now);
    void move(const std::string& name, const MemberId& target, Report report, Time now);

    void on_confirmed(const PeerMessage& message, Time now);
    void on_move_reply(const Peer& from, const PeerMessage& message, Time now);
    Time advance(Time now);

    // `unknown` while the name is changing hands, and nothing if it is not this member's.
    [[nodiscard]] std::optional<Whereabouts> whereabouts(std::string_view name, Time now) const;
    [[nodiscard]] bool has(std::string_view name) const { return named_.contains(name_key(name)); }
    [[nodiscard]] std::size_t coming_rooms() const;
    // Once the rooms have stopped: whether the standbys and the journal have all of them.
    [[nodiscard]] bool at_rest() const;
    void let_go();

private:
    struct Move {
        enum class Step : std::uint8_t { appointing, freezing, offered, recalling };

        MemberId target;
        Report report;
        Time deadline;
        Step step = Step::appointing;
        std::string trouble = {};
    };
    struct Held {
        enum class Phase : std::uint8_t { granted, arriving, running, closed, suspended, gone };

        RoomRecord record;
        Phase phase = Phase::granted;
        Time since;
        std::shared_ptr<Tenure> tenure;
        std::uint64_t registration = 0;  // Under which etcd has last confirmed the record,
        std::string cluster;             // and which etcd.
        bool rewriting = false;
        std::optional<Relay> relay;
        RoomCopy copy;
        std::uint32_t falls = 0;
        std::optional<Move> move;

        StreamId started_on = 0;  // The link on which the standby has been sent a whole copy.
        std::uint64_t confirmed = 0;
        std::optional<Time> confirmed_as_of;  // When the update was sent.
        Time standby_due = never;
        MemberId shunned;  // A standby that has not confirmed although it could be reached.
        Time shunned_until;
    };
    using HeldPtr = std::shared_ptr<Held>;
    using Outbox = std::map<MemberId, std::vector<std::uint8_t>>;

    // holder.cpp
    HeldPtr hold(const RoomRecord& record, Held::Phase phase, Time now);
    [[nodiscard]] HeldPtr find(std::string_view name) const;
    void admit_rooms(Time now);
    void replicate(Held& room, Outbox& outbox, Time now);
    void send(Outbox& outbox, Time now);
    static void release(Held& room);
    void extend_tenure(Held& room) const;
    void forget_shared_events(Held& room);
    void publish_stats(Time now);

    // holder_records.cpp
    void tend(const HeldPtr& room, Time now);
    [[nodiscard]] std::optional<MemberId> better_standby(Held& room, Time now);
    void appoint(const HeldPtr& room, const MemberId& standby,
                 const std::optional<RoomRecord>& from);
    void on_appointed(const HeldPtr& room, const RoomRecord& record, Time now);
    void tell_of_standby(const Held& room);
    void strike_off(const HeldPtr& room);
    void give_up(const HeldPtr& room, const MemberId& successor);

    // holder_moves.cpp
    void go_on_moving(const HeldPtr& room, Time now);
    void freeze(const HeldPtr& room);
    void recall(const HeldPtr& room, const std::string& why);
    static void end_move(Held& room, const std::string& error, const Redirect& there = {});

    ClusterContext& context_;
    Membership& membership_;
    Peers& peers_;
    std::map<std::uint64_t, HeldPtr> rooms_;  // By id.
    std::map<std::string, HeldPtr> named_;    // The same, by name_key().
    std::set<std::string> claims_;            // By name_key().
    std::list<Relay> abandoned_;              // Until their rooms have ended.
    Time next_round_ = Time::min();
};

}  // namespace tickline
