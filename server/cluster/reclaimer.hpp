#pragma once

#include "server/cluster/holder.hpp"

namespace tickline {

// Squares a member's data folder with etcd when it starts. It goes on with the rooms that are still
// its own, and drops those that have gone on elsewhere. Then the member is ready.
class Reclaimer {
public:
    struct Folder {
        Recovered recovered;
        std::string cluster;  // The one that it was last in, if any.
        // For a room that etcd does not know, above any term that its clients have seen.
        std::uint64_t first_term = 1;
    };

    Reclaimer(ClusterContext& context, Membership& membership, Peers& peers, Holder& holder,
              Folder folder);

    Time advance(Time now);
    // Whether the record of this name is this member's, and its standby is being asked to take it.
    [[nodiscard]] bool disowns(std::string_view name) const {
        return disowned_.contains(name_key(name));
    }

private:
    struct Disowned {
        RoomRecord record;
        Time deadline;
    };
    using Records = std::map<std::string, RoomRecord>;  // By key.

    void square(Records records, Time now);
    void reclaim(const RoomImage& image, const std::optional<RoomRecord>& record, Time now);
    void discard(const RoomImage& image, bool tell_of_close);
    void tell(std::vector<RoomEvent> events, std::function<void(Time)> then = {});
    void in_journal(MoveEnvironment::JournalStep step, std::function<void(Time)> then = {});
    void hand_disowned_on(Time now);

    ClusterContext& context_;
    Membership& membership_;
    Peers& peers_;
    Holder& holder_;
    Folder folder_;
    bool squared_ = false;
    std::size_t under_way_ = 0;
    Time next_try_ = Time::min();
    std::map<std::string, Disowned> disowned_;  // By name_key().
};

}  // namespace tickline
