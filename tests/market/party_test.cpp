#include "tests/market/town.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using wire::PartyAction;

struct Friends {
    void start() {
        ada->ask(PartyAction::start);
        town.run(3500ms);
    }

    Town town;
    Visitor& ada = town.join({.name = "Ada", .settings = "bots=3", .gather = true});
    Visitor& bo = town.join({.name = "Bo"});
};

}  // namespace

TEST_CASE_METHOD(Friends, "a room waits until all are ready, and starts for all on one tick") {
    bo.impair({.latency = 200ms});
    for (Visitor* visitor : {&ada, &bo}) (*visitor)->hold(Input{}.hold(Market::right));
    ada->ask(PartyAction::ready);
    town.run(3s);
    CHECK(bo.state().party()->gathering);
    REQUIRE(bo->roster().size() == 2);
    CHECK((bo->roster()[0].ready && bo->roster()[0].host && !bo.entry().ready && !bo.entry().host));

    bo->ask(PartyAction::ready);
    town.run(1s);
    CHECK(!bo.state().party()->gathering);
    CHECK(bo->roster().size() == 3);
    CHECK(std::abs(ada.frame->starts_in - 2.1) < 0.1);
    CHECK(std::abs(bo.frame->starts_in - 2.0) < 0.1);
    town.run(1800ms);
    CHECK(town.trader(ada).x == 0);
    CHECK(bo.frame->scene.entity(2)->position.x == 0);

    town.run(1s);
    CHECK(ada.frame->starts_in == 0);
    CHECK(town.trader(ada).x > 30);
    CHECK(town.trader(ada).x == town.trader(bo).x);
    CHECK(ada->stats().corrections + bo->stats().corrections == 0);
    town.verify_recordings();
}

TEST_CASE("a host who is ready alone goes on waiting, and a plain room never does") {
    Town town;
    Visitor& ada = town.join({.gather = true});
    Visitor& bo = town.join({.room = "plain"});
    ada->ask(PartyAction::ready);
    bo->ask(PartyAction::start);
    town.run(1s);
    CHECK(ada.state().party()->gathering);
    CHECK_THAT(bo.last_line(), ContainsSubstring("no host"));
}

TEST_CASE_METHOD(Friends, "the host restarts the match, and nobody else does") {
    start();
    ada->hold(Input{}.hold(Market::right));
    bo->ask(PartyAction::start);
    town.run(1s);
    CHECK(bo.last_line() == "Only the host can do that.");
    CHECK(town.trader(ada).x > 50);
    ada->ask(PartyAction::start);
    town.run(1s);
    CHECK(town.trader(ada).x == 0);
    CHECK(bo.frame->starts_in > 1);
    CHECK(town.world().traders.size() == 3);
    town.verify_recordings();
}

TEST_CASE_METHOD(Friends,
                 "the host's level comes at once while gathering, and else after the round") {
    CHECK(ada.state().party()->levels.size() == 5);
    ada->ask(PartyAction::pick_level, "nowhere");
    ada->ask(PartyAction::pick_level, "booth");
    town.run(200ms);
    CHECK(ada.lines().front() == "The server has no such level.");
    CHECK(bo.last_line() == "The level booth has too few seats.");
    ada->ask(PartyAction::pick_level, "hall");
    town.run(200ms);
    CHECK(bo->session()->level == "hall");
    CHECK(bo.state().party()->gathering);

    start();
    ada->ask(PartyAction::pick_level, "square");
    town.run(200ms);
    CHECK(bo.state().party()->next_level == "square");
    CHECK(bo->session()->level == "hall");
    ada->command(GENERATE("close", "travel"));
    town.run(1500ms);
    CHECK(bo->session()->level == "square");
    CHECK(bo.state().party()->next_level.empty());
    town.verify_recordings();
}

TEST_CASE_METHOD(Friends, "a removed player stays out, and one at the same address does not") {
    const Ip home = Ip::v4(10, 0, 0, 2);
    const bool shared = GENERATE(false, true);
    if (shared) town.join({.name = "Cy"}, home);
    ada->ask(PartyAction::remove, "bo");
    town.run(200ms);
    CHECK(bo->close_reason() == wire::CloseReason::kicked);
    CHECK(town.join({.name = "Bo"}, home)->close_reason() == wire::CloseReason::kicked);
    CHECK((town.join({.name = "Di"}, home)->state() == ClientState::joined) == shared);
}

TEST_CASE_METHOD(Friends, "a removed player stays out under the name that it asked for") {
    const Ip home = Ip::v4(10, 0, 0, 2);
    const std::string asked = GENERATE("", "Bo");
    Visitor& pest = town.join({.name = asked}, home);
    ada->ask(PartyAction::remove, pest.entry().name);
    town.run(200ms);
    REQUIRE(pest->close_reason() == wire::CloseReason::kicked);
    CHECK(town.join({.name = asked}, home)->close_reason() == wire::CloseReason::kicked);
}

