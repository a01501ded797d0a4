// Does what docs/your-game.md, game-reference.md and your-client.md say, outside the source tree.

#include <dlfcn.h>
#include <netinet/in.h>
#include <unistd.h>

#include <SFML/Graphics/Image.hpp>
#include <csignal>
#include <memory>
#include <regex>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"
#include "tickline/client.h"

namespace tickline::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string finish(Process& process) {
    // A compiler on a busy machine may take longer than wait() allows.
    for (int round = 0; round < 5 && !eventually([&] { return !process.running(); }); ++round) {
    }
    const std::string output = process.out() + process.err();
    INFO(output);
    REQUIRE(process.wait() == 0);
    return output;
}

std::string run(const Words& words) {
    CAPTURE(words);
    Process process{words};
    return finish(process);
}

// `example` is a folder of examples/, or a whole path.
Words configure(const fs::path& example, const fs::path& build, const std::string& flag) {
    return {CMAKE,
            "-GNinja",
            "-S",
            source_dir() / "examples" / example,
            "-B",
            build,
            flag,
            std::string{"-DCMAKE_CXX_COMPILER="} + CXX,
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wconversion -Werror",
            std::string{"-DCMAKE_PREFIX_PATH="} + PREFIX_PATH};
}

// The build tree installed and moved elsewhere, and the example game built against that and
// installed beside it.
struct Installation {
    TempDir root;
    fs::path prefix = root / "moved here";
    fs::path build = root / "sumo";
    std::string sumo = prefix / "bin/sumo";
    std::string flag = "-Dtickline_ROOT=" + prefix.string();

    Installation() {
        for (const char* component : {"server", "client", "dev"}) {
            run({CMAKE, "--install", binary_dir(), "--component", component, "--prefix",
                 root / "first"});
        }
        fs::rename(root / "first", prefix);
        run(configure("sumo", build, flag));
        run({CMAKE, "--build", build, "--parallel", "2"});
        run({CMAKE, "--install", build, "--prefix", prefix});
    }
};

const Installation& installed() {
    static const Installation installation;
    return installation;
}

double metric_at(const std::string& announced, const std::string& name) {
    std::string url;
    std::istringstream{announced} >> url;
    const std::string page = run({"curl", "--silent", "--noproxy", "*", url + "/metrics"});
    return std::stod(page.substr(page.find(' ', page.find("\ntickline_" + name + " "))));
}

struct InstalledServer : Process {
    InstalledServer(const std::string& path, const TempDir& data,
                    const std::string& listen = "127.0.0.1:0")
        : Process({path, "serve", "--data", data.path(), "--listen", listen, "--http",
                   "127.0.0.1:0", "--move-secret", "shared by both servers", "--move-listen",
                   "127.0.0.1:0"}) {
        std::istringstream{await("Listening on UDP:")} >> address;
    }

    double metric(const std::string& name) { return metric_at(await("Operator HTTP:"), name); }

    std::string address;
};

bool has_recorded_play(const TempDir& data) {
    std::error_code ignored;
    for (const auto& entry : fs::recursive_directory_iterator{data / "recordings", ignored}) {
        if (entry.path().extension() == ".tlr" && entry.file_size() > 5000) return true;
    }
    return false;
}

double figure(const fs::path& report, const std::string& key) {
    const std::string json = read_file(report);
    return std::stod(json.substr(json.find(':', json.find('"' + key + '"')) + 1));
}

// Makes the changes of the guide's nth diff, from 0. Each piece of it begins with "--- FILE".
void follow_guide(const fs::path& project, int nth) {
    std::istringstream guide{read_file(source_dir() / "docs/your-game.md")};
    std::string line;
    while (nth >= 0 && std::getline(guide, line)) nth -= line == "```diff" ? 1 : 0;
    REQUIRE(std::getline(guide, line));
    while (line.starts_with("--- ")) {
        const fs::path file = project / line.substr(4);
        std::string before;
        std::string after;
        while (std::getline(guide, line) && !line.starts_with("--- ") && line != "```") {
            if (line[0] != '+') before += line.substr(1) + '\n';
            if (line[0] != '-') after += line.substr(1) + '\n';
        }
        std::string text = read_file(file);
        write_file(file, text.replace(text.find(before), before.size(), after));
    }
}

