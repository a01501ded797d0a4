// Real servers, and a stand-in for what joins them.

#include <fmt/format.h>

#include "server/admin/drain.hpp"
#include "server/admin/forwarding.hpp"
#include "server/admin/shared_bans.hpp"
#include "server/web/lobby.hpp"
#include "tests/server/admin/api_rig.hpp"

namespace tickline::test {
namespace {

using namespace std::chrono_literals;

struct FakeMember;

struct FakeNetwork {
    std::shared_ptr<RigStore> storage = std::make_shared<RigStore>();
    std::vector<FakeMember*> members;
    std::map<std::string, FakeMember*> holders;
    FakeMember* least_loaded = nullptr;
    std::map<std::string, std::string> etcd;
    bool etcd_is_up = true;
    std::function<void()> before_next_write;
    int questions = 0;
    int keys_read = 0;
};

struct FakeMember final : Cluster, ApiRig {
    FakeMember(FakeNetwork& others, std::uint8_t number) : ApiRig(others.storage), network(others) {
        api.self = {fmt::format("192.0.2.{}:7777", number),
                    KeyPair::from_secret({0, number}).public_key};
        api.cluster = this;
        api.shared_bans = &shared_bans;
        id = to_string(fingerprint_of(api.self.key));
        network.members.push_back(this);
        answer_other_members(api);
        share_rooms(*this, server);
    }
    using ApiRig::call;

    std::vector<MemberInfo> members() override {
        std::vector<MemberInfo> all;
        all.reserve(network.members.size());
        for (const FakeMember* member : network.members) {
            all.push_back({member->id,
                           "peer-" + member->api.self.address,
                           member->api.self,
                           member == this,
                           member->is_up,
                           {MemberLoad::State::serving}});
        }
        return all;
    }
    [[nodiscard]] const ClusterStats& stats() const override { return counted; }
    [[nodiscard]] std::string trouble() const override {
        return network.etcd_is_up ? "" : "etcd is down";
    }

    Whereabouts find(const std::string& room, Wish wish) override {
        const bool create = wish != Wish::find;
        using enum Whereabouts::Kind;
        if (!network.etcd_is_up) return {.kind = unknown, .why = "etcd is down"};
        if (create)
            network.holders.try_emplace(room, wish == Wish::create ? network.least_loaded : this);
        if (!network.holders.contains(room)) return {nowhere};
        if (network.holders[room] != this) return {elsewhere, {}, network.holders[room]->id};
        if (!create) return {here};
        const auto tenure = std::make_shared<Tenure>(network.holders.size(), 1);
        tenure->until = never;
        return {granted, tenure};
    }
    Redirect move(const std::string& room, const std::string& target) override {
        if (room == "stuck") throw std::runtime_error("refused");
        server.ask_room(room,
                        [room](RoomService& rooms, Time) { return rooms.close_room(room, ""); });
        return {target.empty() ? "anywhere" : target};
    }

    void answer(const std::string& topic, Answerer answerer) override {
        answerers[topic] = std::move(answerer);
    }
    std::future<std::string> ask(const MemberId& member, const std::string& topic,
                                 std::string question) override {
        ++network.questions;
        FakeMember& asked = **std::ranges::find(network.members, member, &FakeMember::id);
        std::packaged_task<std::string()> task{[&] {
            if (!asked.is_up) throw std::runtime_error("the link is down");
            return asked.answerers.at(topic)(question);
        }};
        task();
        return task.get_future();
    }

    RegistryReply call(RegistryRequest request) override {
        if (!network.etcd_is_up) return {"no route"};
        REQUIRE(request.change.size() <= 128);
        if (!request.change.empty() && network.before_next_write) {
            std::exchange(network.before_next_write, {})();
        }
        auto& etcd = network.etcd;
        RegistryReply reply{.applied = std::ranges::all_of(request.expect, [&](const auto& entry) {
                                return etcd.contains(entry.key) ? entry.value == etcd[entry.key]
                                                                : !entry.value;
                            })};
        for (const auto& [key, value] : request.change) {
            if (reply.applied && value) etcd[key] = *value;
            if (reply.applied && !value) etcd.erase(key);
        }
        for (const auto& [key, value] : etcd) {
            for (const std::string& wanted : request.read) {
                if (wanted.ends_with('/') ? key.starts_with(wanted) : key == wanted) {
                    reply.found[key] = value;
                    ++network.keys_read;
                }
            }
        }
        return reply;
    }

