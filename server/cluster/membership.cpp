#include "server/cluster/membership.hpp"

#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

using RequestKind = RegistryRequest::Kind;

std::optional<std::string> value_in(const RegistryReply& reply, const std::string& key) {
    const auto found = reply.found.find(key);
    return found != reply.found.end() ? std::optional{found->second} : std::nullopt;
}

std::optional<RoomRecord> room_in(const RegistryReply& reply, const std::string& room) {
    const std::optional<std::string> text = value_in(reply, room_key(room));
    return text ? std::optional{RoomRecord::parse(*text)} : std::nullopt;
}

std::optional<std::string> text_of(const std::optional<RoomRecord>& record) {
    return record ? std::optional{record->text} : std::nullopt;
}

Time relied_on_until(Time asked, const RegistryReply& reply) {
    return asked + (Duration{reply.ttl} * lease_percent_relied_on / 100);
}

}  // namespace

Time Membership::advance(Time now) {
    context_.stats.has_lease.set(now < leased_until() ? 1 : 0);
    if (resigned_) return never;
    if (now >= next_lease_request_) lease_ == 0 ? take_lease(now) : renew_lease(now);
    const bool may_list = lease_ != 0 && !listing_;
    if (may_list && now >= next_list_) list({}, now);

    Time next = std::min(next_lease_request_, may_list ? next_list_ : never);
    if (!registered_) return next;
    for (auto pending = rewrites_.begin(); pending != rewrites_.end(); ++pending) {
        if (pending->next_try <= now) try_rewrite(pending);
        next = std::min(next, pending->next_try);
    }
    return next;
}

void Membership::ask(RegistryRequest request, ClusterEnvironment::OnReply then) {
    ClusterStats& stats = context_.stats;
    (request.kind != RequestKind::transact ? stats.registry_renewals
     : request.change.empty()              ? stats.registry_reads
                                           : stats.registry_writes)
        .add();
    context_.outside.ask_registry(
        std::move(request), [this, then = std::move(then)](const RegistryReply& reply, Time now) {
            if (!reply.error.empty()) {
                context_.stats.registry_errors.add();
                complain(printable(reply.error), now);
            }
            then(reply, now);
        });
}

void Membership::complain(const std::string& text, Time now) {
    if (now < next_complaint_) return;
    next_complaint_ = now + std::chrono::seconds{10};
    context_.environment.warn("cluster: " + text);
}

void Membership::take_lease(Time now) {
    next_lease_request_ = never;
    ask({.kind = RequestKind::grant, .ttl = lease_time},
        [this, asked = now](const RegistryReply& reply, Time at) {
            next_lease_request_ = at + renew_interval;
            if (!reply.error.empty()) return;
            lease_ = reply.lease;
            leased_until_ = relied_on_until(asked, reply);
            MemberRecord record = context_.self;
            record.lease = lease_;
            record_ = record.text();
            next_list_ = at;
        });
}

void Membership::renew_lease(Time now) {
    next_lease_request_ = now + renew_interval;
    ask({.kind = RequestKind::renew, .lease = lease_},
        [this, asked = now, lease = lease_](const RegistryReply& reply, Time at) {
            if (!reply.error.empty() || lease != lease_ || resigned_) return;
            if (reply.ttl.count() > 0) {
                leased_until_ = std::max(leased_until_, relied_on_until(asked, reply));
                return;
            }
            context_.environment.warn("cluster: this member's lease has run out; it joins again");
            lease_ = 0;
            registered_ = false;
            next_lease_request_ = at;
        });
}

void Membership::list(RegistryRequest request, Time now) {
    listing_ = true;
    listed_at_ = now;
    next_list_ = now + list_interval;
    request.read = {cluster_key, members_prefix};
    ask(std::move(request), [this](const RegistryReply& reply, Time at) {
        listing_ = false;
        if (reply.error.empty()) return on_list(reply, at);
        next_list_ = std::min(next_list_, at + renew_interval);
    });
}

