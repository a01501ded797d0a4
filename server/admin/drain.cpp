#include "server/admin/drain.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "net/host_port.hpp"

namespace tickline {
namespace {

constexpr std::size_t cluster_moves_at_once = 4;

bool takes_rooms(const MemberInfo& member) {
    return !member.self && member.reachable && member.load.state == MemberLoad::State::serving;
}

// The address for moves of the member that has this id, or this address for moves or for players.
std::string peer_address_of(Cluster& cluster, const std::string& target) {
    const std::vector<MemberInfo> members = cluster.members();
    const auto named = [&](const std::string& name) {
        return std::ranges::find_if(members, [&](const MemberInfo& member) {
            return name == member.id || name == member.peer_address ||
                   name == member.redirect.address;
        });
    };
    auto member = named(target);
    try {
        if (member == members.end()) member = named(to_string(resolve(parse_host_port(target))));
    } catch (const std::exception&) {
        member = members.end();
    }
    if (member == members.end()) {
        throw std::runtime_error(target + " is no member of this cluster. See `admin status`.");
    }
    if (member->self) throw std::runtime_error(target + " is this member.");
    if (!takes_rooms(*member)) throw std::runtime_error(target + " takes no rooms just now.");
    return member->peer_address;
}

// Goes on until each room has been tried, those too that arrive meanwhile, or the drain is
// cancelled.
DrainOutcome move_all(Server& server, std::size_t at_once,
                      const std::function<void(const std::string& room)>& move) {
    DrainOutcome outcome;
    std::set<std::string> tried;
    std::vector<std::string> due;
    std::mutex mutex;
    const auto work = [&] {
        std::unique_lock lock{mutex};
        while (!due.empty() && server.draining()) {
            const std::string room = std::move(due.back());
            due.pop_back();
            lock.unlock();
            try {
                move(room);
                lock.lock();
                outcome.moved.push_back(room);
            } catch (const std::exception& error) {
                if (!lock) lock.lock();
                outcome.failed.push_back({room, error.what()});
            }
        }
    };
    while (server.draining()) {
        std::set<std::string> here;
        for (const RoomInfo& room : server.rooms()) here.insert(room.spec.name);
        std::erase_if(outcome.failed, [&](const auto& gone) { return !here.contains(gone.room); });
        for (const std::string& room : here) {
            if (tried.insert(room).second) due.push_back(room);
        }
        if (due.empty()) break;
        std::ranges::reverse(due);
        const std::size_t wanted = std::min(at_once, due.size());
        std::vector<std::jthread> movers;
        while (movers.size() < wanted) movers.emplace_back(work);
    }
    std::ranges::sort(outcome.moved);
    std::ranges::sort(outcome.failed, {}, &DrainOutcome::Failure::room);
    return outcome;
}

}  // namespace

DrainOutcome drain_to(const Api& api, const std::string& target) {
    if (api.cluster != nullptr) {
        const std::string address = peer_address_of(*api.cluster, target);
        api.server.drain(never);
        return move_all(api.server, cluster_moves_at_once,
                        [&](const std::string& room) { api.cluster->move(room, address); });
    }
    if (!api.locate) throw std::runtime_error("this server cannot move rooms");
    api.server.drain(never, api.locate(target));
    return move_all(api.server, 1, [&](const std::string& room) { api.move(room, target); });
}

DrainOutcome spread_rooms(const Api& api) {
    api.server.drain(never);
    return move_all(api.server, cluster_moves_at_once, [&](const std::string& room) {
        if (std::ranges::none_of(api.cluster->members(), takes_rooms)) {
            throw std::runtime_error("No other member is serving.");
        }
        api.cluster->move(room, "");
    });
}

Redirect move_room_to(const Api& api, const std::string& room, const std::string& target) {
    if (api.cluster == nullptr) return api.move(room, target);
    return api.cluster->move(room, target.empty() ? "" : peer_address_of(*api.cluster, target));
}

}  // namespace tickline
