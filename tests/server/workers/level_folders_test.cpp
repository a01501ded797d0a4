#include "server/workers/level_folders.hpp"

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <sstream>

#include "games/platformer/register.hpp"
#include "tests/sim/import/yard.hpp"

namespace tickline::test {
namespace {

struct LevelsOnDisk {
    LevelsOnDisk() {
        add_platformer(games);
        spdlog::default_logger()->sinks() = {std::make_shared<spdlog::sinks::ostream_sink_st>(log)};
    }
    ~LevelsOnDisk() { spdlog::default_logger()->sinks().clear(); }

    void save(const std::string& file, const std::string& text) const {
        write_file(folder / file, "format_version = 1\n" + text);
    }

    Games games;
    TempDir folder;
    std::ostringstream log;
};

}  // namespace

TEST_CASE_METHOD(Yard, "a tileset that is saved reaches new rooms") {
    LevelFolders folders{Atlas::games(), {levels}, "yard"};
    const auto first = folders.refresh();
    CHECK(folders.refresh() == first);
    edit("parts/ground.tsx", R"(value="true")", R"(value="false")");
    CHECK(Atlas::map_of(*first->find("yard")).solid().at(0, 2));
    CHECK_FALSE(Atlas::map_of(*folders.refresh()->find("yard")).solid().at(0, 2));
}

TEST_CASE_METHOD(LevelsOnDisk,
                 "an edit is picked up, and a broken one leaves the last good version") {
    save("a.toml", "name = 'One'");
    LevelFolders levels{games, {folder.path()}, ""};
    const auto first = levels.refresh();
    CHECK(levels.refresh() == first);

    save("a.toml", "name = 'Second'");
    CHECK(levels.refresh()->find("a")->stage().title == "Second");
    CHECK(first->find("a")->stage().title == "One");

    save("a.toml", "nmae = 'The third'");
    CHECK(levels.refresh()->find("a")->stage().title == "Second");
    CHECK_THAT(log.str(), ContainsSubstring("a.toml:2") && ContainsSubstring("last good version"));

    std::filesystem::remove(folder / "a.toml");
    CHECK(levels.refresh()->find("a")->stage().title == "Second");  // Since it is the default.
}

TEST_CASE_METHOD(LevelsOnDisk,
                 "a level given as a file brings its chain and nothing else beside it") {
    save("one.toml", "[last_star]\nnext_phase = 'levels/two.toml'");
    save("two.toml", "[last_star]\nnext_phase = 'levels/three.toml'");
    save("private.toml", "");
    const auto set = LevelFolders{games, {}, folder / "one.toml"}.refresh();
    CHECK(set->default_name == "one");
    CHECK(set->levels.size() == 2);
    CHECK_THAT(log.str(), ContainsSubstring("next_phase three is missing"));
}

TEST_CASE_METHOD(LevelsOnDisk, "a default level that does not load stops the start") {
    save("good.toml", "");
    save("bad.toml", "screen_count = 100");
    CHECK_THROWS_WITH((LevelFolders{games, {}, folder / "bad.toml"}),
                      ContainsSubstring("does not load") && ContainsSubstring("screen_count"));
    CHECK_THROWS_WITH((LevelFolders{games, {folder.path()}, "god"}),
                      ContainsSubstring("levels: good"));
}

}  // namespace tickline::test
