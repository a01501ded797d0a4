#include "net/client/route_finder.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

namespace tickline {
namespace {

using namespace std::chrono_literals;

constexpr Duration min_lookup_interval = 1s;
constexpr Duration look_interval = 10ms;
constexpr Duration head_start = 1s;

}  // namespace

struct RouteFinder::Lookup {
    std::vector<Address> found;
    std::string problem;
    std::atomic<bool> done{false};  // Until then, the rest is the thread's.
};

void RouteFinder::aim(HostPort where) {
    where_ = std::move(where);
    lookup_.reset();
    next_lookup_ = Time::min();
    addresses_.clear();
    routes_.clear();
    searching_ = false;
    problem_.clear();
    if (!is_numeric(where_.host)) return;
    take_addresses(resolve_all(where_));
    next_lookup_ = never;
}

void RouteFinder::search(Time now) {
    // After a search that nothing answered, new ports get past a NAT that has dropped the old.
    if (std::exchange(searching_, true)) {
        routes_.clear();
        turn_ += max_routes;
    }
    if (!lookup_ && now >= next_lookup_) start_lookup(now);
    open_routes(now);
}

// getaddrinfo cannot be cancelled, so the thread is left to itself.
void RouteFinder::start_lookup(Time now) {
    next_lookup_ = now + min_lookup_interval;
    const auto lookup = std::make_shared<Lookup>();
    try {
        std::thread{[lookup, resolver = resolver_, where = where_] {
            try {
                lookup->found = resolver(where);
            } catch (const std::exception& error) {
                lookup->problem = error.what();
            }
            lookup->done = true;
        }}.detach();
        lookup_ = lookup;
    } catch (const std::system_error& error) {
        problem_ = std::string{"cannot start a lookup: "} + error.what();
    }
}

void RouteFinder::take_addresses(const std::vector<Address>& found) {
    const std::vector<Candidate> former = std::exchange(addresses_, {});
    for (const Address& address : found) {
        const auto known = std::ranges::find(former, address, &Candidate::address);
        addresses_.push_back(known != former.end() ? *known : Candidate{address});
    }
}

void RouteFinder::open_routes(Time now) {
    const auto avoided = [&](const Candidate& each) { return now < each.avoided_until; };
    const bool no_choice = std::ranges::all_of(addresses_, avoided);
    const bool changes = lookup_ || std::ranges::any_of(addresses_, avoided);
    next_look_ = changes ? now + look_interval : never;

    const std::size_t first = addresses_.size() > max_routes ? turn_ : 0;
    for (std::size_t i = 0; i < addresses_.size(); ++i) {
        const Candidate& candidate = addresses_[(first + i) % addresses_.size()];
        const auto open = std::ranges::find(routes_, candidate.address, &OpenRoute::address);
        if (avoided(candidate) && !no_choice) {
            if (open != routes_.end()) routes_.erase(open);
        } else if (open == routes_.end() && routes_.size() < max_routes) {
            try {
                routes_.push_back({++last_id_, candidate.address, ClientSocket{candidate.address}});
            } catch (const std::system_error& error) {
                problem_ = error.what();  // Such as a machine without IPv6.
            }
        }
    }
}

void RouteFinder::keep(RouteId route) {
    if (!searching_ || std::ranges::find(routes_, route, &OpenRoute::id) == routes_.end()) return;
    std::erase_if(routes_, [&](const OpenRoute& each) { return each.id != route; });
    searching_ = false;
    next_look_ = never;
}

bool RouteFinder::avoid_kept(Time now) {
    bool others = lookup_ != nullptr;
    for (Candidate& candidate : addresses_) {
        if (!searching_ && !routes_.empty() && candidate.address == routes_.front().address) {
            candidate.avoided_until = now + head_start;
        }
        others = others || candidate.avoided_until <= now;
    }
    return others;
}

void RouteFinder::advance(Time now) {
    if (lookup_ && lookup_->done) {
        const std::shared_ptr<Lookup> lookup = std::move(lookup_);
        problem_ = lookup->problem;
        // The server may be there still while its name cannot be had.
        if (!lookup->found.empty()) take_addresses(lookup->found);
        if (searching_) open_routes(now);
    } else if (searching_ && now >= next_look_) {
        open_routes(now);
    }
}

Time RouteFinder::deadline() const {
    return searching_ ? next_look_ : never;
}

void RouteFinder::send(Bytes datagram) {
    for (OpenRoute& route : routes_) route.socket.send(datagram);
}

std::optional<RouteFinder::Arrival> RouteFinder::receive(std::span<std::uint8_t> buffer) {
    for (OpenRoute& route : routes_) {
        if (const auto bytes = route.socket.receive(buffer)) return Arrival{*bytes, route.id};
    }
    return std::nullopt;
}

bool RouteFinder::by_loopback() const {
    return !searching_ && !routes_.empty() && routes_.front().socket.server().ip.is_loopback();
}

}  // namespace tickline
