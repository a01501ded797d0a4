#include "net/host_port.hpp"

#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("an address is read as people write it") {
    const auto [text, written] = GENERATE(table<std::string, std::string>({
        {"play.example:1", "play.example:1"},
        {" localhost:0\r\n", "localhost:0"},
        {"localhost", "localhost:7777"},
        {"192.0.2.1:65535", "192.0.2.1:65535"},
        {"[::1]:9", "[::1]:9"},
        {"[::1]", "[::1]:7777"},
        {"2001:DB8::1", "[2001:DB8::1]:7777"},
        {":9", ":9"},
        {"9", ":9"},
    }));
    CHECK(to_string(parse_host_port(text)) == written);
}

TEST_CASE("a wrong address names its fault") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {" ", "empty"},
        {"host:", "port must be"},
        {"host:65536", "port must be"},
        {"host:-1", "port must be"},
        {"host:7x", "port must be"},
        {"99999999999999999999", "port must be"},
        {"udp://host:1", "scheme"},
        {"my host:1", "space"},
        {"[::1:7777", "not closed"},
        {"[host]:1", "brackets"},
        {"[::1]7777", "[::1]:7777"},
        {"a:b:1", "[::1]:7777"},
        {"host\x1b[2J:1", "printable"},
        {std::string(1000, 'a'), "too long"},
    }));
    CAPTURE(text);
    CHECK_THROWS_WITH(parse_host_port(text), ContainsSubstring(cause));
}

TEST_CASE("numeric addresses resolve and print back") {
    CHECK(resolve({"192.0.2.1", 5}) == Address{Ip::v4(192, 0, 2, 1), 5});
    CHECK(to_string(resolve({"192.0.2.1", 5})) == "192.0.2.1:5");
    CHECK(to_string(resolve({"2001:DB8:0::1", 5})) == "[2001:db8::1]:5");
    CHECK(resolve({"", 5}) == Address{Ip{}, 5});
}

}  // namespace tickline
