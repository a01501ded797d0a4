#pragma once

#include "server/cluster/peers.hpp"

namespace tickline {

// Copies a member's feed to all others, those events that it has from others included. So an event
// that any living member has comes to all of them, and each room's events stay in order.
class FeedSharing {
public:
    static constexpr std::size_t page_events = 256;

    FeedSharing(ClusterContext& context, Peers& peers)
        : context_(context), peers_(peers), newest_at_start_(context.feed.newest()) {}

    void on_events(StreamId caller, const PeerMessage& message);
    void on_stored(Peer& from, const PeerMessage& message);
    void advance();

private:
    ClusterContext& context_;
    Peers& peers_;
    std::uint64_t newest_at_start_;
    std::map<MemberId, StreamId> under_way_;  // One page at a time.
};

}  // namespace tickline
