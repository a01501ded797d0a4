// A real server against the fake sidecar.

#include <csignal>
#include <nlohmann/json.hpp>

#include "client/udp/udp_client.hpp"
#include "tests/server/agones/fake_sidecar.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/etcd.hpp"

namespace tickline::test {
namespace {

bool reaches(FakeSidecar& sidecar, const std::string& state, std::int64_t rooms, bool accepting) {
    return eventually([&] {
        return sidecar.with([&](const FakeCluster& cluster, Time) {
            return cluster.state == state && cluster.rooms == rooms &&
                   cluster.accepting() == accepting;
        });
    });
}

bool allocate(FakeSidecar& sidecar) {
    return sidecar.with([](FakeCluster& cluster, Time now) { return cluster.allocate(now); });
}

// The second ping from now follows a look at the rooms that began after this call.
void await_next_report(FakeSidecar& sidecar) {
    const auto pings = [&] {
        return sidecar.with([](FakeCluster& now, Time) { return now.pings; });
    };
    const int before = pings();
    REQUIRE(eventually([&] { return pings() >= before + 2; }));
}

int admin(const TempDir& data, const std::string& action, const std::string& room) {
    return Process{{program("tickline"), "admin", action, room, "--data", data.path()}}.wait();
}

bool reaches(UdpClient& link, ClientState state) {
    return eventually([&] {
        link.poll(std::chrono::steady_clock::now());
        return link.client().state() == state;
    });
}

TEST_CASE("a server waits for a late sidecar, counts its rooms and outlives a dropped watch") {
    FakeSidecar sidecar;
    const TempDir data;
    Process server{{program("tickline"), "serve", "--agones", "--data", data.path(), "--listen",
                    "127.0.0.1:0", "--http", "127.0.0.1:0"},
                   {sidecar.environment()}};
    server.await("trying again");
    sidecar.start();
    CHECK_THAT(server.await("To join:"), ContainsSubstring("192.0.2.7:7654"));
    REQUIRE(reaches(sidecar, "Ready", 0, true));

    sidecar.drop_watches();
    REQUIRE(allocate(sidecar));
    server.await("the server is Allocated");
    REQUIRE(admin(data, "create", "first") == 0);
    await_next_report(sidecar);
    REQUIRE(admin(data, "close", "first") == 0);
    REQUIRE(reaches(sidecar, "Ready", 0, true));

    // Outdated, it closes the room that nobody has joined, and asks for its own end.
    REQUIRE(allocate(sidecar));
    REQUIRE(admin(data, "create", "second") == 0);
    sidecar.with([](FakeCluster& cluster, Time now) { cluster.mark_outdated(now); });
    CHECK(reaches(sidecar, "Shutdown", 0, false));
    server.signal(SIGTERM);
    CHECK(server.wait() == 0);
}

TEST_CASE("one watch stays open through a silence, and a draining server gives up its capacity") {
    FakeSidecar sidecar;
    sidecar.start();
    const TempDir data;
    ServerProcess server{data.path(), {"--agones"}, {sidecar.environment()}};
    const auto comes_true = [&](auto condition) {
        return eventually([&] {
            return sidecar.with([&](const FakeCluster& now, Time) { return condition(now); });
        });
    };
    REQUIRE(reaches(sidecar, "Ready", 0, true));
    REQUIRE(comes_true([](const FakeCluster& now) { return now.descriptions > 0; }));
    CHECK(sidecar.watches_opened() == 1);

    REQUIRE(allocate(sidecar));
    REQUIRE(admin(data, "create", "match") == 0);
    UdpClient player{{.server = server.address(), .room = "match"}};
    REQUIRE(reaches(player, ClientState::joined));
    server.signal(SIGTERM);
    CHECK(comes_true([](const FakeCluster& now) { return now.rooms == 1 && now.capacity == 1; }));
}

TEST_CASE("on SIGTERM a room plays on until the deadline") {
    FakeSidecar sidecar;
    sidecar.start();
    const TempDir data;
    ServerProcess server{
        data.path(), {"--agones", "--agones-drain-seconds", "1"}, {sidecar.environment()}};
    REQUIRE(reaches(sidecar, "Ready", 0, true));
    UdpClient stranger{{.server = server.address(), .room = "unallocated"}};
    CHECK(reaches(stranger, ClientState::closed));
    REQUIRE(allocate(sidecar));
    REQUIRE(admin(data, "create", "match") == 0);
    UdpClient player{{.server = server.address(), .room = "match"}};
    REQUIRE(reaches(player, ClientState::joined));

    server.signal(SIGTERM);
    REQUIRE(reaches(player, ClientState::closed));
    CHECK(player.client().reason() == "The server is being taken out of service.");
    CHECK(server.wait() == 0);
    CHECK(eventually([&] {
        return sidecar.with([](const FakeCluster& now, Time) { return now.state == "Shutdown"; });
    }));
}

struct ClusterPod {
    explicit ClusterPod(std::vector<std::string> flags = {}) {
        flags.insert(flags.end(),
                     {"--agones", "--cluster", own_url(), "--move-secret", "known-to-all-members"});
        sidecar.start();
        server.emplace(data.path(), flags, std::vector{sidecar.environment()});
    }

