#include "render-client/autopilot.hpp"
#include "tests/render-client/events.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::render {
namespace {

using Names = std::vector<std::string>;

const InputLayout runner{{"left", "right", "jump", "fire"}};
const InputLayout shooter{{"push"},
                          {{"x", AxisSource::stick_x},
                           {"aim_x", AxisSource::pointer_x, 0, 500},
                           {"aim_y", AxisSource::pointer_y, 0, 500}}};

sf::Event stick(float position) {
    sf::Event event = event_of(sf::Event::JoystickMoved);
    event.joystickMove = {1, sf::Joystick::X, position};
    return event;
}

Controls controls_for(const InputLayout& layout, const Bindings& chosen = {}) {
    Controls controls{chosen};
    controls.set_layout(layout);
    return controls;
}

}  // namespace

TEST_CASE("a button stays held while any of its keys is") {
    Controls controls = controls_for(runner);
    CHECK(controls.handle(key(sf::Keyboard::Space)) == Names{"jump"});
    controls.handle(key(sf::Keyboard::Z));
    controls.handle(key(sf::Keyboard::Unknown));
    controls.handle(key(sf::Keyboard::Space, false));
    CHECK(controls.input({}).buttons == 0b0100);
    controls.handle(key(sf::Keyboard::Z, false));
    CHECK(controls.input({}).buttons == 0);
}

TEST_CASE("losing focus releases everything, and the gamepad counts only once it is back") {
    Controls controls = controls_for(runner);
    controls.handle(key(sf::Keyboard::X));
    controls.handle(stick(-90));
    CHECK(controls.input({}).buttons == 0b1001);
    controls.handle(event_of(sf::Event::LostFocus));
    controls.handle(stick(90));
    CHECK(controls.input({}).buttons == 0);
    controls.handle(event_of(sf::Event::GainedFocus));
    controls.handle(stick(95));
    CHECK(controls.input({}).buttons == 0b0010);
}

TEST_CASE("unplugging a gamepad releases its buttons") {
    Controls controls = controls_for(runner);
    sf::Event event = event_of(sf::Event::JoystickButtonPressed);
    event.joystickButton = {1, 0};
    controls.handle(event);
    CHECK(controls.holds("jump"));
    event.type = sf::Event::JoystickDisconnected;
    event.joystickConnect = {1};
    controls.handle(event);
    CHECK_FALSE(controls.holds("jump"));
}

TEST_CASE("a stick axis follows the gamepad beyond its dead zone, or the keys") {
    Controls controls = controls_for(shooter);
    controls.handle(stick(15));
    CHECK(controls.input({}).axes[0] == 0);
    controls.handle(stick(60));
    CHECK(controls.input({}).axes[0] == 64);
    controls.handle(stick(0));
    controls.handle(key(sf::Keyboard::A));
    CHECK(controls.input({}).axes[0] == -127);
}

TEST_CASE("a pointer axis gives world pixels within its range") {
    Controls controls = controls_for(shooter);
    sf::Event click = event_of(sf::Event::MouseButtonPressed);
    click.mouseButton = {sf::Mouse::Left, 160, 5};
    controls.handle(click);
    const Input input =
        controls.input({.area = {100, 50, 1200, 900}, .scale = 3, .camera = {40, 0}});
    CHECK(input == Input{.buttons = 1, .axes = {0, 60, 0}});
}

TEST_CASE("each button of a game that the client has never seen gets a key of its own") {
    InputLayout layout;
    for (std::size_t i = 0; i < max_buttons; ++i) layout.buttons.push_back("b" + std::to_string(i));
    const Bindings bindings = complete_bindings({}, layout);
    std::set<std::string> keys;
    for (const std::string& button : layout.buttons) keys.insert(bindings.at(button).at(0));
    CHECK(keys.size() == max_buttons);
}

TEST_CASE("a rebound key does only its new job") {
    Bindings chosen;
    parse_binding("Jump = X, Left_Shift", chosen);
    Controls controls = controls_for(runner, chosen);
    CHECK(controls.handle(key(sf::Keyboard::X)) == Names{"jump"});
    CHECK(controls.handle(key(sf::Keyboard::LShift)) == Names{"jump"});
    CHECK(controls.handle(key(sf::Keyboard::Space)).empty());
    CHECK_THROWS_WITH(parse_binding("jump=spcae", chosen), ContainsSubstring("mean \"space\""));
    CHECK_THROWS_WITH(parse_binding("jump", chosen), ContainsSubstring("ACTION=KEYS"));
}

TEST_CASE("a bindings file takes a name or a list, and its mistakes have a line") {
    const test::TempDir folder;
    const auto file = folder / "keys.toml";
    test::write_file(file,
                     "\xEF\xBB\xBFjump = [\"Up\", \"pad_3\"]\r\n\r\nfire = \"f\"\r\nquit = []");
    CHECK(load_bindings(file) ==
          Bindings{{"jump", {"up", "pad_3"}}, {"fire", {"f"}}, {"quit", {}}});
    test::write_file(file, "jump = \"z\"\nfire = 4\n");
    CHECK_THROWS_WITH(load_bindings(file), ContainsSubstring("keys.toml:2: expected a name"));
}

TEST_CASE("a script and the keys combine, and a tap between two ticks counts once") {
    const bool linger = GENERATE(false, true);
    Autopilot pilot{parse_script("2 right", runner), runner, linger};
    pilot.hold({.buttons = 0b0100});
    pilot.hold({});
    CHECK(pilot.next(70).buttons == 0b0110);
    CHECK_FALSE(pilot.finished());
    CHECK(pilot.next(71).buttons == 0b0010);
    CHECK(pilot.finished());
    CHECK(pilot.next(72).buttons == (linger ? 0b0010 : 0));
    CHECK(pilot.last_tick() == 71);
    CHECK(combine({.axes = {9, 9, 0}}, {.axes = {-127, 5, 5}}, shooter) ==
          Input{.axes = {-127, 9, 5}});
}

TEST_CASE("ticks that a stall skips neither stretch a line of the script nor lose one") {
    Autopilot pilot{parse_script("5 right\n1 jump\n1 left", runner), runner, false};
    CHECK(pilot.next(10).buttons == 0b0010);
    CHECK(pilot.next(14).buttons == 0b0010);
    CHECK(pilot.next(15).buttons == 0b0100);
    CHECK(pilot.next(30).buttons == 0b0001);
}

}  // namespace tickline::render
