#include "tests/server/web/web_rig.hpp"

#include <arpa/inet.h>

#include "games/ship/register.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

const Address any_port{Ip::v4(127, 0, 0, 1), 0};

ServerOptions furnish(const TempDir& folder, RoomServiceSettings host, HandshakeLimits handshakes) {
    for (const char* name : {"levels", "web", "assets"})
        std::filesystem::create_directory(folder / name);
    write_file(folder / "levels/space.toml", "format_version = 1\ngame = \"ship\"\n");
    write_file(folder / "web/index.html", "the page");
    write_file(folder / "web/core.wasm.gz", "\x1F\x8B the client");
    write_file(folder / "assets/a b.png", "a sheet");
    write_file(folder / "secret.json", "the secret");
    ServerOptions options{.listen = {.address = any_port, .count = 2},
                          .key = KeyPair::from_secret({1}),
                          .service = std::move(host),
                          .handshakes = handshakes,
                          .max_load = 2,
                          .level_folders = {folder / "levels"}};
    add_ship(options.games);
    return options;
}

WebOptions on_any_port(WebOptions web) {
    web.address = any_port;
    // These clients answer pings only while they read, so only a test of it wants a time limit.
    for (Duration* timeout : {&web.limits.join_timeout, &web.limits.silence_timeout}) {
        if (*timeout >= std::chrono::seconds{5}) *timeout = 2 * patience;
    }
    return web;
}

}  // namespace

WebRig::WebRig(WebOptions web, RoomServiceSettings host, HandshakeLimits handshakes)
    : options(furnish(folder, std::move(host), handshakes)),
      server(options),
      listener(on_any_port(std::move(web)), StaticFiles{folder.path()}, server, options) {
    server.start();
    listener.start();
}

WebRig::~WebRig() {
    listener.stop_accepting();
    server.stop(RoomEnd::suspended);
}

std::string WebRig::ask(const std::string& target, const std::string& method) const {
    BrowserSocket visitor{*this};
    visitor.write(method + " " + target + " HTTP/1.0\r\n\r\n");
    return visitor.read(1 << 16);
}

RoomInfo WebRig::inspect(const std::string& room) {
    return server.ask_room(room,
                           [room](RoomService& host, Time) { return host.inspect(room).value(); });
}

BrowserSocket::BrowserSocket(const WebRig& rig) : socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in to{AF_INET, htons(rig.listener.address().port), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&to), sizeof to) == 0);
    const timeval limit{patience.count(), 0};
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

int BrowserSocket::upgrade(const std::string& headers, const std::string& protocol) {
    write(
        "GET /play HTTP/1.1\r\nHost: game.test\r\nConnection: keep-alive, Upgrade\r\n"
        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: " +
        protocol + "\r\n" + headers + "\r\n");
    std::string head;
    while (!head.ends_with("\r\n\r\n")) head += read(1).at(0);
    return std::stoi(head.substr(head.find(' ')));
}

std::string BrowserSocket::join(const wire::JoinT& join, const std::string& headers) {
    REQUIRE(upgrade(headers) == 101);
    send(encode_message(join));
    const wire::Message* answer = receive();
    REQUIRE(answer != nullptr);
    if (const wire::Close* close = answer->body_as_Close()) return close->text()->str();
    return answer->body_as_Welcome() != nullptr ? "welcome" : "something else";
}

void BrowserSocket::write(const std::string& bytes) {
    ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string BrowserSocket::read(std::size_t size) {
    std::string bytes(size, '\0');
    const ssize_t got = size == 0 ? 0 : ::recv(socket_.get(), bytes.data(), size, MSG_WAITALL);
    if (got < 0 && errno == EAGAIN) FAIL("the server neither speaks nor closes");
    bytes.resize(std::max<ssize_t>(got, 0));
    return bytes;
}

void BrowserSocket::send(Bytes message, std::uint8_t opcode) {
    const std::size_t size = message.size();
    std::string frame{char(0x80 | opcode), char(0x80 | std::min<std::size_t>(size, 126))};
    if (size >= 126) frame += {char(size >> 8), char(size)};
    frame.append(4, '\0');  // A mask that changes nothing.
    write(frame.append(message.begin(), message.end()));
}

const wire::Message* BrowserSocket::receive() {
    return receive_bytes() != nullptr ? verify_message(message_) : nullptr;
}

const std::vector<std::uint8_t>* BrowserSocket::receive_bytes() {
    constexpr std::uint8_t close = 8, ping = 9, pong = 10;
    for (std::string head; (head = read(2)).size() == 2 && (head[0] & 15) != close;) {
        std::size_t size = head[1] & 127;
        if (size == 126) {
            const std::string wide = read(2);
            size = (std::uint8_t(wide.at(0)) << 8) | std::uint8_t(wide.at(1));
        }
        const std::string payload = read(size);
        message_.assign(payload.begin(), payload.end());
        if ((head[0] & 15) != ping) return &message_;
        send(message_, pong);
    }
    return nullptr;
}

Tick BrowserSocket::next_snapshot() {
    while (const wire::Message* message = receive()) {
        if (const auto* snapshot = message->body_as_FullSnapshot()) return snapshot->tick();
    }
    throw std::runtime_error("the socket has closed");
}

std::string BrowserSocket::read_to_end() {
    std::string text;
    const auto end = std::chrono::steady_clock::now() + patience;
    while (const wire::Message* message = receive()) {
        if (const wire::Close* close = message->body_as_Close()) text = close->text()->str();
        if (std::chrono::steady_clock::now() > end) FAIL("the socket stays open");
    }
    return text;
}

}  // namespace tickline::test
