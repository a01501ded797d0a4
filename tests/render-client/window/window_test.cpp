// The real client on a virtual display, against a real server.

#include <SFML/Graphics/Image.hpp>
#include <array>
#include <cmath>
#include <csignal>
#include <memory>

#include "tests/client/c/guest.hpp"
#include "tests/support/catch.hpp"
#include "tickline/math.hpp"
#include "tickline/scene.hpp"

namespace tickline::test {
namespace {

using Words = std::vector<std::string>;

const std::string& display() {
    static Process xvfb{{"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x1024x24"}};
    static const std::string name = [] {
        REQUIRE(eventually([] { return xvfb.out().ends_with('\n'); }));
        return ":" + std::to_string(std::stoi(xvfb.out()));
    }();
    return name;
}

void xdotool(Words words) {
    words.insert(words.begin(), "xdotool");
    Process tool{words, {"DISPLAY=" + display()}};
    const int status = tool.wait();
    INFO(tool.err());
    REQUIRE(status == 0);
}

// Pixels of one colour, as a shape.
struct Blob {
    std::vector<sf::Vector2f> points;

    Blob(const sf::Image& image, sf::Color colour) {
        const sf::Vector2u size = image.getSize();
        for (unsigned y = 0; y < size.y; ++y) {
            for (unsigned x = 0; x < size.x; ++x) {
                if (image.getPixel(x, y) == colour) points.emplace_back(sf::Vector2u{x, y});
            }
        }
    }
    [[nodiscard]] sf::Vector2f centre() const {
        sf::Vector2f sum;
        for (const sf::Vector2f& point : points) sum += point;
        return sum / static_cast<float>(points.size());
    }
    // Of its long axis, clockwise.
    [[nodiscard]] double degrees() const {
        const sf::Vector2f middle = centre();
        double spread = 0;
        double skew = 0;
        for (const sf::Vector2f& point : points) {
            const sf::Vector2f offset = point - middle;
            spread += (offset.x * offset.x) - (offset.y * offset.y);
            skew += 2 * offset.x * offset.y;
        }
        return std::atan2(skew, spread) * 90 / pi;
    }
};

struct Desktop {
    TempDir folder;
    std::optional<ServerProcess> server{folder / "data"};
    std::string address = server->address();

    // OpenAL is given no driver, which is how a machine without an audio device looks.
    [[nodiscard]] std::unique_ptr<Process> start(Words flags) const {
        flags.insert(flags.begin(), {program("tickline-client"), address, "--fps", "20"});
        return std::make_unique<Process>(flags,
                                         Words{"DISPLAY=" + display(), "ALSOFT_DRIVERS=none",
                                               "XDG_STATE_HOME=" + (folder / "state").string(),
                                               "XDG_CACHE_HOME=" + (folder / "cache").string()});
    }

    [[nodiscard]] sf::Image screenshot(const std::string& script, Words flags) const {
        write_file(folder / "inputs.txt", script);
        flags.insert(flags.end(),
                     {"--inputs", folder / "inputs.txt", "--screenshot", folder / "shot.png"});
        const auto client = start(flags);
        const int status = client->wait();
        INFO(client->err());
        REQUIRE(status == 0);
        CHECK_THAT(client->err(),
                   ContainsSubstring("without sound") && !ContainsSubstring("warning"));
        sf::Image image;
        REQUIRE(image.loadFromFile(folder / "shot.png"));
        return image;
    }

    void write_bar(const std::string& file, unsigned length, sf::Color colour) const {
        sf::Image image;
        image.create(length, 3, colour);
        REQUIRE(image.saveToFile(folder / file));
    }
};

}  // namespace

TEST_CASE_METHOD(Desktop, "a ship's child is drawn at its turned offset, with the ship's tilt") {
    write_bar("hull.png", 20, sf::Color::Green);
    write_bar("charge.png", 24, sf::Color::Magenta);
    write_file(folder / "manifest.json", R"({"version": 1, "sprites": {
        "ship/ship": {"sheet": "hull.png"}, "ship/charge": {"sheet": "charge.png"},
        "ship/shot": {"sheet": "nothing.png"}}})");
    write_bar("nothing.png", 1, sf::Color::Transparent);
    Words flags{"--level", "ship", "--size", "960x540", "--assets", folder.path()};
    const bool predict = GENERATE(true, false);
    if (!predict) flags.emplace_back("--no-predict");
    CAPTURE(predict);

    const sf::Image image = screenshot("70 right+fire\n", flags);
    const Blob hull{image, sf::Color::Green};
    const Blob charge{image, sf::Color::Magenta};
    CHECK(hull.degrees() == Approx(5).margin(1));
    CHECK(charge.degrees() == Approx(5).margin(1));
    CHECK(hull.centre().x > 150);  // It began at 75, and the view is at half size.
    const sf::Vector2f offset = charge.centre() - hull.centre();
    CHECK(offset.x == Approx(99.62 / 2).margin(1.5));
    CHECK(offset.y == Approx(8.72 / 2).margin(1.5));
}

