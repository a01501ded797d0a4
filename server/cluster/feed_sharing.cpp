#include "server/cluster/feed_sharing.hpp"

namespace tickline {

void FeedSharing::advance() {
    const std::uint64_t newest = context_.feed.newest();
    std::erase_if(under_way_, [&](const auto& entry) {
        const Peer* peer = peers_.find(entry.first);
        return peer == nullptr || peer->stream != entry.second;
    });
    for (auto& [id, peer] : peers_.all()) {
        if (!peer.greeted || peer.has_feed_to >= newest || under_way_.contains(id)) continue;
        // A feed that has dropped old events would take them back as new, and drop unread ones.
        const std::uint64_t long_shared =
            peer.feed_full
                ? newest_at_start_ - std::min<std::uint64_t>(newest_at_start_, page_events)
                : 0;
        const std::vector<Feed::Entry> page =
            context_.feed.entries(std::max(peer.has_feed_to, long_shared), page_events);
        if (page.empty()) continue;
        under_way_[id] = peer.stream;
        peers_.send(id, {PeerMessage::Kind::events, page.back().sequence, pack(page)});
    }
}

void FeedSharing::on_events(StreamId caller, const PeerMessage& message) {
    std::vector<Feed::Entry> page;
    message.unpack(page);
    std::erase_if(page, [&](const Feed::Entry& entry) {
        return context_.feed.sequence_of(entry.id).has_value();
    });
    const PeerMessage stored{PeerMessage::Kind::stored, message.subject};
    if (page.empty()) return peers_.reply(caller, stored);
    context_.environment.in_journal(
        [page = std::move(page)](JournalWriter& writer, JournalWriter::Done done) {
            writer.tell({}, page, std::move(done));
        },
        [this, caller, stored](const std::string& /*error*/, Time /*now*/) {
            peers_.reply(caller, stored);
        });
}

void FeedSharing::on_stored(Peer& from, const PeerMessage& message) {
    from.has_feed_to = message.subject;
    under_way_.erase(from.id);
}

}  // namespace tickline
