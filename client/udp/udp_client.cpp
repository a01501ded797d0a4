#include "client/udp/udp_client.hpp"

#include <algorithm>
#include <exception>

#include "net/client/client_socket.hpp"
#include "net/host_port.hpp"

namespace tickline {
namespace {

// More than a socket buffer holds, so only a flood is cut short, and it cannot stall a frame.
constexpr int max_reads_per_poll = 1024;

Impairment with_other_dice(Impairment impairment) {
    impairment.seed = ~impairment.seed;
    return impairment;
}

}  // namespace

class UdpClient::Network final : public ClientNetwork {
public:
    explicit Network(const Impairment& impairment)
        : impaired_(impairment.any()), up_(impairment), down_(with_other_dice(impairment)) {}

    std::string aim(const std::string& server) override {
        try {
            HostPort where = parse_host_port(server);
            if (where.host.empty()) where.host = "localhost";
            if (where.port == 0) return "A server cannot be reached on port 0.";
            socket_.emplace(resolve(where));
            return {};
        } catch (const std::exception& error) {
            return error.what();
        }
    }

    void send(Bytes datagram, Time now) override {
        if (impaired_) {
            up_.push(datagram, now);
        } else if (socket_) {
            socket_->send(datagram);
        }
    }

    void deliver(Client& client, Time now) {
        std::array<std::uint8_t, max_datagram_bytes> buffer;
        for (int reads = 0; socket_ && reads < max_reads_per_poll; ++reads) {
            const std::optional<Bytes> datagram = socket_->receive(buffer);
            if (!datagram) break;
            if (impaired_) {
                down_.push(*datagram, now);
            } else {
                client.receive(*datagram, now);
            }
        }
        if (!impaired_) return;
        while (const auto* delayed = down_.pop(now)) client.receive(delayed->bytes, now);
    }

    void flush(Time now) {
        if (!impaired_) return;
        while (const auto* delayed = up_.pop(now)) {
            if (socket_) socket_->send(delayed->bytes);
        }
    }

    // A notice is sent only once, so it skips the make-believe loss and delay.
    void stop_impairing() {
        flush(never);
        impaired_ = false;
    }

    [[nodiscard]] Time next_due() const {
        return impaired_ ? std::min(up_.next_due(), down_.next_due()) : never;
    }

private:
    bool impaired_;
    std::optional<ClientSocket> socket_;
    DelayLine up_;
    DelayLine down_;
};

UdpClient::UdpClient(ClientOptions options, const Impairment& impairment)
    : network_(std::make_unique<Network>(impairment)), client_(std::move(options), *network_) {}

UdpClient::~UdpClient() {
    network_->stop_impairing();
    client_.leave(std::chrono::steady_clock::now());
}

void UdpClient::poll(Time now) {
    network_->deliver(client_, now);
    client_.update(now);
    network_->flush(now);
}

Time UdpClient::next_poll() const {
    return std::min(client_.next_update(), network_->next_due());
}

}  // namespace tickline
