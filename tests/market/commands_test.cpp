#include "tests/market/town.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using Texts = std::vector<std::string>;

TEST_CASE("commands reach the step once and in order, whatever befalls the link or the server") {
    const std::string mishap = GENERATE("loss", "outage", "crash", "move", "level");
    CAPTURE(mishap);
    Town town;
    Visitor& ada = town.join({.name = "Ada"});
    ada.impair({.latency = 100ms, .jitter = 20ms, .loss = mishap == "loss" ? 0.2 : 0});
    Texts sent;
    for (int number = 0; number < 100; ++number) {
        const bool now = number == 50;
        sent.push_back(now && mishap == "level" ? "travel" : std::to_string(number));
        while (!ada->command(sent.back())) town.run(100ms);
        town.run(30ms);
        if (now && mishap == "outage") ada.cut(12s);
        if (now && mishap == "crash") town.restart(Town::first_rules());
        if (now && mishap == "move") town.move(Town::first_rules());
    }
    town.run(5s);
    CHECK(town.trader(ada).commands == sent);
    town.verify_recordings();
}

TEST_CASE("a client that takes over a seat numbers its commands on from the last one's") {
    Town town;
    Visitor& first = town.join({.name = "Ada"});
    first->command("one");
    town.run(300ms);
    first.cut(1h);
    Visitor& second = town.join({.ticket = {first->ticket().begin(), first->ticket().end()}});
    second->command("two");
    town.run(300ms);
    CHECK(town.trader(second).commands == Texts{"one", "two"});
}

TEST_CASE("commands are bounded in size, number and rate") {
    Town town;
    Visitor& ada = town.join({});
    CHECK(!ada->command(std::string(max_command_bytes + 1, 'x')));
    CHECK(!ada->command("two\nlines"));
    for (std::uint32_t i = 0; i < max_commands_in_flight; ++i) CHECK(ada->command("buy"));
    CHECK(!ada->command("buy"));
    CHECK(ada.last_line() == "Too many commands are still on their way.");
    town.run(1s);
    CHECK(town.trader(ada).commands.size() == 20);
    CHECK(!town.join({.spectate = true})->command("buy"));
}

TEST_CASE("the game answers one player, a team or all") {
    Town town;
    Visitor& ada = town.join({});
    const Visitor& rival = town.join({});
    const Visitor& friend_of_ada = town.join({});
    const Visitor& watcher = town.join({.spectate = true});
    for (const char* command : {"whisper", "confer", "shout"}) ada->command(command);
    town.run(300ms);
    const std::string shouted = "to <all>\uFFFD";
    CHECK(ada.lines() == Texts{"to one", "to a team", shouted});
    CHECK(friend_of_ada.lines() == Texts{"to a team", shouted});
    CHECK(rival.lines() == Texts{shouted});
    CHECK(watcher.lines() == Texts{shouted});
}

TEST_CASE("widgets are each viewer's own, and cost nothing while they stay the same") {
    Town town;
    Visitor& ada = town.join({.name = "Ada"});
    const Visitor& watcher = town.join({.spectate = true});
    REQUIRE(ada.state().widgets().size() == 3);
    CHECK(watcher.state().widgets().size() == 2);

    const std::uint64_t revision = ada.state().revision();
    town.run(1s);
    CHECK(ada.state().revision() == revision);

    const auto other_bytes = [&] {
        return ada->stats().bytes_received - ada->stats().snapshot_bytes;
    };
    const std::uint64_t before = other_bytes();
    town.run(1s);
    CHECK(other_bytes() == before);
    ada->command(ada.state().widgets().back().command);
    town.run(300ms);
    CHECK(ada.state().widgets().back().text == "1");
    CHECK(ada.state().widgets().front().text.starts_with("Welcome"));
}

TEST_CASE("an input says when its player saw the others, but no earlier than its link justifies") {
    Town town;
    Visitor& ada = town.join({});
    ada.impair({.latency = 200ms});
    town.run(4s);
    const int honest = town.trader(ada).seen_ms;
    CHECK(honest > 200);
    CHECK(honest < 300);

    // Its picture stands still, so it claims to have seen ever longer ago.
    Visitor& slow = town.join({});
    slow.draws = false;
    town.run(2s);
    CHECK(town.trader(slow).seen_ms > 100);
    CHECK(town.trader(slow).seen_ms < 170);
}

}  // namespace tickline::test
