#include "tests/simulation/harness/etcd_model.hpp"

namespace tickline::simulation {
namespace {

using namespace std::chrono_literals;

constexpr Duration sweep_interval = 500ms;  // So a lease ends up to this much late.

}  // namespace

EtcdModel::EtcdModel(Match& match) : match_(match) {
    match_.at(match_.now() + (sweep_interval * match_.random().below(100) / 100),
              [this] { sweep(); });
}

Duration EtcdModel::way(bool flaky) {
    Random& random = match_.random();
    const Duration limit =
        flaky && random.below(3) == 0 ? (random.below(2) == 0 ? 3s : 400ms) : 3ms;
    return limit * random.below(1001) / 1000;
}

void EtcdModel::send(RegistryRequest request, const EtcdPath& path, Done done) {
    Random& random = match_.random();
    const Time now = match_.now();
    const Time deadline = now + (request.kind == RegistryRequest::Kind::renew ? 500ms : 1000ms);
    const bool flaky = now < path.flaky_until;
    const auto fail = [this, done](Time time) {
        match_.at(time, [done] { done({.error = "etcd does not answer"}); });
    };
    const bool may_be_lost = flaky || now < path.requests_cut_until;
    if (may_be_lost && random.below(100) < (flaky ? 15 : 70)) return fail(deadline);

    const Time arrival = std::max(now, path.requests_cut_until) + way(flaky);
    const Time answered = arrival + way(flaky);
    const bool in_time = answered < deadline && answered >= path.answers_cut_until &&
                         !(flaky && random.below(100) < 15);
    if (!in_time) fail(deadline);
    match_.at(arrival, [=, this, request = std::move(request), done = std::move(done)] {
        if (match_.now() < down_until_) {
            if (in_time) fail(match_.random().below(2) == 0 ? answered : deadline);
            return;
        }
        RegistryReply reply = apply(request);
        if (in_time) match_.at(answered, [done, reply = std::move(reply)] { done(reply); });
    });
}

void EtcdModel::go_down(Duration length) {
    down_until_ = std::max(down_until_, match_.now() + length);
}

void EtcdModel::lose_data() {
    keys_.clear();
    leases_.clear();
}

RegistryReply EtcdModel::apply(const RegistryRequest& request) {
    using Kind = RegistryRequest::Kind;
    if (request.kind == Kind::transact) return transact(request);
    if (request.kind == Kind::grant) {
        leases_[++newest_lease_] = {request.ttl, match_.now()};
        return {.lease = newest_lease_, .ttl = request.ttl};
    }
    const auto lease = leases_.find(request.lease);
    if (request.kind == Kind::revoke || lease == leases_.end() || has_run_out(lease->second)) {
        revoke(request.lease);
        return {};
    }
    lease->second.renewed = match_.now();
    return {.lease = request.lease, .ttl = lease->second.ttl};
}

RegistryReply EtcdModel::transact(const RegistryRequest& request) {
    RegistryReply reply;
    reply.applied = std::ranges::all_of(request.expect, [&](const RegistryRequest::Entry& entry) {
        const auto found = keys_.find(entry.key);
        return found == keys_.end() ? !entry.value : entry.value == found->second.text;
    });
    if (reply.applied) {
        if (request.lease != 0 && !leases_.contains(request.lease)) {
            return {.error = "etcd does not know the lease"};
        }
        for (const RegistryRequest::Entry& change : request.change) {
            keys_.erase(change.key);
            if (change.value) keys_[change.key] = {*change.value, request.lease};
            if (on_change) on_change(change);
        }
    }
    for (const std::string& wanted : request.read) {
        for (const auto& [key, value] : keys_) {
            if (wanted.ends_with('/') ? key.starts_with(wanted) : key == wanted) {
                reply.found[key] = value.text;
            }
        }
    }
    return reply;
}

bool EtcdModel::has_run_out(const Lease& lease) const {
    return match_.now() >= std::max(lease.renewed, down_until_) + lease.ttl;
}

void EtcdModel::revoke(LeaseId lease) {
    leases_.erase(lease);
    std::erase_if(keys_, [&](const auto& entry) { return entry.second.lease == lease; });
}

void EtcdModel::sweep() {
    for (const auto& [id, lease] : std::map{leases_}) {
        if (has_run_out(lease)) revoke(id);
    }
    match_.at(match_.now() + sweep_interval, [this] { sweep(); });
}

}  // namespace tickline::simulation
