#include "server/workers/logging.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::test {
namespace {

TEST_CASE("a flood of log lines is cut short and counted, and crowds out no warning") {
    constexpr int flood_lines = 1000;
    const TempDir folder;
    const int real_stderr = dup(STDERR_FILENO);
    const int file = creat((folder / "log").c_str(), 0600);
    REQUIRE(dup2(file, STDERR_FILENO) == STDERR_FILENO);
    {
        const Logging logging{{}};
        for (int i = 0; i < flood_lines; ++i) spdlog::info("routine");
        spdlog::warn("serious");
    }
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    close(file);

    const std::string log = read_file(folder / "log");
    CHECK_THAT(log, ContainsSubstring("warning: serious\n"));
    int written = 0;
    int left_out = 0;
    std::istringstream lines{log};
    for (std::string line; std::getline(lines, line);) {
        if (line.ends_with("info: routine")) ++written;
        if (line.ends_with("left out")) left_out += std::stoi(line.substr(line.find(": ") + 2));
    }
    CHECK(written >= Logging::burst_lines);
    CHECK(left_out > 0);
    CHECK(written + left_out == flood_lines);
}

}  // namespace
}  // namespace tickline::test
