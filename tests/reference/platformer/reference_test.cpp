// Runs and levels of the game whose rules the platformer follows.

#include <sstream>

#include "games/platformer/register.hpp"
#include "sim/import/load_file.hpp"
#include "sim/script/script.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;

LoadedLevel load_reference_level(const fs::path& file) {
    Games games;
    add_platformer(games);
    return load_level_file(games, file);
}

std::string complaints(const LoadedLevel& loaded) {
    std::string text;
    for (const Diagnostic& diagnostic : loaded.diagnostics) text += describe(diagnostic, "") + '\n';
    return text;
}

TEST_CASE("every reference run is reproduced byte for byte") {
    int runs = 0;
    for (const fs::path& run : fs::directory_iterator(test::reference_dir() / "traces")) {
        if (!fs::is_directory(run)) continue;
        CAPTURE(run);
        const LoadedLevel loaded = load_reference_level(run / "level.toml");
        REQUIRE(complaints(loaded).empty());
        const GameType& game = loaded.level->game();
        const Script script = load_script(run / "inputs.txt", game.input);
        const auto simulation = loaded.level->start(0);

        std::istringstream expected{test::read_file(run / "expected.csv")};
        std::string row;
        std::getline(expected, row);
        CHECK(row == "tick," + std::string(game.trace_header));
        Events events;
        for (Tick tick = 1; tick <= script.length(); ++tick) {
            const Presence presence = tick == 1 ? Presence::joining : Presence::playing;
            simulation->step(std::array{PlayerInput{0, presence, script.at(tick)}}, events);
            std::getline(expected, row);
            REQUIRE(std::to_string(tick) + ',' + simulation->trace_row(0) == row);
        }
        CHECK_FALSE(std::getline(expected, row));
        ++runs;
    }
    CHECK(runs > 0);
}

TEST_CASE("reference levels load, but for those that are bad on purpose") {
    int files = 0;
    for (const fs::path& file :
         fs::recursive_directory_iterator(test::reference_dir() / "levels")) {
        if (file.extension() != ".toml") continue;
        const LoadedLevel loaded = load_reference_level(file);
        CAPTURE(file, complaints(loaded));
        const bool bad = file.filename().string().starts_with("bad_");
        const bool legacy = file.parent_path().filename() == "legacy";
        CHECK((loaded.level == nullptr) == bad);
        if (legacy) CHECK_THAT(complaints(loaded), ContainsSubstring("floor_gaps"));
        ++files;
    }
    CHECK(files > 0);
}

}  // namespace
}  // namespace tickline