TEST_CASE_METHOD(Desktop, "the platformer is drawn in whole pixels in a window of any size") {
    const sf::Image image = screenshot("30 right\n", {"--size", "901x655"});
    REQUIRE(image.getSize() == sf::Vector2u{901, 655});
    CHECK(image.getPixel(49, 300) == sf::Color::Black);
    CHECK(image.getPixel(50, 300) != sf::Color::Black);
    CHECK(image.getPixel(450, 627) == sf::Color::Black);

    const sf::Color fur{0xFFE9C4FF};
    CHECK(Blob{image, fur}.points.size() > 100);  // The HUD's icon alone has fewer.
    CHECK_FALSE(Blob{image, sf::Color{player_colour(0)}}.points.empty());

    // Down a column of scenery, each of the view's rows is two equal rows of the window.
    int uneven = 0;
    int changes = 0;
    for (unsigned y = 27 + 200; y < 27 + 598; y += 2) {
        uneven += image.getPixel(840, y) != image.getPixel(840, y + 1) ? 1 : 0;
        changes += image.getPixel(840, y) != image.getPixel(840, y + 2) ? 1 : 0;
    }
    CHECK(uneven == 0);
    CHECK(changes > 20);
}

TEST_CASE_METHOD(Desktop, "a damaged sheet ends the client with its path") {
    std::filesystem::create_directories(folder / "art/platformer");
    write_file(folder / "art/platformer/player.png", "not a picture");
    const auto client = start({"--assets", folder / "art"});
    CHECK(client->wait() == 1);
    CHECK_THAT(client->err(), ContainsSubstring(folder / "art/platformer/player.png"));
}

TEST_CASE_METHOD(Desktop, "a refused join ends with the server's reason") {
    const auto client = start({"--level", "nowhere"});
    CHECK(client->wait() == 1);
    CHECK_THAT(client->err(), ContainsSubstring("(--level)"));
}

TEST_CASE_METHOD(Desktop, "a level that comes too late for its room is not ignored in silence") {
    const auto first = start({"--size", "100x100"});
    first->await("Joined");
    start({"--size", "100x100", "--level", "ship"})->await("already playing arena");
}

TEST_CASE_METHOD(Desktop, "clients that start together all join, and Ctrl-C ends them cleanly") {
    std::array<std::unique_ptr<Process>, 3> clients;
    for (auto& client : clients) client = start({"--name", "Zoë", "--size", "100x100"});
    for (const auto& client : clients) client->await("as Zoë");
    for (const auto& client : clients) {
        client->signal(SIGINT);
        CHECK(client->wait() == 0);
    }
}

TEST_CASE_METHOD(Desktop, "no secret goes to a server whose key has changed, until --key says so") {
    const Words secret{"--size", "100x100", "--room", "ours", "--password", "sesame"};
    start(secret)->await("Joined");
    server.reset();
    server.emplace(folder / "other data", Words{"--listen", address});
    const std::string key = server->announced("Key fingerprint:");
    CHECK_THAT(server->await("To join:"), ContainsSubstring(address + " --key " + key));

    const auto refuses = [&](const Words& flags) {
        const auto client = start(flags);
        CHECK(client->wait() == 1);
        CHECK_THAT(client->err(),
                   ContainsSubstring("was not sent") && ContainsSubstring("--key " + key));
    };
    refuses(secret);
    const auto open = start({"--size", "100x100"});
    open->await("Joined");
    CHECK_THAT(open->err(), ContainsSubstring("has changed"));
    refuses({"--token", "a.b.c"});
    server->await("main");
    CHECK_THAT(server->err(), !ContainsSubstring("ours"));

    Words trusting = secret;
    trusting.insert(trusting.end(), {"--key", key});
    start(trusting)->await("Joined");
    start(secret)->await("Joined");
}

