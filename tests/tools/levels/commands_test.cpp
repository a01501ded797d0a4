#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline {
namespace {

struct Author {
    std::string write(std::string_view name, std::string_view text) const {
        test::write_file(folder / name, text);
        return folder / name;
    }
    int run(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), test::program("tickline"));
        test::Process process{std::move(arguments)};
        const int status = process.wait();
        out = process.out();
        err = process.err();
        return status;
    }

    test::TempDir folder;
    std::string out;
    std::string err;
};

TEST_CASE_METHOD(Author, "check judges every file, and fails if one is bad") {
    const std::string good = write("good.toml", "format_version = 1");
    const std::string bad = write("bad.toml", "format_version = 1\nscreen_cuont = 2");
    const std::string absent = folder / "absent.toml";
    CHECK(run({"check", good}) == 0);
    CHECK(run({"check", bad, absent, folder.path(), good}) == 1);
    CHECK(out == bad + ":2: error: screen_cuont: unknown key; did you mean \"screen_count\"?\n" +
                     absent + ": error: cannot be read: No such file or directory\n" +
                     folder.path().string() + ": error: cannot be read: Is a directory\n" + good +
                     ": ok\n");
    CHECK(run({"check"}) == 2);
}

TEST_CASE_METHOD(Author, "check only warns of a next level that is missing") {
    const std::string first = write("first.toml", "[last_star]\nnext_phase = 'levels/second.toml'");
    CHECK(run({"check", first}) == 0);
    CHECK_THAT(out, ContainsSubstring("warning: the next level, second.toml, is not beside"));
    write("second.toml", "format_version = 1");
    CHECK(run({"check", first}) == 0);
    CHECK(out == first + ": ok\n");
}

TEST_CASE_METHOD(Author, "sim warns of a script with nothing to play") {
    const std::string script = write("s", "# 30 right");
    CHECK(run({"sim", "--level", write("l.toml", "game = 'ship'"), "--inputs", script}) == 0);
    CHECK(err == script + ": warning: has no line to play\n");
}

TEST_CASE_METHOD(Author, "sim prints a row for each tick") {
    const std::string level = write("l.toml", "game = 'ship'\nspeed_max = 540\npose.tilt_deg = 9");
    CHECK(run({"sim", "--level", level, "--inputs", write("s", "1 right\n1 down\n30 fire")}) == 0);
    CHECK(
        out.starts_with("tick,x,y,vx,vy,frame,rotation,child_rotation,child_visible\n"
                        "1,150,300,60,0,2,1,1,0\n2,151,300,53.33333"));
    CHECK(std::ranges::count(out, '\n') == 33);
    CHECK(out.ends_with(",0\n"));
    CHECK(run({"sim", "--level", level, "--inputs", write("s", "31 fire")}) == 0);
    CHECK(out.ends_with("\n31,150,300,0,0,2,0,0,1\n"));
}

TEST_CASE_METHOD(Author, "sim stops at the exit") {
    const auto levels = test::levels_dir();
    CHECK(run({"sim", "--level", levels / "meadow.toml", "--inputs",
               levels / "scripts/meadow.txt"}) == 0);
    CHECK_THAT(err, ContainsSubstring("The level was completed on tick"));
}

TEST_CASE_METHOD(Author, "sim prints no row for a bad level, script or flag") {
    const std::string level = write("l.toml", "game = 'ship'");
    const std::string script = write("s", "5 up\n5 jump");
    CHECK(run({"sim", "--level", level, "--inputs", script}) == 1);
    CHECK_THAT(err, ContainsSubstring(script + ":2: unknown input \"jump\""));
    CHECK(out.empty());
    CHECK(run({"sim", "--level", write("bad.toml", "="), "--inputs", script}) == 1);
    CHECK_THAT(err, ContainsSubstring("bad.toml:1: error:"));
    CHECK(out.empty());
    CHECK(run({"sim", "--level", level}) == 2);
}

}  // namespace
}  // namespace tickline
