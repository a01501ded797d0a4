#include "tests/server/agones/fake_sidecar.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <sstream>

namespace tickline::test {
namespace {

void send_text(int socket, const std::string& text) {
    send(socket, text.data(), text.size(), MSG_NOSIGNAL);
}

void send_chunk(int socket, const std::string& text) {
    std::ostringstream chunk;
    chunk << std::hex << text.size() << "\r\n" << text << "\r\n";
    send_text(socket, chunk.str());
}

// Every request that the server sends is a GET, or has a JSON object for a body.
agones::Request receive_request(int socket) {
    std::string text;
    std::array<char, 1024> buffer{};
    while (!text.ends_with(text.starts_with("GET") ? "\r\n\r\n" : "}")) {
        const ssize_t count = recv(socket, buffer.data(), buffer.size(), 0);
        if (count <= 0) return {};
        text.append(buffer.data(), static_cast<std::size_t>(count));
    }
    agones::Request request{.body = text.substr(text.find("\r\n\r\n") + 4)};
    std::istringstream{text} >> request.method >> request.path;
    return request;
}

}  // namespace

FakeSidecar::FakeSidecar() : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* name = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, name, size) != 0 || getsockname(listener_, name, &size) != 0) {
        throw std::runtime_error("no port for the fake sidecar");
    }
    port_ = ntohs(address.sin_port);
}

FakeSidecar::~FakeSidecar() {
    thread_ = {};
    drop_watches();
    close(listener_);
}

void FakeSidecar::start() {
    listen(listener_, SOMAXCONN);
    thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

std::string FakeSidecar::environment() const {
    return "AGONES_SDK_HTTP_PORT=" + std::to_string(port_);
}

void FakeSidecar::drop_watches() {
    const std::scoped_lock lock(mutex_);
    for (const Watch& watch : watches_) close(watch.socket);
    watches_.clear();
}

void FakeSidecar::serve(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        pollfd waiting{.fd = listener_, .events = POLLIN};
        if (poll(&waiting, 1, 10) > 0) answer(accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC));
        const std::scoped_lock lock(mutex_);
        cluster_.advance(std::chrono::steady_clock::now());
        for (auto& [socket, next] : watches_) {
            for (; next < cluster_.history.size(); ++next) {
                // A line in two chunks, and then a stale one, which has to change nothing.
                const std::string& line = cluster_.history[next].line;
                send_chunk(socket, line.substr(0, 20));
                send_chunk(socket, line.substr(20) + "\n" + cluster_.history[0].line + "\n");
            }
        }
    }
}

void FakeSidecar::answer(int socket) {
    const agones::Request request = receive_request(socket);
    const std::scoped_lock lock(mutex_);
    if (request.path == "/watch/gameserver") {
        send_text(socket, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
        watches_.push_back({socket, cluster_.history.size() - 1});
        ++watches_opened_;
        return;
    }
    const int status = cluster_.take(request, std::chrono::steady_clock::now());
    send_text(socket, "HTTP/1.1 " + std::to_string(status) + " -\r\n\r\n" +
                          (request.method == "GET" ? cluster_.description() : "{}"));
    close(socket);
}

}  // namespace tickline::test
