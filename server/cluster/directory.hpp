#pragma once

#include "server/cluster/reclaimer.hpp"
#include "server/cluster/standby.hpp"

namespace tickline {

// The front door: finds the member that has a room, or is to make it.
class Directory {
public:
    using OnFound = std::function<void(const Whereabouts& whereabouts)>;

    static constexpr std::size_t max_searches = 4096;
    static constexpr std::chrono::seconds search_time{5};  // Long enough for a takeover.

    Directory(ClusterContext& context, Membership& membership, Peers& peers, Holder& holder,
              Standby& standby, const Reclaimer& reclaimer, Peers::Listener& member, Time now);

    void find(const std::string& name, Wish wish, OnFound then, Time now);
    void on_seek(StreamId caller, const PeerMessage& message, Time now);
    void on_found(const Peer& from, const PeerMessage& message);
    Time advance(Time now);

private:
    struct Search {
        std::string name;
        Wish wish = Wish::find;
        Time deadline;
        std::vector<OnFound> askers = {};
        Time next_read = Time::min();  // `never` while one is under way.
        std::optional<Whereabouts> result = {};
        const char* trouble = "The room is changing servers.";
    };
    using SearchPtr = std::shared_ptr<Search>;

    void pursue(const SearchPtr& search, Time now);
    void on_record(Search& search, const std::optional<RoomRecord>& record, Time now);
    void place(Search& search, const std::optional<RoomRecord>& orphan, Time now);
    [[nodiscard]] bool is_long_gone(const MemberId& member, Time now);

    ClusterContext& context_;
    Membership& membership_;
    Peers& peers_;
    Holder& holder_;
    Standby& standby_;
    const Reclaimer& reclaimer_;
    Peers::Listener& member_;
    Time started_;
    std::map<std::pair<std::string, Wish>, SearchPtr> searches_;  // By name_key().
};

}  // namespace tickline
