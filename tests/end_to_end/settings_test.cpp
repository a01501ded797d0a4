#include <regex>

#include "tests/end_to_end/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

TEST_CASE("a flag beats the environment, which beats the file") {
    const TempDir folder;
    const std::string file = folder / "settings.toml";
    write_file(file, "\xEF\xBB\xBFpublic_address = \"file.example:1\"\r\n\r\nthreads = 1\r\n");
    const auto advertised = [&](Words flags, const Words& environment) {
        flags.insert(flags.end(), {"--config", file});
        return Hosted{flags, environment}.server.announced("tickline-client ");
    };
    const Words environment{"TICKLINE_PUBLIC_ADDRESS=environment.example:2"};
    CHECK(advertised({}, {}) == "file.example:1");
    CHECK(advertised({}, environment) == "environment.example:2");
    CHECK(advertised({"--public-address", "flag.example:3"}, environment) == "flag.example:3");
}

TEST_CASE("a wrong setting names itself, shows no secret, and touches nothing") {
    struct Mistake {
        Words flags;
        Words environment;
        std::string file;
        std::string message;
    };
    const std::vector<Mistake> mistakes{
        {{"--threads", "0"}, {}, "", "--threads must be a whole number from 1 to 64"},
        {{"--treads", "2"}, {}, "", "did you mean \"--threads\"?"},
        {{"--public-address", "host:99999"}, {}, "", "--public-address"},
        {{"--level", "nowhere"}, {}, "", "--level: there is no level file or level named nowhere"},
        {{"--level", "./nowhere.toml"}, {}, "", "--level: the level ./nowhere.toml does not load"},
        {{"--log-level", "loud"}, {}, "", "--log-level"},
        {{"--token-secret", "hunter2"}, {}, "", "--token-secret: needs at least 16"},
        {{"--token-secret", ""}, {}, "", "--token-secret is empty"},
        {{}, {"TICKLINE_TOKEN_SECRET="}, "", "TICKLINE_TOKEN_SECRET is empty"},
        {{}, {"TICKLINE_MAX_ROOMS=many"}, "", "TICKLINE_MAX_ROOMS must be"},
        {{}, {"TICKLINE_TOKEN_SECRT=hunter2"}, "", "did you mean TICKLINE_TOKEN_SECRET?"},
        {{}, {}, "\nmax_room = 3", ":2: max_room is not a setting; did you mean \"max_rooms\"?"},
        {{}, {}, "threads = \"two\"", ":1: threads must be"},
        {{}, {}, "token_secret = hunter2", ":1: is not valid TOML"},
    };
    for (const auto& [flags, environment, text, message] : mistakes) {
        const TempDir folder;
        write_file(folder / "settings.toml", text);
        Words arguments{
            "serve",    "--listen=127.0.0.1:0",  "--http=off", "--data", folder / "data",
            "--config", folder / "settings.toml"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        const Outcome outcome = run_tickline(arguments, environment);
        CAPTURE(outcome.err);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, ContainsSubstring(message));
        CHECK_THAT(outcome.err, !ContainsSubstring("hunter2"));
        CHECK(!std::filesystem::exists(folder / "data"));
    }
}

TEST_CASE("the package's settings start a server, whatever else is named after it") {
    Hosted hosted{{"--config", source_dir() / "packaging/tickline.toml"},
                  {"TICKLINE_SERVER=x", "TICKLINE_WEB_PORT=x", "TICKLINE_SERVICE_HOST=x"}};
    CHECK(hosted.join({}).state() == ClientState::joined);
}

TEST_CASE("the manual describes every setting") {
    const std::string manual = read_file(source_dir() / "docs/hosting.md");
    const std::string help = run_tickline({"serve", "--help"}).out;
    const std::regex flag{"\n  (--[a-z-]+)"};
    int flags = 0;
    for (std::sregex_iterator it{help.begin(), help.end(), flag}, end; it != end; ++it, ++flags) {
        const std::string name = (*it)[1];
        CAPTURE(name);
        CHECK(manual.find('`' + name + '`') != std::string::npos);
    }
    CHECK(flags > 20);
}

}  // namespace
}  // namespace tickline::test
