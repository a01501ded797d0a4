#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "sim/import/load_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline {
namespace {

const std::string strict = "format_version = 1\n";
const std::string ship_level = strict + "game = \"ship\"\n";

LoadedLevel load(std::string text) {
    Games games;
    add_platformer(games);
    add_ship(games);
    return load_level(games, std::move(text));
}

std::string problems(std::string text) {
    std::string listed;
    for (const Diagnostic& each : load(std::move(text)).diagnostics) {
        listed += describe(each, "a.toml") + '\n';
    }
    return listed;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string repeated(std::string_view piece, std::size_t times) {
    return replaced(std::string(times, '@'), "@", piece);
}

// What a player would see of a level after running for two seconds.
std::pair<Stage, Scene> played(const std::string& text) {
    REQUIRE(problems(text).empty());
    const auto level = load(text).level;
    const auto world = level->start(1);
    Events events;
    for (int tick = 0; tick < 120; ++tick) {
        const PlayerInput input{0, tick == 0 ? Presence::joining : Presence::playing, {2}};
        world->step({&input, 1}, events);
    }
    Scene scene;
    world->pose(scene);
    return {level->stage(), scene};
}

TEST_CASE("a level saved on Windows loads the same") {
    const std::string name = GENERATE("caldera.toml", "ship.toml");
    const std::string text = test::read_file(test::levels_dir() / name);
    CHECK((played("\xEF\xBB\xBF" + replaced(text, "\n", "\r\n")) == played(text)));
}

TEST_CASE("an integer serves as a number, and a word in any letter case") {
    const auto plain = played(ship_level + "speed_max = 500.0\npose.tilt_deg = 9.0");
    CHECK((played(strict + "game='Ship'\n\n  speed_max=500\n[pose]\ntilt_deg=9") == plain));
    CHECK((played(ship_level) != plain));
}

TEST_CASE("all mistakes are listed at once, each with its line, key and allowed values") {
    const std::string text = "\xEF\xBB\xBF" + replaced(ship_level + R"(speed_max = 0
name = 7
[pose]
tilt_deg = "5"
pitch_deg = nan
blend_ticks = 1.5
vy_steep = 74
)",
                                                       "\n", "\r\n");
    CHECK(load(text).level == nullptr);
    CHECK(problems(text) ==
          R"(a.toml:3: error: speed_max: must be a number from 1 to 2000, but is 0
a.toml:4: error: name: must be text in quotes, but is 7
a.toml:6: error: pose.tilt_deg: must be a number from -45 to 45, but is the text "5"
a.toml:7: error: pose.pitch_deg: must be a number from -45 to 45, but is nan, which is not a finite 32-bit number
a.toml:8: error: pose.blend_ticks: must be a whole number from 0 to 60, but is 1.5
a.toml:9: error: pose.vy_steep: must be at least vy_moderate (75), but is 74
)");
    CHECK_THAT(problems(strict + "[[coins]]\nx = 1\n[[coins]]\nx = -1"),
               ContainsSubstring("a.toml:5: error: coins[1].x: must be a number from 0 to 1600"));
    CHECK(problems(strict + "game = 'chess'") ==
          "a.toml:2: error: game: must be one of platformer, ship, but is the text \"chess\"\n");
}

TEST_CASE("each ship setting takes its last good value and names its first bad one") {
    for (const auto& [key, good, bad] : {std::array<std::string, 3>{"speed_max", "1", "0.99"},
                                         {"speed_max", "2000", "2000.5"},
                                         {"pose.tilt_deg", "-45", "-45.1"},
                                         {"pose.pitch_deg", "45", "45.1"},
                                         {"pose.blend_ticks", "60", "61"},
                                         {"pose.blend_ticks", "0", "-1"},
                                         {"pose.vy_moderate", "0.01", "0"},
                                         {"pose.vy_moderate", "200", "200.1"},
                                         {"pose.vy_steep", "1e30", "inf"}}) {
        const std::string start = std::string(ship_level).append(key).append(" = ");
        CHECK(problems(start + good).empty());
        CHECK_THAT(problems(start + bad), ContainsSubstring("a.toml:3: error: " + key));
    }
}

TEST_CASE("an unknown key suggests the nearest known one") {
    CHECK(problems(ship_level + "[pose]\ntlit_deg = 1") ==
          "a.toml:4: error: pose.tlit_deg: unknown key; did you mean \"tilt_deg\"?\n");
    CHECK_THAT(problems(strict + "ScreenCount = 2"), ContainsSubstring("\"screen_count\"?"));
    CHECK_THAT(problems(ship_level + "[pose]\nspeed_max = 9"), ContainsSubstring("move it up"));
    CHECK_THAT(problems(ship_level + "[pose]\nzzz = 9"),
               ContainsSubstring("the keys here are blend_ticks, pitch_deg, tilt_deg"));
}

TEST_CASE("without a format version, unknown keys and wrong types are only warnings") {
    const LoadedLevel loaded = load("colour = 3\nscreen_count = 'two'");
    CHECK(loaded.level != nullptr);
    CHECK(loaded.diagnostics.size() == 2);
    CHECK(load("format_version = 2").level == nullptr);
}

TEST_CASE("a level of any game may describe itself") {
    const Stage stage =
        load(strict + "description = 'Hop.'\nhelp = \'\'\'\r\nRun.\r\nJump.\r\n\'\'\'")
            .level->stage();
    CHECK(stage.description == "Hop.");
    CHECK(stage.help == "Run.\nJump.");
    const std::string wordy = "help = \"" + repeated("a\\n", 13) + '"';
    CHECK_THAT(problems(ship_level + wordy),
               ContainsSubstring("error: help: may have at most 1024 bytes on 12 lines"));
    CHECK(load(wordy).level != nullptr);
    CHECK(problems(strict + "description = '" + repeated("a", 300) + "'").empty());
}

TEST_CASE("a file with no keys is refused") {
    Games games;
    add_platformer(games);
    const test::TempDir folder;
    test::write_file(folder / "a.toml", GENERATE("", " \r\n\t\n", "\xEF\xBB\xBF", "# To do\n"));
    const LoadedLevel loaded = load_level_file(games, folder / "a.toml");
    CHECK(loaded.level == nullptr);
    CHECK_THAT(describe(loaded.diagnostics.at(0), "a.toml"),
               Catch::Matchers::StartsWith("a.toml: error: the file is empty"));
}

TEST_CASE("a recording's empty level loads, but not in silence") {
    CHECK(problems("") == "a.toml: warning: has no keys, so every default applies\n");
}

TEST_CASE("a level may be 1 MiB and no more") {
    const std::string full = "#" + std::string(max_level_bytes - 1, ' ');
    CHECK(load(full).level != nullptr);
    CHECK(problems(full + ' ') == "a.toml: error: is larger than the limit of 1 MiB\n");
}

TEST_CASE("absurd shapes are refused before they are parsed") {
    for (const std::string& text :
         {"a = " + repeated("[", 20'000), "a = " + repeated("{b=", 20'000),
          repeated("a.", 20'000) + "a = 1"}) {
        CHECK(problems(text) == "a.toml:1: error: is nested more than 16 deep\n");
    }
    CHECK_THAT(problems(repeated("[[a]]\n", 26'000)), ContainsSubstring("more than 50000 keys"));
    CHECK(problems("description = '" + repeated("[.", 99) + "' # " + repeated("{", 99)).empty());
}

TEST_CASE("a flood of mistakes is cut short, and says so") {
    std::string text = strict;
    for (int i = 0; i < 600; ++i) text += "key" + std::to_string(i) + " = 1\n";
    CHECK(load(text).diagnostics.size() == 501);
    CHECK_THAT(problems(text), ContainsSubstring("100 more problems are not listed"));
}

TEST_CASE("a file that is not the text we read is told why") {
    using namespace std::string_literals;
    for (const auto& [text, cause] : {std::pair{"\xFF\xFEx\0"s, "is saved as UTF-16"},
                                      {"\nname = 'caf\xE9'", "a.toml:2: error: is not valid UTF-8"},
                                      {"name = \u201Cx\u201D", "curly quote"},
                                      {"a = 1\rb = 2", "CR alone"},
                                      {"\n\nname = ", "a.toml:3: error: is not valid TOML"},
                                      {R"(name = "\u0000")", "NUL"},
                                      {R"("\u001B[2J" = 1)", R"(\u001B[2J: ignored)"}}) {
        CHECK_THAT(problems(text), ContainsSubstring(cause));
    }
}

}  // namespace
}  // namespace tickline