// For a server that has to come back on the same one.
std::string free_tcp_port() {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    close(probe);
    return std::to_string(ntohs(address.sin_port));
}

// Asked to stop rather than killed, so that it ends the programs that it has started.
struct Parent : Process {
    using Process::Process;
    ~Parent() {
        if (running()) signal(SIGTERM);
        eventually([&] { return !running(); });
    }
};

}  // namespace

TEST_CASE("a new game follows the guide, and each save brings the open page back into play") {
    if (!fs::exists(binary_dir() / "share/tickline/web")) return;
    const TempDir folder;
    const fs::path project = folder / "gems";
    run({"env", "-C", folder.path(), installed().prefix / "bin/tickline", "new", "gems"});
    const std::string web = "127.0.0.1:" + free_tcp_port();
    const Words environment{std::string{"CXX="} + CXX, "CXXFLAGS=-Wconversion -Werror",
                            std::string{"CMAKE_PREFIX_PATH="} + PREFIX_PATH,
                            "TICKLINE_CMAKE_FLAGS=-DCMAKE_CXX_FLAGS_RELEASE=-O0"};
    Parent dev{
        {project / "dev", "run", "--web", web, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"},
        environment};
    std::size_t read = 0;
    const auto next_server = [&] {
        const std::string label = "Operator HTTP:";
        const auto started = [&] { return dev.out().find(label, read) != std::string::npos; };
        const bool came = eventually(started) || eventually(started);
        INFO(dev.out() + dev.err());
        REQUIRE(came);
        read = dev.out().find(label, read) + label.size();
        return dev.out().substr(read);
    };
    const auto page_predicts = [](const std::string& server) {
        return eventually([&] { return metric_at(server, "exact_views_total") > 0; });
    };

    std::string server = next_server();
    const char* chromium = std::getenv("CHROMIUM");
    const Parent browser{
        {chromium != nullptr ? chromium : "chromium", "--headless", "--no-sandbox", "--disable-gpu",
         "--no-proxy-server", "--disable-background-networking", "--remote-debugging-port=0",
         "--user-data-dir=" + (folder / "browser").string(), "http://" + web + "/#play"}};
    REQUIRE(page_predicts(server));

    const std::string bot = read_file(project / "bot.cpp");
    write_file(project / "bot.cpp", "#include \"missing.hpp\"\n");
    dev.await("The last good version runs on.");
    CHECK_THAT(dev.out(), ContainsSubstring("bot.cpp:1:10"));
    CHECK(metric_at(server, "clients") == 1);

    dev.signal(SIGSTOP);  // So that these count as one save.
    write_file(project / "bot.cpp", bot);
    follow_guide(project, 0);
    follow_guide(project, 1);
    dev.signal(SIGCONT);
    CHECK(page_predicts(next_server()));
    const fs::path level = project / "levels/lawn.toml";
    write_file(level,
               "speed = 200\n" + std::regex_replace(read_file(level), std::regex{"\nspeed.*"}, ""));
    CHECK(page_predicts(next_server()));
    write_file(project / "assets/gems/runner.png", read_file(project / "assets/gems/gem.png"));
    CHECK(page_predicts(next_server()));

    Process tests{{project / "dev", "test"}, environment};
    CHECK_THAT(finish(tests), ContainsSubstring("0 tests failed out of 1"));
    write_file(folder / "inputs.txt", "10 right\n1 down+dash\ncommand buy boots\n1 -");
    CHECK_THAT(run({project / "build/bin/gems", "sim", "--level", level, "--inputs",
                    folder / "inputs.txt", "--settings", "goal=3"}),
               ContainsSubstring("\n12,93.33"));
}

TEST_CASE("the example game is deterministic, and inherits exact arithmetic") {
    CHECK_THAT(run({CMAKE, "--build", installed().build, "--target", "test"}),
               ContainsSubstring("0 tests failed out of 1"));
    CHECK_THAT(read_file(installed().build / "compile_commands.json"),
               ContainsSubstring("-ffp-contract=off"));
}

TEST_CASE("the example game follows a script's pointer") {
    const TempDir folder;
    write_file(folder / "inputs.txt", "30 roll+x=144+y=360\n");
    const std::string csv = run({installed().sumo, "sim", "--inputs", folder / "inputs.txt",
                                 "--level", installed().build / "share/tickline/levels/ring.toml"});
    // Straight down from 144, 180: the sum of 2.5 * (1 - 0.96^n) over 30 ticks is 32.63.
    CHECK_THAT(csv, ContainsSubstring("\n30,144,212.63"));
    CHECK(csv.ends_with(",90\n"));
}

TEST_CASE("the example game plays on through a kill and a move, and replays") {
    const std::string& sumo = installed().sumo;
    const TempDir data;
    const TempDir other_data;
    std::optional<InstalledServer> server{std::in_place, sumo, data};
    InstalledServer other{sumo, other_data};
    const std::string address = server->address;
    Process load{{sumo, "load", address, "--clients", "6", "--predict", "50", "--room", "ring",
                  "--duration", "600", "--json", data / "report.json"}};
    REQUIRE(eventually([&] { return server->metric("clients") == 6; }));
    REQUIRE(eventually([&] { return has_recorded_play(data); }));

    server.emplace(sumo, data, address);  // Ends the first with SIGKILL.
    REQUIRE(eventually([&] { return server->metric("resumes_total") >= 6; }));
    std::string target;
    std::istringstream{other.await("Moves on TCP:")} >> target;
    run({sumo, "admin", "move", "ring", "--to", target, "--data", data.path()});
    REQUIRE(eventually([&] { return other.metric("resumes_total") >= 6; }));
    REQUIRE(eventually([&] { return has_recorded_play(other_data); }));

    load.signal(SIGINT);
    load.wait();
    CHECK(figure(data / "report.json", "clients_connected") == 6);
    CHECK(figure(data / "report.json", "disconnects") == 0);
    CHECK(figure(data / "report.json", "mismatches") == 0);
    for (InstalledServer* host : {&*server, &other}) {
        host->signal(SIGTERM);
        finish(*host);
    }
    run({sumo, "replay", "verify", data / "recordings", other_data / "recordings"});
}

TEST_CASE("the stock client draws the example game, and the example's own also predicts it") {
    const TempDir data;
    InstalledServer server{installed().sumo, data};
    const auto shows_own_art = [&](Words words) {
        words.insert(words.begin(), {"xvfb-run", "-a"});
        words.insert(words.end(), {server.address, "--mute", "--size", "480x360", "--screenshot",
                                   data / "last.png"});
        CHECK_THAT(run(words), !ContainsSubstring("no sprite"));
        sf::Image image;
        REQUIRE(image.loadFromFile(data / "last.png"));
        const sf::Color ground{0x3A2A22FF};
        const sf::Color on_the_ring = image.getPixel(400, 180);
        CHECK(image.getPixel(240, 180).toInteger() == ground.toInteger());
        CHECK(on_the_ring != ground);
        return on_the_ring == sf::Color{214, 178, 96};
    };
    const std::string stock = installed().prefix / "bin/tickline-client";
    CHECK(shows_own_art({"env", "XDG_CACHE_HOME=" + (data / "cache").string(), stock}));
    CHECK(shows_own_art({stock, "--assets", source_dir() / "examples/sumo/assets"}));
    CHECK(server.metric("exact_views_total") == 0);
    CHECK(shows_own_art({installed().prefix / "bin/sumo-client"}));
    CHECK(eventually([&] { return server.metric("exact_views_total") > 0; }));
}

TEST_CASE("the C API aims in a game that it has never seen, and a spectator picks whom to watch") {
    const TempDir data;
    const InstalledServer server{installed().sumo, data};
    std::vector<std::unique_ptr<tickline_client, decltype(&tickline_close)>> clients;
    const auto until = [&](auto condition) {
        return eventually([&] {
            for (const auto& client : clients) tickline_poll(client.get());
            return condition();
        });
    };
    const auto join = [&](std::uint32_t spectate) {
        const tickline_options options{
            .size = sizeof options, .spectate = spectate, .server = server.address.c_str()};
        tickline_client* client =
            clients.emplace_back(tickline_connect(&options), tickline_close).get();
        REQUIRE(until([&] { return tickline_get_entity(client, 0) != nullptr; }));
        return client;
    };

    tickline_client* first = join(0);
    REQUIRE(tickline_get_axis(first, 1) != nullptr);
    CHECK(tickline_get_axis(first, 1)->source == TICKLINE_POINTER_Y);
    CHECK(tickline_get_axis(first, 1)->max == 360);
    const std::array<std::int32_t, 2> far_below{144, 1'000'000};
    tickline_hold(first, 0, far_below.data(), 2);
    CHECK(until([&] { return tickline_get_entity(first, 0)->rotation == Approx(90).margin(0.1); }));

    join(0);
    tickline_client* spectator = join(1);
    for (const std::int32_t slot : {1, 0}) {
        tickline_watch(spectator, slot);
        CHECK(until([&] { return tickline_get_frame(spectator)->viewed_slot == slot; }));
    }
}

TEST_CASE("the example's own C library predicts it, and the stock one says that it cannot") {
    const TempDir data;
    const InstalledServer server{installed().sumo, data};
    const auto predicts = [&](const fs::path& file) {
        void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
        REQUIRE(library != nullptr);
        const auto find = [&]<class Function>(Function* /*like*/, const char* name) {
            return reinterpret_cast<Function*>(dlsym(library, name));
        };
        const tickline_options options{.size = sizeof options, .server = server.address.c_str()};
        const std::unique_ptr<tickline_client, decltype(&tickline_close)> client{
            find(tickline_connect, "tickline_connect")(&options),
            find(tickline_close, "tickline_close")};
        REQUIRE(eventually([&] {
            find(tickline_poll, "tickline_poll")(client.get());
            return find(tickline_get_entity, "tickline_get_entity")(client.get(), 0) != nullptr;
        }));
        const tickline_session* session =
            find(tickline_get_session, "tickline_get_session")(client.get());
        CHECK((session->predicting != 0) == std::string_view{session->why_unpredicted}.empty());
        return session->predicting != 0;
    };
    CHECK(predicts(installed().prefix / "lib/libsumo.so"));
    CHECK_FALSE(predicts(binary_dir() / "lib/libtickline.so"));
}

TEST_CASE("the example's module for browsers is installed, with its rules alone") {
    if (!fs::exists(binary_dir() / "share/tickline/web")) return;
    const fs::path module = installed().prefix / "lib/sumo/share/tickline/game.wasm.gz";
    const std::string bytes = run({"gzip", "-dc", module});
    CHECK(bytes.starts_with(std::string_view{"\0asm", 4}));
    CHECK(bytes.find("sumo/body") != std::string::npos);
    CHECK(bytes.find("platformer/player") == std::string::npos);
}

TEST_CASE("a C project builds against the package and plays on the installed server") {
    const TempDir folder;
    run(configure("c-client", folder / "build", installed().flag));
    run({CMAKE, "--build", folder / "build"});
    const InstalledServer server{installed().prefix / "bin/tickline", folder};
    CHECK_THAT(run({folder / "build/walker", server.address}),
               ContainsSubstring("draw platformer/player"));
}

TEST_CASE("a game with a main of its own builds, and finds its levels") {
    const TempDir project;
    fs::copy(source_dir() / "examples/sumo", project.path(), fs::copy_options::recursive);
    write_file(project / "CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.25)
        project(sumo LANGUAGES CXX)
        find_package(tickline 0.1 REQUIRED COMPONENTS game OPTIONAL_COMPONENTS window)
        add_executable(sumo server.cpp)
        target_link_libraries(sumo PRIVATE tickline::commands)
        tickline_resources(PROGRAMS sumo LEVELS levels ASSETS assets))");
    write_file(project / "server.cpp", R"(
        #include <tickline/commands.hpp>
        #include "sumo.hpp"
        int main(int argc, char** argv) {
            return tickline::run_commands(tickline::Games{}.add<sumo::Game>(), argc, argv);
        })");
    run(configure(project.path(), project / "build", installed().flag));
    run({CMAKE, "--build", project / "build"});
    const TempDir data;
    const InstalledServer server{project / "build/bin/sumo", data};
    run({project / "build/bin/sumo", "admin", "create", "bout", "--level", "ring", "--data",
         data.path()});
}

TEST_CASE("a system that cannot work is refused with the reason") {
    const TempDir folder;
    const auto refusal = [&](const std::string& flag) {
        Process cmake{configure(source_dir(), folder / "build", flag)};
        CHECK(cmake.wait() == 1);
        return std::regex_replace(cmake.err(), std::regex{"\\s+"}, " ");
    };
    const auto pretend = [&](const std::string& package, const std::string& version) {
        write_file(folder / (package + "Config.cmake"), "");
        write_file(folder / (package + "ConfigVersion.cmake"),
                   "set(PACKAGE_VERSION " + version + ")");
        return "-D" + package + "_DIR=" + folder.path().string();
    };
    SECTION("an old fmt") {
        CHECK_THAT(refusal(pretend("fmt", "8.1.1")),
                   ContainsSubstring("needs fmt 9 or later, and this is 8.1.1"));
    }
    SECTION("SFML 3 alone") {
        pretend("SFML", "3.0.0");
        // The real one is also found through /lib.
        write_file(folder / "only.cmake", "set(real " SFML_DIR R"()
            string(REPLACE /usr/ / linked ${real})
            set(CMAKE_IGNORE_PATH ${real} ${linked})
            set(SFML_ROOT ${CMAKE_CURRENT_LIST_DIR}))");
        CHECK_THAT(refusal("-DCMAKE_PROJECT_INCLUDE=" + (folder / "only.cmake").string()),
                   ContainsSubstring("cannot work with SFML 3. Versions found: [3.0.0"));
    }
    SECTION("Ubuntu 22.04, but not Debian 12") {
        const auto status_on = [&](const std::string& release) {
            write_file(folder / "os-release", release);
            return Process{{"bash", "-c", R"(source "$0" && refuse_old_system "$1")",
                            source_dir() / "scripts/packages.sh", folder / "os-release"}}
                .wait();
        };
        CHECK(status_on("ID=ubuntu\nVERSION_ID=\"22.04\"\n") == 1);
        CHECK(status_on("ID=debian\nVERSION_ID=\"12\"\n") == 0);
    }
}

// Linking would mean building all of Tickline a second time, so only the example is compiled.
TEST_CASE("the example game configures and compiles with FetchContent") {
    const TempDir build;
    Words words = configure("sumo", build.path(), "-DTICKLINE_SOURCE=" + source_dir().string());
    words.emplace_back("-DTICKLINE_CLIENT=ON");
    run(words);
    CHECK_THAT(read_file(build / "share/tickline/assets/manifest.json"),
               ContainsSubstring("sumo/body"));
    CHECK_FALSE(fs::exists(source_dir() / "render-client/assets/sumo"));
    for (const char* object : {"sumo_rules.dir/games", "sumo-test.dir/test"}) {
        const std::string target = std::string{"CMakeFiles/"} + object + ".cpp.o";
        CHECK_THAT(run({CMAKE, "--build", build.path(), "--verbose", "--target", target}),
                   ContainsSubstring("-ffp-contract=off"));
    }
}

}  // namespace tickline::test
