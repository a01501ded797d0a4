#include "server/cluster/directory.hpp"

namespace tickline {
namespace {

using Found = Whereabouts::Kind;

Whereabouts with(const Peer& peer) {
    return {Found::elsewhere, {}, peer.id, peer.record.redirect};
}

Whereabouts not_yet(const char* trouble) {
    return {.kind = Found::unknown, .why = std::string{trouble} + " Try again shortly."};
}

}  // namespace

Directory::Directory(ClusterContext& context, Membership& membership, Peers& peers, Holder& holder,
                     Standby& standby, const Reclaimer& reclaimer, Peers::Listener& member,
                     Time now)
    : context_(context),
      membership_(membership),
      peers_(peers),
      holder_(holder),
      standby_(standby),
      reclaimer_(reclaimer),
      member_(member),
      started_(now) {}

void Directory::find(const std::string& name, Wish wish, OnFound then, Time now) {
    const std::pair key{name_key(name), wish};
    if (!searches_.contains(key)) {
        if (searches_.size() >= max_searches) return then(not_yet("The server is busy."));
        searches_[key] = std::make_shared<Search>(Search{name, wish, now + search_time});
    }
    searches_[key]->askers.push_back(std::move(then));
}

Time Directory::advance(Time now) {
    Time next = never;
    for (auto entry = searches_.begin(); entry != searches_.end();) {
        const SearchPtr search = entry->second;
        pursue(search, now);
        if (!search->result && now < search->deadline) {
            next = std::min(next, now + replication_interval);
            ++entry;
            continue;
        }
        entry = searches_.erase(entry);
        const Whereabouts result = search->result.value_or(not_yet(search->trouble));
        for (const OnFound& asker : search->askers) asker(result);
    }
    return next;
}

// What this member knows itself comes first, so that a running match needs no etcd.
void Directory::pursue(const SearchPtr& search, Time now) {
    if (std::optional<Whereabouts> own = holder_.whereabouts(search->name, now)) {
        const bool is_settled =
            own->kind == Found::here || (own->kind == Found::granted && search->wish != Wish::find);
        own->member = context_.id;
        own->redirect = context_.self.redirect;
        search->result = is_settled ? own : std::nullopt;
        return;
    }
    if (search->result) return;
    const std::optional<Whereabouts> kept = standby_.whereabouts(search->name, now);
    if (kept && kept->kind == Found::elsewhere) search->result = kept;
    if (search->result || now < search->next_read) return;
    if (!context_.ready) {
        search->trouble = "The server has not joined its cluster yet.";
        return;
    }

    search->next_read = never;
    membership_.read(
        search->name,
        [this, search](bool answered, const std::optional<RoomRecord>& record, Time at) {
            search->next_read = at + Peers::beat_interval;
            if (at >= search->deadline || search->result || holder_.whereabouts(search->name, at))
                return;
            if (answered) return on_record(*search, record, at);
            search->trouble = "The cluster cannot look up or make rooms just now.";
            for (const auto& [id, peer] : peers_.all()) {
                peers_.send(id, {PeerMessage::Kind::seek, 0, pack(search->name, false)});
            }
        });
}

void Directory::on_record(Search& search, const std::optional<RoomRecord>& record, Time now) {
    if (!record) return place(search, std::nullopt, now);
    const std::optional<Whereabouts> kept = standby_.whereabouts(search.name, now);
    const Peer* holder = peers_.find(record->holder);
    const Peer* standby = peers_.find(record->standby);
    if (record->holder == context_.id) {
        if (!kept && !reclaimer_.disowns(search.name)) place(search, record, now);
    } else if (holder != nullptr && holder->reachable(now)) {
        search.result = with(*holder);
    } else if (standby != nullptr && standby->reachable(now)) {
        search.result = with(*standby);
    } else if (kept) {
        search.trouble = "The room's server is being replaced.";
    } else if (holder != nullptr && holder->listed) {
        // It may be cut off from this member alone.
        membership_.refresh_soon();
        search.result = with(*holder);
    } else if (is_long_gone(record->holder, now) && is_long_gone(record->standby, now)) {
        place(search, record, now);
    } else {
        membership_.refresh_soon();
        search.trouble = "The room's server is away.";
    }
}

// This member counts as gone: it is asked only where it has no copy.
bool Directory::is_long_gone(const MemberId& member, Time now) {
    return now >= started_ + Peers::memory && peers_.find(member) == nullptr;
}

void Directory::place(Search& search, const std::optional<RoomRecord>& orphan, Time now) {
    if (search.wish == Wish::find) {
        // Its players wait for a holder that may yet come back with the room.
        const bool may_return = orphan && orphan->holder != context_.id;
        search.result = may_return ? not_yet("The room's server is away.") : Whereabouts{};
        return;
    }
    const MemberLoad own = member_.own_load(now);
    const bool is_choice_free = search.wish == Wish::create && (!orphan || !takes_rooms(own));
    if (const Peer* other = is_choice_free ? peers_.pick_holder(&own, now) : nullptr) {
        peers_.send(other->id, {PeerMessage::Kind::seek, 0, pack(search.name, true)});
    } else if (takes_rooms(own)) {
        holder_.claim(search.name, orphan, now);
        search.next_read = now;
    } else {
        search.result = Whereabouts{Found::full};
    }
}

void Directory::on_seek(StreamId caller, const PeerMessage& message, Time now) {
    std::string name;
    bool create = false;
    message.unpack(name, create);
    const auto answer = [this, caller, name](const Whereabouts& found) {
        if (found.kind != Found::here && found.kind != Found::granted) return;
        peers_.reply(caller, {PeerMessage::Kind::found, 0, pack(name)});
    };
    if (create) return find(name, Wish::create_here, answer, now);
    if (const std::optional<Whereabouts> own = holder_.whereabouts(name, now)) answer(*own);
}

void Directory::on_found(const Peer& from, const PeerMessage& message) {
    std::string name;
    message.unpack(name);
    for (const Wish wish : {Wish::find, Wish::create}) {
        const auto found = searches_.find({name_key(name), wish});
        if (found != searches_.end()) found->second->result = with(from);
    }
}

}  // namespace tickline
