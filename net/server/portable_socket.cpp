// One Asio call for each datagram. It cannot tell which of the host's addresses was asked, so a
// host with several should listen on one of them.

#include <array>
#include <utility>  // Before Asio, which forgets it in Boost 1.74.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "net/posix.hpp"
#include "net/server/listeners.hpp"
#include "net/socket_address.hpp"

namespace tickline::udp {
namespace {

class PortableSocket final : public ServerSocket {
public:
    PortableSocket(Descriptor bound, int family)
        : family_(family),
          handle_(bound.get()),
          socket_(context_, family == AF_INET ? Udp::v4() : Udp::v6(), bound.release()) {
        socket_.non_blocking(true);
    }

    Batch receive() override {
        std::size_t count = 0;
        for (auto& buffer : in_) {
            Udp::endpoint sender;
            boost::system::error_code error;
            const std::size_t size =
                socket_.receive_from(boost::asio::buffer(buffer), sender, 0, error);
            if (error == boost::asio::error::would_block)
                return {{datagrams_.data(), count}, false};
            if (error) {
                counters().receive_errors.add();
            } else if (size > max_datagram_bytes) {
                counters().oversized.add();
            } else {
                SocketAddress from{};
                std::memcpy(&from, sender.data(), sender.size());
                datagrams_[count++] = {{buffer.data(), size},
                                       {.remote = to_address(from), .scope = scope_of(from)}};
            }
        }
        return {{datagrams_.data(), count}, true};
    }

    DatagramBuffer buffer() override { return out_; }

    void commit(std::size_t size, const Route& route) override {
        const SocketAddress to = to_socket_address(route.remote, family_, route.scope);
        Udp::endpoint receiver;
        std::memcpy(receiver.data(), &to, address_size(family_));
        boost::system::error_code error;
        const std::size_t sent =
            socket_.send_to(boost::asio::buffer(out_, size), receiver, 0, error);
        if (error || sent != size) counters().send_errors.add();
    }

    void flush() override {}
    [[nodiscard]] int native_handle() const override { return handle_; }
    [[nodiscard]] std::uint64_t kernel_drops() const override { return 0; }

private:
    using Udp = boost::asio::ip::udp;

    int family_;
    int handle_;
    boost::asio::io_context context_{1};  // Never run: every call returns at once.
    Udp::socket socket_;
    // One byte more than allowed shows that a datagram was cut short.
    std::array<std::array<std::uint8_t, max_datagram_bytes + 1>, batch_size> in_{};
    std::array<Datagram, batch_size> datagrams_{};
    std::array<std::uint8_t, max_datagram_bytes> out_{};
};

}  // namespace

std::unique_ptr<ServerSocket> listen_portable(const ListenOptions& options) {
    Descriptor socket = open_listener(options.address, options.receive_buffer_bytes);
    bind_socket(socket, options.address);
    return std::make_unique<PortableSocket>(std::move(socket), family_of(options.address.ip));
}

}  // namespace tickline::udp
