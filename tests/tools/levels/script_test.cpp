#include "sim/script/script.hpp"

#include "tests/support/catch.hpp"

namespace tickline {
namespace {

Script parsed(std::string_view text) {
    return parse_script(text, {.buttons = {"left", "jump"}, .axes = {{.name = "aim"}}}, "s.txt");
}

TEST_CASE("a script holds each line for its ticks, however it was typed") {
    const Script script = parsed(
        GENERATE("2 left+jump\n1 -\n1 jump+aim=-127\n",
                 "\xEF\xBB\xBF# Go.\r\n\r\n 2\tLeft + JUMP  # Both.\r\n1 -\r\n1 jump + aim = -127",
                 "1 left+jump\r1 jump+left\r1 -\r1 aim=-127+jump\r"));
    CHECK(script.length() == 4);
    const std::array<Input, 6> expected{{{}, {3}, {3}, {}, {2, {-127}}, {}}};
    for (Tick tick = 0; tick < 6; ++tick) CHECK(script.at(tick) == expected.at(tick));
}

TEST_CASE("a script's commands go with the tick after them") {
    const Script script =
        parsed("2 -\n Command  buy Boots # Two gems.\ncommand \"say #1 \"\n3 left");
    CHECK(script.length() == 5);
    CHECK(script.commands_at(2).size() + script.commands_at(4).size() == 0);
    REQUIRE(script.commands_at(3).size() == 2);
    CHECK(script.commands_at(3)[0].text == "buy Boots");
    CHECK(script.commands_at(3)[1].text == "say #1 ");
}

TEST_CASE("a long run costs no memory") {
    const Script script = parsed("1000000000 -\n1000000000 -\n1000000000 left");
    CHECK(script.at(3'000'000'000).held(0));
    CHECK(parsed("# Nothing.").length() == 0);
}

TEST_CASE("a script's mistake is named with its line") {
    for (const auto& [line, cause] : {std::pair{"0 left", "from 1 to 1000000000"},
                                      {"1.5 left", "starts with \"1.5\""},
                                      {"99999999999999999999 -", "count of ticks"},
                                      {"left 3", "count of ticks"},
                                      {"3", "buttons are missing"},
                                      {"3 left+", "both sides"},
                                      {"command # Nothing.", "1 to 128 bytes"},
                                      {"command \"vote", "quotation mark"},
                                      {"command vote", "goes with the next tick"},
                                      {"3 lfet", "any of left, jump, aim"},
                                      {"3 left jump", "unknown input \"left jump\""},
                                      {"3 aim=128", "from -127 to 127"},
                                      {"3 aim", "write aim=N"},
                                      {"3 \x1B[2J", "\\u001B[2J"}}) {
        CHECK_THROWS_WITH(parsed(std::string("1 -\r\n\r\n") + line),
                          ContainsSubstring("s.txt:3: ") && ContainsSubstring(cause));
    }
    CHECK_THROWS_WITH(parsed(std::string(max_script_bytes + 1, '\n')),
                      "s.txt: is larger than the limit of 16 MiB");
}

}  // namespace
}  // namespace tickline