void Membership::on_list(const RegistryReply& reply, Time now) {
    members_.clear();
    for (const auto& [key, text] : reply.found) {
        const std::optional<MemberRecord> member = MemberRecord::parse(text);
        if (member && key == member_key(member->id())) members_.emplace(member->id(), *member);
    }
    ++listings_;
    if (lease_ == 0 || resigned_) return;

    const std::string key = member_key(context_.id);
    const std::optional<std::string> cluster = value_in(reply, cluster_key);
    const std::optional<std::string> own = value_in(reply, key);
    if (cluster && own == record_) {
        if (!std::exchange(registered_, true)) ++registrations_;
        if (!cluster_.empty() && cluster_ != *cluster) complete_from_ = now + refill_time;
        cluster_ = *cluster;
        return;
    }
    registered_ = false;
    // This process has the address, so one that had it before is gone, whatever its lease says.
    const auto twin = members_.find(context_.id);
    if (!cluster) {
        list({.expect = {{cluster_key, std::nullopt}},
              .change = {{cluster_key, id_text(draw<std::uint64_t>(context_.entropy))}}},
             now);
    } else if (twin == members_.end() || twin->second.peer_address == context_.self.peer_address) {
        list({.expect = {{key, own}}, .change = {{key, record_}}, .lease = lease_}, now);
    } else {
        complain(fmt::format("the member at {} has this one's key, and this one waits for it to "
                             "go; give each member a data folder of its own",
                             printable(twin->second.peer_address)),
                 now);
        next_list_ = now + renew_interval;
    }
}

void Membership::resign(std::function<void()> then) {
    resigned_ = true;
    registered_ = false;
    if (lease_ == 0) return then();
    ask({.kind = RequestKind::revoke, .lease = lease_},
        [then = std::move(then)](const RegistryReply& /*reply*/, Time /*now*/) { then(); });
}

void Membership::rewrite(Rewrite rewrite, OnRecord then) {
    rewrites_.push_back({std::move(rewrite), std::move(then)});
    if (registered_) try_rewrite(std::prev(rewrites_.end()));
}

void Membership::waive_if_gone(const std::string& room) {
    for (Pending& pending : rewrites_) {
        if (pending.rewrite.room == room) pending.rewrite.if_gone.clear();
    }
}

// It expects this member's own record too. So nothing that a process has sent takes effect once
// the next one has joined, and an answer holds for the present lease and cluster.
void Membership::try_rewrite(std::list<Pending>::iterator pending) {
    static constexpr Duration longest_pause = std::chrono::seconds{1};
    const Rewrite& rewrite = pending->rewrite;
    const std::string own_key = member_key(context_.id);
    const std::string key = room_key(rewrite.room);
    RegistryRequest request{.expect = {{own_key, record_}, {key, text_of(rewrite.from)}},
                            .change = {{key, text_of(rewrite.to)}},
                            .read = {own_key, key}};
    if (!rewrite.if_gone.empty()) request.expect.push_back({member_key(rewrite.if_gone), {}});
    pending->next_try = never;
    ask(std::move(request),
        [this, pending, own_key, under = registration()](const RegistryReply& reply, Time now) {
            const bool answered = reply.error.empty();
            const bool is_member = answered && value_in(reply, own_key) == record_;
            if (answered && !is_member) refresh_soon();
            const std::optional<RoomRecord> record = room_in(reply, pending->rewrite.room);
            if (!is_member || under != registration() || record == pending->rewrite.from) {
                pending->next_try = now + pending->pause;
                pending->pause = std::min<Duration>(2 * pending->pause, longest_pause);
                return;
            }
            const OnRecord then = std::move(pending->then);
            rewrites_.erase(pending);
            then(record, now);
        });
}

void Membership::read(const std::string& room, OnRead then) {
    ask({.read = {cluster_key, room_key(room)}},
        [this, room, then = std::move(then)](const RegistryReply& reply, Time now) {
            // An etcd that has lost its data knows of no room until the members have told it.
            const std::optional<RoomRecord> record = room_in(reply, room);
            const bool answered = reply.error.empty() && value_in(reply, cluster_key) == cluster_ &&
                                  (record || now >= complete_from_);
            then(answered, record, now);
        });
}

}  // namespace tickline