TEST_CASE_METHOD(Desktop, "a window takes the seat of one that was killed, not of one that runs") {
    const std::filesystem::path tickets = folder / "state/tickline-client/tickets";
    const Words flags{"--size", "100x100"};
    const auto first = start(flags);
    first->await("as Player 1");
    auto second = start(flags);
    second->await("as Player 2");
    const std::string ticket = read_file(tickets / "1");
    // A spectator's picture takes half a second, by when the second window has played.
    REQUIRE(start({"--spectate", "--screenshot", folder / "shot.png"})->wait() == 0);

    second.reset();
    const auto private_join = start({"--password", "hush", "--screenshot", folder / "shot.png"});
    CHECK(private_join->wait() == 1);
    CHECK_THAT(private_join->err(), ContainsSubstring("has no password"));
    second = start(flags);
    second->await("as Player 2");
    CHECK(read_file(tickets / "1") == ticket);
    second->signal(SIGINT);
    CHECK(second->wait() == 0);
    CHECK_FALSE(std::filesystem::exists(tickets / "1"));
}

TEST_CASE_METHOD(Desktop, "the window draws a game with its server's art") {
    namespace fs = std::filesystem;
    fs::create_directories(folder / "game/bin");
    fs::create_directories(folder / "game/share/tickline/assets");
    fs::copy_file(program("tickline"), folder / "game/bin/server");
    fs::create_directory_symlink(levels_dir(), folder / "game/share/tickline/levels");
    write_bar("game/share/tickline/assets/hull.png", 20, sf::Color::Green);
    write_file(folder / "game/share/tickline/assets/manifest.json",
               R"({"version": 1, "sprites": {"ship/ship": {"sheet": "hull.png"}}})");
    Process other{{folder / "game/bin/server", "serve", "--data", folder / "game/data", "--listen",
                   "127.0.0.1:0", "--http", "127.0.0.1:0"}};
    address = other.await("Listening on UDP: ");

    const sf::Image image = screenshot("10 right\n", {"--level", "ship", "--size", "960x540"});
    CHECK(Blob{image, sf::Color::Green}.points.size() > 10);
    const fs::directory_iterator cached{folder / "cache/tickline/art"};
    CHECK(read_file(cached->path()) == read_file(folder / "game/share/tickline/assets/hull.png"));
}

TEST_CASE_METHOD(Desktop, "a host gathers a friend, talks, starts and leaves, all by real keys") {
    const auto window =
        start({"--room", "party", "--name", "Ada", "--gather", "--size", "400x300"});
    window->await("Joined");
    xdotool({"search", "--sync", "--onlyvisible", "--name", "party - Tickline", "windowfocus",
             "--sync"});
    Guest bo{*server, {.room = "party", .name = "Bo"}};
    REQUIRE(bo.until([&] { return tickline_get_member(bo, 1) != nullptr; }));
    CHECK(tickline_get_member(bo, 0)->host == 1);

    xdotool({"type", "twas a wait"});
    xdotool({"key", "Return"});
    REQUIRE(bo.until([&] { return bo.has_read("Ada: was a wait\n"); }));
    CHECK(tickline_get_member(bo, 0)->ready == 0);
    xdotool({"key", "Return"});
    REQUIRE(bo.until([&] { return tickline_get_member(bo, 0)->ready == 1; }));
    tickline_ask(bo, TICKLINE_ASK_READY, nullptr);
    REQUIRE(bo.until([&] { return tickline_get_frame(bo)->starts_in > 0; }));
    REQUIRE(bo.until([&] { return tickline_get_frame(bo)->starts_in == 0 && bo.body("Ada"); }));

    const float start = bo.body("Ada")->x;
    xdotool({"keydown", "d"});
    CHECK(bo.until([&] { return bo.body("Ada") && bo.body("Ada")->x > start + 5; }));
    xdotool({"keyup", "d", "key", "Escape", "Escape", "g", "Down", "Return"});
    REQUIRE(bo.until([&] { return bo.has_read("Ada: Hello!"); }));
    xdotool({"key", "Escape", "Up", "Return"});
    CHECK(window->wait() == 0);
}

TEST_CASE("without a display the client says so") {
    Process client{{program("tickline-client"), "127.0.0.1:9"}, {"DISPLAY"}};
    CHECK(client.wait() == 1);
    CHECK_THAT(client.err(), ContainsSubstring("no display"));
}

TEST_CASE("a wrong flag is named, with status 2") {
    const Words flag =
        GENERATE(Words{"--size", "big"}, Words{"--key", "12"}, Words{"--loss", "101"},
                 Words{"--bind", "jump=nokey"}, Words{"--screenshot", "a.txt"},
                 Words{"--create", "--existing"}, Words{"--gather", "--mute"});
    Process client{{program("tickline-client"), flag[0], flag[1]}, {"DISPLAY"}};
    CHECK(client.wait() == 2);
    CHECK_THAT(client.err(), ContainsSubstring(flag[0]));
}

}  // namespace tickline::test
