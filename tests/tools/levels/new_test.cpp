// tests/package builds and plays what `new` writes.

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;

struct Beginner {
    int run_new(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(),
                         {"env", "-C", folder.path(), test::program("tickline"), "new"});
        test::Process process{std::move(arguments)};
        const int status = process.wait();
        err = process.err();
        return status;
    }

    test::TempDir folder;
    std::string err;
    std::string url = "https://example.org/tickline.git";
};

TEST_CASE_METHOD(Beginner, "new writes a game under its name, with Tickline from a repository") {
    REQUIRE(run_new({"space-race", "--git", "file:///a \"b\" ${c}", "--ref", "v1"}) == 0);
    CHECK_THAT(test::read_file(folder / "space-race/tickline.cmake"),
               ContainsSubstring(R"(GIT_REPOSITORY "file:///a \"b\" \${c}")") &&
                   ContainsSubstring(R"(GIT_TAG "v1")"));
    CHECK(test::read_file(folder / "space-race/assets/space-race/gem.png") ==
          test::read_file(test::source_dir() / "tools/new/template/assets/mygame/gem.png"));
    for (const auto& file : fs::recursive_directory_iterator{folder.path()}) {
        if (file.is_directory()) continue;
        CHECK_THAT(test::read_file(file.path()), !ContainsSubstring("mygame"));
    }
}

TEST_CASE_METHOD(Beginner, "new says why it cannot, and then writes nothing") {
    for (const char* name : {"", "Gems", "my game", "../up", "2048", "caf\xC3\xA9"}) {
        CHECK(run_new({name, "--git", url}) == 2);
    }
    CHECK_THAT(err, ContainsSubstring("a-z, 0-9, - and _"));
    for (const char* name : {"test", "tickline", "ship"}) CHECK(run_new({name, "--git", url}) == 2);
    CHECK(run_new({"gems", "--ref", "v1"}) == 2);
    CHECK(run_new({"gems"}) == 1);
    CHECK_THAT(err, ContainsSubstring("give --git URL"));
    CHECK(fs::is_empty(folder.path()));
}

TEST_CASE_METHOD(Beginner, "new leaves alone whatever has that name already") {
    fs::create_directory(folder / "folder");
    test::write_file(folder / "folder/dev", "mine");
    test::write_file(folder / "file", "mine");
    fs::create_symlink("nowhere", folder / "link");
    for (const char* name : {"folder", "file", "link"}) {
        CHECK(run_new({name, "--git", url}) == 1);
        CHECK_THAT(err, ContainsSubstring("exists already"));
    }
    CHECK(test::read_file(folder / "folder/dev") + test::read_file(folder / "file") == "minemine");
    CHECK(fs::is_symlink(folder / "link"));
}

}  // namespace
}  // namespace tickline
