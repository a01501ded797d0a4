#pragma once

#include <list>

#include "server/cluster/context.hpp"

namespace tickline {

// A member's dealings with etcd: its lease, the list of members, and changes to rooms' records.
class Membership {
public:
    struct Rewrite {
        std::string room;
        std::optional<RoomRecord> from;
        std::optional<RoomRecord> to;
        MemberId if_gone = {};  // Only while this member has no lease.
    };
    using OnRecord = std::function<void(const std::optional<RoomRecord>& record, Time now)>;
    using OnRead = std::function<void(bool answered, const std::optional<RoomRecord>&, Time now)>;

    static constexpr std::chrono::milliseconds renew_interval{400};
    static constexpr std::chrono::seconds list_interval{2};
    static constexpr std::chrono::milliseconds retry_time{100};
    // For all members to enter their rooms again, after etcd has lost its data.
    static constexpr std::chrono::seconds refill_time{5};

    explicit Membership(ClusterContext& context) : context_(context) {}

    Time advance(Time now);
    void refresh_soon() { next_list_ = std::min(next_list_, listed_at_ + retry_time); }
    void resign(std::function<void()> then);

    // Tries for as long as the record is `from`, and then gives what it has become. Giving up is
    // not safe: a request that got no answer may still be carried out.
    void rewrite(Rewrite rewrite, OnRecord then);
    void waive_if_gone(const std::string& room);  // Of the rewrites under way.
    void read(const std::string& room, OnRead then);
    void ask(RegistryRequest request, ClusterEnvironment::OnReply then);

    // Rises each time that this member is entered in etcd, and is 0 while it is not. In between,
    // its rooms may have been taken.
    [[nodiscard]] std::uint64_t registration() const { return registered_ ? registrations_ : 0; }
    [[nodiscard]] Time leased_until() const { return registered_ ? leased_until_ : Time::min(); }
    [[nodiscard]] const std::string& cluster() const { return cluster_; }
    [[nodiscard]] const std::string& record() const { return record_; }
    [[nodiscard]] const std::map<MemberId, MemberRecord>& members() const { return members_; }
    [[nodiscard]] std::uint64_t listings() const { return listings_; }

private:
    struct Pending {
        Rewrite rewrite;
        OnRecord then;
        Time next_try = Time::min();  // `never` while a request is under way.
        Duration pause = retry_time;
    };

    void take_lease(Time now);
    void renew_lease(Time now);
    void list(RegistryRequest request, Time now);
    void on_list(const RegistryReply& reply, Time now);
    void try_rewrite(std::list<Pending>::iterator pending);
    void complain(const std::string& text, Time now);

    ClusterContext& context_;
    LeaseId lease_ = 0;
    Time leased_until_ = Time::min();
    Time next_lease_request_ = Time::min();
    std::string record_;
    bool registered_ = false;
    bool resigned_ = false;
    std::uint64_t registrations_ = 0;
    std::string cluster_;
    Time complete_from_ = Time::min();
    std::map<MemberId, MemberRecord> members_;
    std::uint64_t listings_ = 0;
    bool listing_ = false;
    Time listed_at_ = Time::min();
    Time next_list_ = Time::min();
    std::list<Pending> rewrites_;
    Time next_complaint_ = Time::min();
};

}  // namespace tickline
