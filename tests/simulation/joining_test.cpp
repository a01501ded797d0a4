#include "protocol/channel/layout.hpp"
#include "tests/simulation/common.hpp"

namespace tickline::simulation {
namespace {

std::string reason_for_closing(Match& match, Actor& actor, Duration limit = 1s) {
    REQUIRE(match.run_until([&] { return actor.client().state() == ClientState::closed; }, limit));
    return actor.client().reason();
}

}  // namespace

TEST_CASE("a welcome tells a client where it is, and the roster who else is there") {
    Match match;
    Actor& first = match.join();
    Actor& second = match.join();
    match.run_for(100ms);
    const ClientRoom& session = *second.client().session();
    CHECK(session.slot == 1);
    CHECK(session.game == "platformer");
    CHECK(session.level == "arena");
    CHECK(session.stage == bundled_levels().find("arena")->stage());
    REQUIRE(first.client().roster().size() == 2);
    CHECK(first.client().roster()[1].name == second.name());

    second.client().leave(second.clock());
    match.run_for(100ms);
    CHECK(second.client().close_reason() == wire::CloseReason::left);
    CHECK(first.client().roster().size() == 1);
}

TEST_CASE("a client that cannot get in says why") {
    Match match;
    ActorOptions options;
    SECTION("the server is down") {
        match.server().crash();
        CHECK(reason_for_closing(match, match.add(), 6s) ==
              "Cannot join server:7777: the server does not answer.");
    }
    SECTION("the server has another key") {
        options.client.pin = Fingerprint{};
        CHECK_THAT(reason_for_closing(match, match.add(options)), ContainsSubstring("fingerprint"));
    }
    SECTION("the server speaks another version") {
        Actor& actor = match.add();
        actor.up.faults.drop = [&](Bytes hello) {
            constexpr std::size_t version_at = offsetof(channel::HelloStart, version);
            if (hello[version_at] != protocol_version) return false;
            std::vector<std::uint8_t> newer(hello.begin(), hello.end());
            ++newer[version_at];
            actor.send(newer, {});
            return true;
        };
        CHECK_THAT(reason_for_closing(match, actor), ContainsSubstring("protocol version"));
    }
    SECTION("the server refuses") {
        options.client.level = "nowhere";
        Actor& actor = match.add(options);
        CHECK_THAT(reason_for_closing(match, actor), ContainsSubstring("no such level"));
        CHECK(actor.client().close_reason() == wire::CloseReason::no_such_level);
    }
    SECTION("the join is too long") {
        options.client.token.assign(5000, 't');
        CHECK_THAT(reason_for_closing(match, match.add(options)), ContainsSubstring("too long"));
    }
}

TEST_CASE("a kicked client shows the operator's words, and does not come back") {
    Match match;
    match.join();
    Actor& actor = match.join();
    match.run_for(100ms);
    match.server().host().kick(Match::room_name, 1, "Time for bed.");
    CHECK(reason_for_closing(match, actor) == "Time for bed.");
    match.run_for(3s);
    CHECK(match.room()->players.size() == 1);
}

TEST_CASE("a new level starts an epoch, in which play and prediction go on") {
    Match match{{.level = "doorstep", .level_text = R"(
        format_version = 1
        name = "Doorstep"
        screen_count = 1
        player_start_x = 48.0
        player_start_y = 252.0
        [last_star]
        x = 200.0
        y = 228.0
        next_phase = "levels/arena.toml")"}};
    Actor& actor = match.join({.play = Play::by_hand, .link = {100ms}});
    actor.client().hold(holding(actor, "right"));
    REQUIRE(match.run_until([&] { return actor.client().session()->serial == 2; }, 30s));
    CHECK(actor.client().session()->level == "arena");
    CHECK(actor.client().session()->predicting);
    CHECK(actor.stats().resumes == 0);
    match.converge(2s);
}

TEST_CASE("a spectator takes no slot and watches whom it likes, across an outage too") {
    Match match;
    match.join();
    match.join();
    ActorOptions options;
    options.client.spectate = true;
    Actor& spectator = match.join(options);
    match.run_for(500ms);
    CHECK(match.room()->players.size() == 2);
    CHECK(spectator.frame()->view.slot == 0);

    spectator.client().watch(1);
    match.run_for(500ms);
    CHECK(spectator.frame()->view.slot == 1);

    spectator.cut(7s);
    match.run_for(7s);
    match.converge();
    CHECK(spectator.stats().resumes == 1);
    CHECK(spectator.frame()->view.slot == 1);
    CHECK(match.room()->spectators == 1);
}

}  // namespace tickline::simulation
