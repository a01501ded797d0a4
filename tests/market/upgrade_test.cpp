#include "tests/market/town.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using Texts = std::vector<std::string>;

TEST_CASE("a recovered or moved room goes on under rules that upgrade its own") {
    Town town;
    Visitor& ada = town.join({});
    ada->command("buy");
    town.run(500ms);
    GENERATE(true, false) ? town.restart(Town::upgrading_rules())
                          : town.move(Town::upgrading_rules());
    town.run(2s);
    CHECK(ada->session()->rules_version == 2);
    CHECK(ada->session()->predicting);
    CHECK(town.trader(ada).commands == Texts{"buy", "upgraded"});

    town.restart(Town::upgrading_rules());
    CHECK(town.trader(ada).commands == Texts{"buy", "upgraded"});
    town.verify_recordings();
}

TEST_CASE("without an upgrade, a room takes new rules at its next level") {
    Town town;
    Visitor& ada = town.join({.name = "Ada", .data = "hat", .settings = "bots=2"});
    town.run(500ms);
    town.restart(Town::rewritten_rules());
    town.run(2s);
    CHECK(ada->session()->rules_version == 1);

    ada->command("travel");
    ada->command("buy");
    town.run(1s);
    CHECK(ada->session()->rules_version == 3);
    CHECK(town.trader(ada).joiner == Joiner{"Ada", "hat"});
    CHECK(town.trader(ada).commands == Texts{"buy"});
    CHECK(town.world().traders.size() == 2);

    town.restart(Town::rewritten_rules());
    CHECK(town.room().world().level().game().rules_version == 3);
    town.run(2s);
    CHECK(ada->state() == ClientState::joined);
    CHECK(town.trader(ada).commands == Texts{"buy"});
    town.verify_recordings();
}

}  // namespace tickline::test
