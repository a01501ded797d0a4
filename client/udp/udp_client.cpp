#include "client/udp/udp_client.hpp"

#include <algorithm>
#include <exception>

namespace tickline {
namespace {

Impairment with_other_dice(Impairment impairment) {
    impairment.seed = ~impairment.seed;
    return impairment;
}

}  // namespace

class UdpClient::Network final : public ClientNetwork {
public:
    Network(const Impairment& impairment, Resolver resolver)
        : impaired_(impairment.any()),
          routes_(std::move(resolver)),
          up_(impairment),
          down_(with_other_dice(impairment)) {}

    std::string aim(const std::string& server) override {
        try {
            HostPort where = parse_host_port(server);
            if (where.host.empty()) where.host = "localhost";
            if (where.port == 0) return "A server cannot be reached on port 0.";
            routes_.aim(std::move(where));
            return {};
        } catch (const std::exception& error) {
            return error.what();
        }
    }

    void send(Bytes datagram, Time now) override {
        if (impaired_) {
            up_.push(datagram, now);
        } else {
            routes_.send(datagram);
        }
    }

    void search(Time now) override { routes_.search(now); }
    void keep_route() override { routes_.keep(reading_); }
    bool avoid_route(Time now) override { return routes_.avoid_kept(now); }
    [[nodiscard]] Routes routes() const override {
        return {routes_.awaited(), routes_.by_loopback(), routes_.problem()};
    }

    void deliver(Client& client, Time now) {
        // More than a socket buffer holds, so only a flood is cut short, and it stalls no frame.
        constexpr int max_reads = 1024;
        routes_.advance(now);
        std::array<std::uint8_t, max_datagram_bytes> buffer;
        for (int reads = 0; reads < max_reads; ++reads) {
            const std::optional<RouteFinder::Arrival> arrival = routes_.receive(buffer);
            if (!arrival) break;
            if (impaired_) {
                down_.push(arrival->bytes, now, arrival->route);
            } else {
                reading_ = arrival->route;
                client.receive(arrival->bytes, now);
            }
        }
        while (const auto* delayed = down_.pop(now)) {
            reading_ = delayed->label;
            client.receive(delayed->bytes, now);
        }
    }

    void flush(Time now) {
        while (const auto* delayed = up_.pop(now)) routes_.send(delayed->bytes);
    }

    void impair(const Impairment& impairment) {
        impaired_ = impairment.any();
        up_.set(impairment);
        down_.set(impairment);
    }

    [[nodiscard]] Time next_due() const {
        return std::min({up_.next_due(), down_.next_due(), routes_.deadline()});
    }

private:
    bool impaired_;
    RouteFinder routes_;
    RouteFinder::RouteId reading_ = 0;
    DelayLine up_;
    DelayLine down_;
};

UdpClient::UdpClient(ClientOptions options, const Impairment& impairment, Resolver resolver)
    : network_(std::make_unique<Network>(impairment, std::move(resolver))),
      client_(std::move(options), *network_) {}

UdpClient::~UdpClient() {
    // A notice is sent only once, so it skips the make-believe loss and delay.
    network_->flush(never);
    impair({});
    client_.leave(std::chrono::steady_clock::now());
}

void UdpClient::poll(Time now) {
    network_->deliver(client_, now);
    client_.update(now);
    network_->flush(now);
}

void UdpClient::impair(const Impairment& impairment) {
    network_->impair(impairment);
}

Time UdpClient::next_poll() const {
    return std::min(client_.next_update(), network_->next_due());
}

}  // namespace tickline
