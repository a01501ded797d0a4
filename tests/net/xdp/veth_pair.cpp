#include "tests/net/xdp/veth_pair.hpp"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "tests/support/process.hpp"

namespace tickline::test {
namespace {

void skip_unless(bool possible, const char* need) {
    constexpr int skipped = 77;
    if (possible) return;
    std::printf("This needs %s.\n", need);
    std::exit(skipped);  // NOLINT(concurrency-mt-unsafe): there is one thread.
}

Process start_script(const std::string& script) {
    return Process{{"sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + script}};
}

Descriptor enter_new_network() {
    skip_unless(::unshare(CLONE_NEWNET) == 0, "root, for network namespaces");
    return Descriptor{::open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC)};
}

void enter_network(const Descriptor& network) {
    if (::setns(network.get(), CLONE_NEWNET) != 0) throw std::runtime_error("setns failed");
}

void bring_up(const std::string& link, const std::string& host) {
    output_of("L=" + link + " H=" + host + R"(
        ip link set lo up
        ip link set $L addrgenmode none
        ip address add 192.0.2.$H/24 dev $L
        ip address add fd00::$H/64 dev $L nodad
        ip address add fe80::$H/64 dev $L nodad
        ip link set $L up)");
}

}  // namespace

std::string output_of(const std::string& script) {
    Process process = start_script(script);
    if (process.wait() != 0) throw std::runtime_error(script + "\n" + process.err());
    return process.out();
}

VethPair::VethPair(int queues) : client_(enter_new_network()), server_(enter_new_network()) {
    skip_unless(Descriptor{::socket(AF_XDP, SOCK_RAW, 0)}.get() >= 0, "a kernel with AF_XDP");
    skip_unless(
        Descriptor{bpf_map_create(BPF_MAP_TYPE_XSKMAP, nullptr, 4, 4, 1, nullptr)}.get() >= 0 &&
            libbpf_probe_bpf_prog_type(BPF_PROG_TYPE_XDP, nullptr) == 1,
        "the right to load XDP programs");
    const std::string count = std::to_string(queues);
    const std::string each = " numrxqueues " + count + " numtxqueues " + count;
    skip_unless(start_script("test -e /proc/net/if_inet6; command -v ethtool; ip link add server0" +
                             each + " type veth peer name client0" + each + " netns /proc/" +
                             std::to_string(::getpid()) + "/fd/" + std::to_string(client_.get()))
                        .wait() == 0,
                "IPv6, veth pairs, iproute2 and ethtool");
    go_to_client();
    bring_up("client0", "2");
    go_to_server();
    bring_up("server0", "1");
    // A link drops what is sent before the kernel has noticed its carrier.
    for (const bool at_server : {false, true}) {
        at_server ? go_to_server() : go_to_client();
        eventually([] { return !output_of("ip link show up | grep 'state UP' || true").empty(); });
    }
}

void VethPair::go_to_server() const {
    enter_network(server_);
}

void VethPair::go_to_client() const {
    enter_network(client_);
}

}  // namespace tickline::test