TEST_CASE_METHOD(Friends, "a game's greeting is heard on joining, and again at the start") {
    const Visitor& cy = town.join({.name = "Cy", .data = "shy"});
    town.run(200ms);
    CHECK(std::ranges::count(cy.lines(), "Come in.") == 1);
    start();
    CHECK(std::ranges::count(cy.lines(), "Come in.") == 2);
    CHECK(bo.lines().empty());
}

TEST_CASE_METHOD(Friends, "the host cannot take a player to a level that refuses it") {
    town.join({.name = "Cy", .data = "shy"});
    ada->ask(PartyAction::pick_level, "sieve");
    town.run(200ms);
    CHECK(bo.last_line() == "The level sieve does not take Cy.");
    CHECK(bo->session()->level == "square");
}

TEST_CASE_METHOD(Friends, "a host who comes back has the role again") {
    ada.cut(30s);
    town.run(29s);
    CHECK(bo.entry().host);
    town.run(10s);
    CHECK((ada.entry().host && !bo.entry().host));
}

TEST_CASE_METHOD(Friends, "the role passes on when the host leaves or stays away") {
    const bool leaves = GENERATE(true, false);
    if (leaves) {
        ada->leave(town.now);
        town.run(200ms);
    } else {
        ada.cut(1h);
        town.run(8s);
        CHECK(!bo.entry().host);
        town.run(20s);
    }
    CHECK(bo.entry().host);
    CHECK(!bo.state().party()->levels.empty());
}

TEST_CASE_METHOD(Friends, "a party outlasts a crash and a move") {
    const bool started = GENERATE(false, true);
    if (started) start();
    ada->ask(PartyAction::chat_off);
    town.run(500ms);
    town.restart(Town::first_rules());
    town.run(2s);
    town.move(Town::first_rules());
    town.run(2s);
    CHECK(ada.entry().host);
    CHECK(bo.state().party()->gathering == !started);
    CHECK(bo.state().party()->chat_off);
    start();
    CHECK(town.world().traders.size() == 3);
    town.verify_recordings();
}

TEST_CASE_METHOD(Friends, "chat goes to the room or the team, and is stored nowhere") {
    using Texts = std::vector<std::string>;
    const Visitor& cy = town.join({.name = "Cy"});
    Visitor& watcher = town.join({.name = "Ada", .spectate = true});
    ada->chat("  <b>marmalade</b> ", false);
    ada->chat("to the cellar", true);
    town.run(100ms);
    watcher->chat("hello", false);
    town.run(500ms);
    const std::string first = "Ada: <b>marmalade</b>";
    CHECK(cy.lines() == Texts{first, "Ada: to the cellar", "Ada (watching): hello"});
    CHECK(bo.lines() == Texts{first, "Ada (watching): hello"});
    CHECK(watcher.lines() == bo.lines());
    CHECK_THAT(town.everything_stored(),
               ContainsSubstring("Cy") && !ContainsSubstring("marmalade"));

    bo->mute("Ada", true);
    ada->chat("more", false);
    town.run(100ms);
    CHECK(bo.lines() == Texts{"Ada (watching): hello"});
    CHECK(cy.last_line() == "Ada: more");
}

TEST_CASE_METHOD(Friends, "chat outlasts a hiccup, and a longer outage says that it was not sent") {
    ada.cut(1500ms);
    town.run(1s);
    ada->chat("still here", false);
    town.run(3s);
    CHECK(bo.last_line() == "Ada: still here");

    ada.cut(6s);
    town.run(1s);
    ada->chat("stale", false);
    town.run(10s);
    CHECK(bo.last_line() == "Ada: still here");
    CHECK_THAT(ada.last_line(), ContainsSubstring("was not sent"));
}

TEST_CASE_METHOD(Friends, "chat is bounded in length and rate, and the host can turn it off") {
    std::string longest;
    for (std::size_t i = 0; i < max_chat_characters; ++i) longest += "я";
    for (const std::string& text :
         {longest + "я", std::string(5000, 'a'), std::string{"a\x1b[2J"}}) {
        bo->chat(text, false);
    }
    town.run(100ms);
    CHECK(bo.lines().size() == 3);
    CHECK(ada.lines().empty());

    for (int i = 0; i < 8; ++i) bo->chat(longest, false);
    town.run(100ms);
    CHECK(ada.lines().size() == 5);
    CHECK_THAT(bo.last_line(), ContainsSubstring("too much"));

    ada->ask(PartyAction::chat_off);
    town.run(2s);
    bo->chat("hello?", false);
    town.run(100ms);
    CHECK(bo.last_line() == "The host has turned chat off.");
    CHECK(ada.lines().size() == 5);
}

}  // namespace tickline::test