    [[nodiscard]] unsigned ban(const char* method, const std::string& subject) const {
        return call(method, "/v1/bans", {}, json{{"subject", subject}}.dump()).first;
    }
    // As the next start would find them.
    std::string stored_bans() {
        std::string subjects;
        for (const Ban& ban : BanList{disk, [](const auto&) {}}.in_force()) {
            subjects += ban.subject;
        }
        return subjects;
    }

    FakeNetwork& network;
    MemberId id;
    bool is_up = true;
    ClusterStats counted;
    std::map<std::string, Answerer> answerers;
    SharedBans shared_bans{*this, bans};
};

struct TwoMembers {
    TwoMembers() { network.least_loaded = &second; }

    FakeNetwork network;
    FakeMember first{network, 1};
    FakeMember second{network, 2};
};

Ban ban_for_a_day(std::string subject) {
    return {std::move(subject), "",
            std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()) + 24h, ""};
}

}  // namespace

TEST_CASE_METHOD(TwoMembers, "any member makes, lists, moves and closes another's rooms") {
    const std::string name = "a b/\"é";
    const std::string path = "/v1/rooms/" + percent_encode(name);
    const auto [status, made] = first.call("POST", "/v1/rooms", {}, json{{"name", name}}.dump());
    REQUIRE(status == 201);
    CHECK(made.at("member") == second.id);
    CHECK(made.at("address") == "192.0.2.2:7777");
    CHECK(first.server.rooms().empty());
    CHECK(first.create(json{{"name", name}}.dump()) == 409);
    CHECK(first.create(R"({"name":"a\n"})") == 400);
    network.least_loaded = &first;
    REQUIRE(second.create(R"({"name":"z"})") == 201);

    const json listed = first.call("GET", "/v1/rooms").second;
    CHECK(listed.at("rooms").at(0).at("member") == second.id);
    CHECK(listed.at("rooms").at(1).at("member") == first.id);
    CHECK(listed.at("unanswered").empty());
    CHECK(first.call("GET", "/v1/server").second.at("members").at(1).at("state") == "serving");
    CHECK(first.call("GET", "/v1/events").second.at("member") == first.id);

    const auto move = [&](const std::string& to) {
        return first.call("POST", "/v1/rooms/{room}/move", path + "/move", json{{"to", to}}.dump());
    };
    CHECK(move("192.0.2.9:7777").first == 502);
    CHECK(move(second.id).first == 502);
    CHECK(move(first.id).second.at("address") == "peer-192.0.2.1:7777");
    CHECK(second.call("DELETE", "/v1/rooms/{room}", "/v1/rooms/z").first == 200);
    CHECK(second.call("GET", "/v1/rooms/{room}", "/v1/rooms/z").first == 404);
}

TEST_CASE_METHOD(TwoMembers, "a member that does not answer is named") {
    REQUIRE(first.create(R"({"name":"a"})") == 201);
    second.is_up = false;
    CHECK(first.call("GET", "/v1/rooms").second.at("unanswered").at(0).at("member") == second.id);
    CHECK(first.call("GET", "/v1/server").second.at("members").at(1).at("state") == "unreachable");
    const auto [status, refusal] = first.call("GET", "/v1/rooms/{room}", "/v1/rooms/a");
    CHECK(status == 504);
    CHECK_THAT(refusal.at("error").get<std::string>(), ContainsSubstring(second.id));
}

TEST_CASE_METHOD(TwoMembers, "a member says why it is not ready, and makes no room") {
    network.etcd_is_up = false;
    CHECK(first.call("GET", "/readyz").first == 503);
    CHECK(first.call("GET", "/v1/server").second.at("trouble") == "etcd is down");
    CHECK(first.create(R"({"name":"b"})") == 503);
}

