#include "client/redirect.hpp"

#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("a redirect with no host, or to loopback, stays on the host that was reached") {
    const char* address = GENERATE(":7853", "7853", "127.0.0.1:7853", "127.8.0.2:7853",
                                   "[::1]:7853", "LocalHost:7853", "0.0.0.0:7853", "[::]:7853");
    CAPTURE(address);
    CHECK(redirect_target(address, "example.org:7777", false) == "example.org:7853");
    CHECK(redirect_target(address, " example.org\r\n", false) == "example.org:7853");
    CHECK(redirect_target(address, "[2001:db8::1]:7777", false) == "[2001:db8::1]:7853");
    CHECK(redirect_target(address, "2001:db8::1", false) == "[2001:db8::1]:7853");
}

TEST_CASE("a client on the server's machine takes loopback as it is") {
    CHECK(redirect_target("127.0.0.2:7853", "localhost:7777", false) == "127.0.0.2:7853");
    CHECK(redirect_target("127.0.0.2:7853", "7777", false) == "127.0.0.2:7853");
    CHECK(redirect_target("127.0.0.1:7853", "this-machine", true) == "127.0.0.1:7853");
    CHECK(redirect_target(":7853", "127.0.0.3:7777", true) == "127.0.0.3:7853");
}

TEST_CASE("a redirect to any other host is taken as it is") {
    for (const char* address : {"192.0.2.1:1", "127.example.org:1", "[2001:db8::1]:1", "other"}) {
        CHECK(redirect_target(address, "example.org:7777", false) == address);
    }
}

}  // namespace tickline
