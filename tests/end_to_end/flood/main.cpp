// flood PORT PER_SECOND SECONDS: junk and handshakes for a server on this machine's loopback.
//
// It comes from the 40 addresses 127.0.1.1 and up. Half is random bytes of random length. The rest
// is hellos, and each cookie that comes back is used, so that the server has to agree on as many
// keys as it is willing to. No join follows.

#include <fmt/format.h>

#include <cstdlib>
#include <random>
#include <thread>

#include "net/posix.hpp"
#include "net/socket_address.hpp"
#include "protocol/channel/layout.hpp"

namespace tickline::channel {
namespace {

// The key is its echo four times over, so that a cookie can be answered without any memory.
Hello hello_for(const Echo& echo, const Cookie& cookie) {
    Hello hello{.cookie = cookie};
    for (std::size_t i = 0; i < hello.ephemeral.size(); ++i) {
        hello.ephemeral[i] = echo[i % echo.size()];
    }
    return hello;
}

class Source {
public:
    Source(std::uint8_t host, std::uint16_t port)
        : socket_(udp::open_socket(AF_INET)),
          server_(udp::to_socket_address({Ip::v4(127, 0, 0, 1), port}, AF_INET)) {
        udp::bind_socket(socket_, {Ip::v4(127, 0, 1, host), 0});
    }

    void send(Bytes datagram) const {
        ::sendto(socket_.get(), datagram.data(), datagram.size(), 0, &server_.any,
                 sizeof server_.v4);
    }
    [[nodiscard]] Bytes receive(std::span<std::uint8_t> buffer) const {
        const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
        return buffer.first(size > 0 ? static_cast<std::size_t>(size) : 0);
    }

private:
    Descriptor socket_;
    udp::SocketAddress server_;
};

void flood(std::uint16_t port, double per_second, double seconds) {
    std::vector<Source> sockets;
    for (std::uint8_t host = 1; host <= 40; ++host) sockets.emplace_back(host, port);
    std::mt19937_64 random{1};
    std::vector<std::uint8_t> noise(1 << 16);
    for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random());
    std::array<std::uint8_t, max_datagram_bytes> buffer{};

    const Time start = std::chrono::steady_clock::now();
    const auto elapsed = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    std::size_t pairs = 0;
    std::size_t proven = 0;
    while (elapsed() < seconds) {
        if (2.0 * static_cast<double>(pairs) > elapsed() * per_second) {
            std::this_thread::sleep_for(std::chrono::microseconds{500});
            continue;
        }
        const Source& socket = sockets[pairs++ % sockets.size()];
        socket.send(Bytes{noise}.subspan(random() % (noise.size() / 2), random() % buffer.size()));
        Hello hello = hello_for(std::bit_cast<Echo>(random()), {});
        const auto reply = read_as<CookieReply>(socket.receive(buffer));
        if (reply && reply->type == Clear::cookie) {
            hello = hello_for(reply->echo, reply->cookie);
            ++proven;
        }
        socket.send(bytes_of(hello));
    }
    fmt::print("Sent {:.0f} datagrams a second, {:.0f} of them hellos with a good cookie.\n",
               2.0 * static_cast<double>(pairs) / seconds, static_cast<double>(proven) / seconds);
}

}  // namespace
}  // namespace tickline::channel

int main(int argc, char** argv) try {
    if (argc != 4) throw std::invalid_argument("usage: flood PORT PER_SECOND SECONDS");
    tickline::channel::flood(static_cast<std::uint16_t>(std::stoi(argv[1])), std::stod(argv[2]),
                             std::stod(argv[3]));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