TEST_CASE_METHOD(TwoMembers, "a member's drain spreads its rooms, and ends those that stay") {
    for (const char* name : {"a", "b", "stuck"}) first.create(json{{"name", name}}.dump());
    first.is_up = false;
    CHECK(spread_rooms(second.api).failed.size() == 3);
    first.is_up = true;
    const json outcome = second.call("POST", "/v1/drain", {}, R"({"deadline_seconds":0})").second;
    CHECK(outcome.at("moved") == json{"a", "b"});
    CHECK(outcome.at("failed").at(0).at("room") == "stuck");
    CHECK(eventually([&] { return second.server.rooms().empty(); }));
}

TEST_CASE_METHOD(TwoMembers, "a ban reaches every member, and holds while etcd is down") {
    network.before_next_write = [&] { CHECK(second.ban("POST", "b") == 201); };
    CHECK(first.ban("POST", "a") == 201);
    network.before_next_write = [&] { CHECK(second.ban("DELETE", "b") == 200); };
    CHECK(first.ban("POST", "c/") == 201);
    second.shared_bans.refresh();
    network.keys_read = 0;
    second.shared_bans.refresh();
    CHECK(network.keys_read == 1);

    network.etcd_is_up = false;
    CHECK(second.ban("DELETE", "a") == 503);
    CHECK(first.stored_bans() == "ac/");
    CHECK(second.stored_bans() == "ac/");
    CHECK(second.call("GET", "/v1/bans").second.at("bans").size() == 2);
}

TEST_CASE_METHOD(TwoMembers, "a returning member brings its own bans, but none that was lifted") {
    REQUIRE(first.ban("POST", "a") == 201);
    second.shared_bans.refresh();
    REQUIRE(first.ban("DELETE", "a") == 200);
    if (GENERATE(false, true)) {
        network.etcd.clear();
        first.shared_bans.refresh();
    }
    BanList restarted{second.disk, [](const auto&) {}};
    restarted.add(ban_for_a_day("b"));
    REQUIRE(second.stored_bans() == "ab");
    SharedBans{second, restarted}.refresh();
    first.shared_bans.refresh();
    CHECK(first.stored_bans() == "b");
    CHECK(second.stored_bans() == "b");
}

TEST_CASE_METHOD(TwoMembers, "many bans come along, and are put back into an etcd that lost them") {
    BanList::Contents alone;
    for (int i = 0; i < 250; ++i) alone.bans.push_back(ban_for_a_day(std::to_string(i)));
    first.bans.assume(alone);
    first.shared_bans.refresh();
    network.etcd.clear();
    second.shared_bans.refresh();
    first.shared_bans.refresh();
    second.shared_bans.refresh();
    CHECK(second.bans.in_force().size() == 250);
}

TEST_CASE_METHOD(TwoMembers,
                 "the lobby shows other members' rooms, and visitors cost them nothing") {
    REQUIRE(first.create(R"({"name":"Open"})") == 201);
    REQUIRE(first.create(R"({"name":"hidden","listed":false})") == 201);
    REQUIRE(first.create(R"({"name":"locked","password":"hush"})") == 201);
    RemoteRooms others{first};
    const Time start{1h};
    network.questions = 0;
    for (const auto later : {0ms, 250ms, 500ms}) others.refresh(start + later);

    Lobby lobby{first.server, {}, &others};
    const auto invited = [&](const char* room) {
        return json::parse(lobby.invitation(room, "")).at("room");
    };
    const json rooms = json::parse(lobby.listing()).at("rooms");
    REQUIRE(rooms.size() == 1);
    CHECK(rooms[0].at("name") == "Open");
    CHECK(invited("HIDDEN").at("name") == "hidden");
    CHECK(!invited("locked").contains("names"));
    CHECK(invited("none").is_null());
    CHECK(network.questions == 1);

    network.members.pop_back();
    others.refresh(start + 1min);
    CHECK(invited("hidden").is_null());
}

}  // namespace tickline::test
