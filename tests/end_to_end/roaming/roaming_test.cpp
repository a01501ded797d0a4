// A real client and a real server, each in a network namespace of its own, whose addresses change.

#include <sched.h>

#include "client/udp/udp_client.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

void shell(const std::string& script) {
    Process process{{"sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + script}};
    const int status = process.wait();
    INFO(script << "\n" << process.err());
    REQUIRE(status == 0);
}

}  // namespace

TEST_CASE("a client keeps its seat through changes of address on either side") {
    constexpr int skipped = 77;
    if (Process{
            {"unshare", "-rnm", "sh", "-c", "PATH=$PATH:/usr/sbin:/sbin; ip link add type veth"}}
            .wait() != 0) {
        std::puts("This needs user namespaces, and the ip command of iproute2.");
        std::exit(skipped);  // NOLINT(concurrency-mt-unsafe): there is one thread.
    }
    Process inside{{"unshare", "-rnm", std::filesystem::canonical("/proc/self/exe"), "[inside]"},
                   {"RESOLV_MULTI=on"}};
    const int status = inside.wait();
    INFO(inside.out() << inside.err());
    CHECK(status == 0);
}

TEST_CASE("roaming, as root of new namespaces", "[.][inside]") {
    // It changes the mounts and the network, so never those of the machine.
    REQUIRE_THAT(read_file("/proc/self/uid_map"), !ContainsSubstring("4294967295"));
    const TempDir folder;
    const auto name_has = [&](const std::vector<std::string>& addresses) {
        std::string hosts;
        for (const std::string& address : addresses) hosts += address + " game.test\n";
        write_file(folder / "hosts", hosts);
    };
    name_has({"10.9.0.77", "10.9.0.1", "fd00::1"});
    shell("ip link set lo up; mount --bind " + (folder / "hosts").string() + " /etc/hosts");
    const ServerProcess server{folder / "data", {"--listen", ":7851"}};
    const std::string there = "nsenter -n -t " + std::to_string(server.pid()) + " ip ";
    REQUIRE(::unshare(CLONE_NEWNET) == 0);
    shell("ip link add here type veth peer name there netns " + std::to_string(server.pid()) +
          "; ip addr add 10.9.0.2/24 dev here; ip link set here up; " + there +
          "addr add 10.9.0.1/24 dev there; " + there + "link set there up");

    UdpClient link{{.server = "game.test:7851"}};
    const Client& client = link.client();
    const auto plays_on = [&] {
        link.poll(std::chrono::steady_clock::now());
        const std::uint64_t before = client.stats().inputs_on_time;
        return eventually([&] {
            link.poll(std::chrono::steady_clock::now());
            return client.stats().inputs_on_time > before + 30;
        });
    };
    REQUIRE(plays_on());
    const std::vector ticket(client.ticket().begin(), client.ticket().end());

    shell("ip addr del 10.9.0.2/24 dev here; ip addr add 10.9.0.3/24 dev here");
    REQUIRE(plays_on());

    name_has({"10.9.0.4", "fd00::1"});
    shell(there + "addr del 10.9.0.1/24 dev there; " + there + "addr add 10.9.0.4/24 dev there");
    REQUIRE(plays_on());

    if (std::filesystem::exists("/proc/net/if_inet6")) {
        shell("ip addr del 10.9.0.3/24 dev here; ip addr add fd00::3/64 dev here nodad; " + there +
              "addr add fd00::1/64 dev there nodad");
        REQUIRE(plays_on());
    }
    CHECK(std::ranges::equal(client.ticket(), ticket));
    CHECK(client.roster().size() == 1);
}

}  // namespace tickline::test
