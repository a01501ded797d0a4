#include "render-client/ui.hpp"

#include <algorithm>

#include "tests/render-client/events.hpp"
#include "tests/render-client/fixtures.hpp"

namespace tickline::render {
namespace {

using namespace std::chrono_literals;
using Key = sf::Keyboard;
using Requests = std::vector<Request>;
using Wish = Request::Kind;

Widget ware(std::string text, std::string command) {
    return {.kind = Widget::Kind::button,
            .place = Widget::Place::bottom,
            .text = std::move(text),
            .command = std::move(command),
            .beside = true};
}

// Ada at her window, in a room with Bo and a bot.
struct Seated {
    RoomView room{.joined = true,
                  .slot = 0,
                  .help = "Take the flag.\nfire (shoot): at the pointer.",
                  .input = {{"right", "fire"}, {{"aim", AxisSource::pointer_x, 0, 500}}},
                  .roster = {{.slot = 0, .name = "Ada", .team = {"Red", 0xFF0000FF}},
                             {.slot = 1, .name = "Bo"},
                             {.slot = 2, .name = "Bolt", .bot = true}}};
    Ui ui{{}};
    Screen screen{stock_manifest(), false};
    Time now = Time{} + 1h;
    Requests asked;
    bool game_got_keys = false;

    Seated() {
        screen.begin({.slot = 0});
        screen.update({}, {}, 0s);
        follow();
    }
    void follow() {
        ui.follow(room, now);
        screen.compose({800, 600}, ui.extras(now));
    }
    void send(const sf::Event& event) {
        for (const Request& request : ui.handle(event, screen.targets())) asked.push_back(request);
        game_got_keys = game_got_keys || ui.input({}).buttons != 0;
        screen.compose({800, 600}, ui.extras(now));
    }
    void tap(Key::Key code, char32_t character = 0) {
        send(key(code));
        sf::Event text = event_of(sf::Event::TextEntered);
        text.text = {character};
        if (character != 0) send(text);
        send(key(code, false));
    }
    void tap_pad(unsigned button) {
        for (const auto type :
             {sf::Event::JoystickButtonPressed, sf::Event::JoystickButtonReleased}) {
            sf::Event event = event_of(type);
            event.joystickButton = {0, button};
            send(event);
        }
    }
    void nudge_pad(sf::Joystick::Axis axis) {
        for (const float position : {100.0F, 0.0F}) {
            sf::Event event = event_of(sf::Event::JoystickMoved);
            event.joystickMove = {0, axis, position};
            send(event);
        }
    }
    void click_on(const Request& request) {
        const auto target = std::ranges::find(screen.targets(), request, &Target::request);
        REQUIRE(target != screen.targets().end());
        const sf::Vector2i at{target->area.left + 5, target->area.top + 5};
        send(click(at));
        send(click(at, false));
    }
    [[nodiscard]] bool shows(const std::string& text) const {
        return std::ranges::count(ui.extras(now).cells, text, &Cell::text) != 0;
    }
    void host(bool gathering) {
        room.roster[0].host = true;
        room.party = {.gathering = gathering, .levels = {"arena", "ship"}};
        follow();
    }
};

}  // namespace

TEST_CASE_METHOD(Seated, "typing presses no game keys, and none of the window's") {
    send(key(Key::Right));
    CHECK(std::exchange(game_got_keys, false));
    asked.clear();
    tap(Key::T, 't');
    tap(Key::D, 'd');
    tap(Key::Space, ' ');
    tap(Key::X, 'x');
    tap(Key::Backspace, '\b');
    tap(Key::M, 'm');
    tap(Key::Unknown, U'ë');
    tap(Key::Unknown, 0xD800);
    tap(Key::Enter, '\r');
    CHECK(asked == Requests{{Wish::chat, "d më"}});
    CHECK_FALSE(game_got_keys);
    CHECK_FALSE(ui.typing());
    tap(Key::Space, ' ');
    CHECK(game_got_keys);
}

TEST_CASE_METHOD(Seated, "a message can go to the team, is bounded, and can be given up") {
    tap(Key::T, 't');
    tap(Key::A, 'a');
    tap(Key::Escape, 27);
    CHECK_FALSE(ui.extras(now).menu);
    tap(Key::Y, 'y');
    for (int i = 0; i < 205; ++i) tap(Key::A, 'a');
    tap(Key::Enter, '\r');
    CHECK(asked == Requests{{Wish::team_chat, std::string(200, 'a')}});
}

TEST_CASE_METHOD(Seated, "a gamepad alone reaches a quick phrase") {
    tap_pad(7);
    nudge_pad(sf::Joystick::PovY);
    nudge_pad(sf::Joystick::PovX);
    tap_pad(0);
    nudge_pad(sf::Joystick::Y);
    tap_pad(0);
    CHECK(asked == Requests{{Wish::chat, "Hello!"}});
    CHECK_FALSE(ui.extras(now).menu);
    CHECK_FALSE(game_got_keys);
}

TEST_CASE_METHOD(Seated, "Escape opens a menu, and only that leaves the match") {
    tap(Key::Escape);
    CHECK(shows("Menu"));
    CHECK_FALSE(shows("Restart the match"));
    tap(Key::Escape);
    CHECK_FALSE(shows("Menu"));
    CHECK(asked.empty());
    tap(Key::Escape);
    tap(Key::Up);
    tap(Key::Enter);
    CHECK(asked == Requests{{Wish::action, "quit"}});
}

TEST_CASE_METHOD(Seated, "help is one key away, with the goal and the keys") {
    CHECK(shows("[f1] help"));
    tap(Key::F1);
    CHECK(shows("Take the flag."));
    CHECK(shows("shoot"));
    CHECK(shows("space, pad 0, mouse left"));
    tap(Key::F1);
    CHECK_FALSE(shows("Take the flag."));
}

TEST_CASE_METHOD(Seated, "a game's button takes a click, a key or a gamepad, and fires no shot") {
    room.widgets = {ware("Boots", "buy boots"), ware("Armour", ""), ware("Ammo", "buy ammo")};
    follow();
    SECTION("mouse") {
        click_on({});
        click_on({Wish::command, "buy ammo"});
    }
    SECTION("keyboard, while the shop changes") {
        tap(Key::B);
        tap(Key::Right);
        room.widgets[1].command = "buy armour";
        follow();
        tap(Key::Space);
    }
    SECTION("gamepad") {
        tap_pad(9);
        nudge_pad(sf::Joystick::X);
        tap_pad(0);
    }
    CHECK(asked == Requests{{Wish::command, "buy ammo"}});
    CHECK_FALSE(game_got_keys);
    send(click({400, 300}));
    CHECK(game_got_keys);
}

TEST_CASE_METHOD(Seated, "a gathering room lists who is there, and its start closes every menu") {
    host(true);
    CHECK(shows("Bo"));
    CHECK(shows("host, not ready"));
    tap(Key::Enter);
    room.roster[0].ready = true;
    follow();
    tap(Key::Enter);
    click_on({Wish::list_levels});
    click_on({Wish::pick_level, "ship"});
    click_on({Wish::start});
    CHECK(asked ==
          Requests{{Wish::ready}, {Wish::not_ready}, {Wish::pick_level, "ship"}, {Wish::start}});
    tap(Key::Escape);
    host(false);
    CHECK_FALSE(ui.extras(now).menu);
}

TEST_CASE_METHOD(Seated, "the host mutes, removes after a second question, and turns chat off") {
    host(false);
    tap(Key::Escape);
    click_on({Wish::chat_off});
    click_on({Wish::list_players});
    CHECK_FALSE(shows("Bolt"));
    click_on({Wish::mute, "Bo"});
    follow();
    click_on({Wish::unmute, "Bo"});
    click_on({Wish::confirm_removal, "Bo"});
    click_on({Wish::remove, "Bo"});
    CHECK(
        asked ==
        Requests{{Wish::chat_off}, {Wish::mute, "Bo"}, {Wish::unmute, "Bo"}, {Wish::remove, "Bo"}});
}

TEST_CASE_METHOD(Seated, "a spectator takes a seat from the menu") {
    room.slot = no_slot;
    follow();
    tap(Key::Escape);
    click_on({Wish::take_seat});
    CHECK(asked == Requests{{Wish::take_seat}});
}

TEST_CASE_METHOD(Seated, "the feed keeps chat over a burst of remarks, and clears with time") {
    room.lines.push_back(
        {.number = 1, .kind = FeedLine::Kind::chat, .text = "hi", .speaker = "Bo"});
    for (std::uint64_t n = 2; n < 10; ++n) room.lines.push_back({.number = n, .text = "boom"});
    follow();
    REQUIRE(ui.extras(now).feed.size() == 4);
    CHECK(ui.extras(now).feed.front().text == "hi");
    CHECK(ui.extras(now).feed.back().number == 9);
    CHECK(ui.extras(now + 11s).feed.empty());
    tap(Key::T, 't');
    CHECK(ui.extras(now + 11s).feed.size() == 9);
}

}  // namespace tickline::render
