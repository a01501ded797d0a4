#include "net/http_client/http_client.hpp"
#include "tests/end_to_end/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

TEST_CASE("a player resumes at a restarted server through a flood from 40 addresses") {
    const TempDir data;
    std::optional<ServerProcess> server{data.path()};
    const std::string address = server->address();
    UdpClient link{{.server = address}};
    const ClientStats& stats = link.client().stats();
    const auto play_until = [&](auto done) {
        return eventually([&] { return link.poll(std::chrono::steady_clock::now()), done(); });
    };
    REQUIRE(play_until([&] { return stats.inputs_on_time > 0 && stats.snapshots > 60; }));
    const Bytes held = link.client().ticket();
    const std::vector ticket(held.begin(), held.end());

    server.reset();
    server.emplace(data.path(), Words{"--listen", address, "--threads", "1"});
    Process flood{
        {binary_dir() / "tests/bin/flood", address.substr(address.find(':') + 1), "12000", "300"}};
    const std::string metrics = server->announced("Operator HTTP:") + "/metrics";
    REQUIRE(eventually([&] {
        const std::string page = http_call({.url = metrics, .timeout = patience}).body;
        const std::string_view label = "{cause=\"handshake_budget\"} ";
        const std::size_t at = page.find(label);
        return at != std::string::npos && page.at(at + label.size()) != '0';
    }));

    CHECK(play_until([&] { return stats.resumes == 1; }));
    CHECK(std::ranges::equal(link.client().ticket(), ticket));
    CHECK(flood.running());
}

}  // namespace tickline::test
