#include "server/http/listener.hpp"

#include <arpa/inet.h>
#include <unistd.h>

#include <deque>
#include <latch>

#include "net/descriptor.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

class RawClient {
public:
    RawClient(const HttpListener& listener, const std::string& bytes) {
        const sockaddr_in address{
            AF_INET, htons(listener.address().port), {htonl(INADDR_LOOPBACK)}};
        REQUIRE(connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address),
                        sizeof address) == 0);
        REQUIRE(send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
    }

    std::string read_until_closed() {
        std::string all;
        std::array<char, 1024> some{};
        for (ssize_t size = 0; (size = read(socket_.get(), some.data(), some.size())) > 0;)
            all.append(some.data(), size);
        return all;
    }

private:
    Descriptor socket_{socket(AF_INET, SOCK_STREAM, 0)};
};

std::string ask_raw(const HttpListener& listener, const std::string& request) {
    return RawClient{listener, request}.read_until_closed();
}

const Address any_loopback_port{Ip::v4(127, 0, 0, 1), 0};
const HttpListener::Handler echo{
    [](const HttpRequest& request) { return HttpResponse{200, request.body}; },
    [](const HttpRequest&) { return false; }};

}  // namespace

TEST_CASE("bodies and headers are bounded") {
    HttpListener listener{any_loopback_port};
    listener.start(echo);
    CHECK(ask_raw(listener, "POST / HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi")
              .ends_with("\r\n\r\nhi"));
    CHECK(ask_raw(listener, "POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n")
              .starts_with("HTTP/1.1 413"));
    CHECK(ask_raw(listener, "GET / HTTP/1.1\r\nX: " + std::string(9000, 'x') + "\r\n\r\n")
              .starts_with("HTTP/1.1 431"));
    CHECK(ask_raw(listener, "\x16\x03\x01 hello\r\n\r\n").starts_with("HTTP/1.1 400"));
    CHECK_THROWS_WITH(HttpListener{listener.address()}, ContainsSubstring("in use"));
}

TEST_CASE("a client that never finishes its request is dropped") {
    HttpListener listener{any_loopback_port, {.timeout = std::chrono::milliseconds{50}}};
    listener.start(echo);
    CHECK(ask_raw(listener, "GET / HT").empty());
}

TEST_CASE("idle clients cannot keep others out") {
    HttpListener listener{any_loopback_port, {.connections = 4, .timeout = std::chrono::hours{1}}};
    listener.start(echo);
    std::deque<RawClient> idle;
    for (int i = 0; i < 8; ++i) idle.emplace_back(listener, "G");
    CHECK(ask_raw(listener, "GET / HTTP/1.0\r\n\r\n").starts_with("HTTP/1.1 200"));
    CHECK(idle.front().read_until_closed().empty());
}

TEST_CASE("a request that waits holds up no other") {
    std::latch release{1};
    HttpListener listener{any_loopback_port};
    listener.start({[&](const HttpRequest& request) {
                        request.target == "/slow" ? release.wait() : release.count_down();
                        return HttpResponse{200, request.target};
                    },
                    [](const HttpRequest& request) { return request.target == "/slow"; }});
    RawClient slow{listener, "GET /slow HTTP/1.0\r\n\r\n"};
    CHECK(ask_raw(listener, "GET /quick HTTP/1.0\r\n\r\n").ends_with("/quick"));
    CHECK(slow.read_until_closed().ends_with("/slow"));
}

}  // namespace tickline::test
