#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "base/time.hpp"
#include "net/client/client_socket.hpp"
#include "net/host_port.hpp"

namespace tickline {

// Gives a name's addresses, or throws a message for the user. It runs on a thread of its own, and
// may outlive whoever asked.
using Resolver = std::function<std::vector<Address>(const HostPort&)>;

// The sockets that may lead to one HOST:PORT. While it searches there is one for each address of
// the name, and all carry what is sent. Then the one that has brought an answer is kept. Nothing
// here waits.
class RouteFinder {
public:
    using RouteId = std::uint64_t;
    static constexpr std::size_t max_routes = 16;  // A name with more has them tried in turns.

    explicit RouteFinder(Resolver resolver) : resolver_(std::move(resolver)) {}

    void aim(HostPort where);  // Forgets every route.
    // Looks the name up again, and meanwhile uses the addresses that it had.
    void search(Time now);
    void keep(RouteId route);
    // Leaves the kept route's address out of searches for a moment. False if no other is left.
    bool avoid_kept(Time now);

    void advance(Time now);
    [[nodiscard]] Time deadline() const;

    void send(Bytes datagram);
    struct Arrival {
        Bytes bytes;
        RouteId route = 0;
    };
    std::optional<Arrival> receive(std::span<std::uint8_t> buffer);

    [[nodiscard]] bool awaited() const { return lookup_ && addresses_.empty(); }
    [[nodiscard]] bool by_loopback() const;
    [[nodiscard]] std::string problem() const { return routes_.empty() ? problem_ : ""; }

private:
    struct Lookup;
    struct Candidate {
        Address address;
        Time avoided_until = Time::min();
    };
    struct OpenRoute {
        RouteId id = 0;
        Address address;
        ClientSocket socket;
    };

    void start_lookup(Time now);
    void take_addresses(const std::vector<Address>& found);
    void open_routes(Time now);

    Resolver resolver_;
    HostPort where_;
    std::shared_ptr<Lookup> lookup_;
    Time next_lookup_ = Time::min();
    Time next_look_ = never;  // At the lookup, and at the addresses that are avoided.
    std::vector<Candidate> addresses_;
    std::vector<OpenRoute> routes_;
    RouteId last_id_ = 0;
    std::size_t turn_ = 0;
    bool searching_ = false;
    std::string problem_;
};

}  // namespace tickline