    [[nodiscard]] nlohmann::json ask(std::vector<std::string> words) const {
        words.insert(words.begin(), {program("tickline"), "admin"});
        words.insert(words.end(), {"--json", "--data", data.path()});
        Process asking{words};
        return asking.wait() == 0 ? nlohmann::json::parse(asking.out()) : nlohmann::json::object();
    }

    // Two members serve, and each of the rooms has a standby.
    [[nodiscard]] bool sees_a_pair_with(int rooms) const {
        return eventually([&] {
            int serving = 0;
            int safe = 0;
            for (const auto& member : ask({"status"}).value("members", nlohmann::json::array())) {
                if (member.at("state") != "serving") continue;
                ++serving;
                safe +=
                    member.at("rooms").get<int>() - member.at("rooms_without_standby").get<int>();
            }
            return serving == 2 && safe == rooms;
        });
    }

    FakeSidecar sidecar;
    TempDir data;
    std::optional<ServerProcess> server;
};

TEST_CASE("in a cluster, rooms are made where allocated, outlive their Pod and count in the next") {
    const Etcd etcd;
    ClusterPod first;
    ClusterPod second;
    REQUIRE(reaches(first.sidecar, "Ready", 0, true));
    REQUIRE(first.sees_a_pair_with(0));
    for (const char* room : {"a", "b"}) {
        REQUIRE(allocate(first.sidecar));
        nlohmann::json made;
        REQUIRE(eventually([&] { return !(made = first.ask({"create", room})).empty(); }));
        CHECK(made.at("member") == first.server->announced("Key fingerprint:"));
    }
    REQUIRE(first.sees_a_pair_with(2));
    first.server->signal(SIGKILL);
    REQUIRE(reaches(second.sidecar, "Allocated", 2, true));

    ClusterPod third;
    REQUIRE(second.sees_a_pair_with(2));
    second.server->signal(SIGTERM);
    CHECK(reaches(third.sidecar, "Allocated", 2, true));
    CHECK(second.server->wait() == 0);
}

TEST_CASE("browsers are sent to the node's port for the page, and members to the Pod") {
    const Etcd etcd;
    const bool has_page = std::filesystem::exists(binary_dir() / "share/tickline/web/index.html");
    ClusterPod pod{{has_page ? "--web=127.0.0.1:0" : "--web=off", "--move-listen=:0"}};
    if (has_page) CHECK(pod.server->announced("In a browser:") == "http://192.0.2.7:7001/");
    CHECK_FALSE(pod.server->announced("Members reach it:").starts_with("192.0.2.7:"));
}

TEST_CASE("a server that could not move its rooms as told does not start") {
    FakeSidecar sidecar;
    sidecar.start();
    const TempDir data;
    Process server{{program("tickline"), "serve", "--agones", "--agones-move-to=127.0.0.1:1",
                    "--data", data.path(), "--listen=127.0.0.1:0", "--http=off"},
                   {sidecar.environment()}};
    CHECK(server.wait() == 2);
    CHECK_THAT(server.err(), ContainsSubstring("--agones-move-to: needs --move-secret"));
}

TEST_CASE("a signal ends the wait for a sidecar that never comes") {
    const FakeSidecar sidecar;
    const TempDir data;
    Process server{{program("tickline"), "serve", "--agones", "--data", data.path(), "--listen",
                    "127.0.0.1:0", "--http", "off"},
                   {sidecar.environment()}};
    server.await("trying again");
    server.signal(SIGTERM);
    CHECK(server.wait() == 1);
    CHECK_THAT(server.err(), ContainsSubstring("has given no address"));
}

}  // namespace
}  // namespace tickline::test
