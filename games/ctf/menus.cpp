// What players read and press, and what their presses do.

#include <fmt/format.h>

#include "games/ctf/game.hpp"

namespace tickline::ctf {
namespace {

using Place = Widget::Place;

constexpr Colour gold = 0xFFE566FF;

bool may_shop(const Body& body, const Level& level) {
    return body.down > 0 || contains(level.bases[body.side], body.at);
}

bool may_buy(const Body& body, std::size_t ware) {
    return !body.has(static_cast<Gear>(ware)) && body.coins >= wares[ware].price;
}

// Friends may all take one side, for as long as bots can make up the other. Nobody switches twice
// in a round, or that would be a way to spy.
bool may_switch(const World& world, const Soldier& soldier) {
    return !soldier.switched && 2 * headcount(world, other(soldier.body.side), false) <
                                    headcount(world, 0) + headcount(world, 1);
}

void show_score(const World& world, std::vector<Widget>& widgets) {
    const auto [red, blue] = world.round.captures;
    const int left = std::max(
        0, (world.settings.minutes * 60) - static_cast<int>(world.round.ticks / ticks_per_second));
    widgets.push_back({.text = fmt::format("Red {}", red), .colour = side_colours[0]});
    widgets.push_back({.text = fmt::format("{}:{:02}", left / 60, left % 60), .beside = true});
    widgets.push_back(
        {.text = fmt::format("Blue {}", blue), .colour = side_colours[1], .beside = true});
}

void show_shop(const World& world, const Soldier& soldier, std::vector<Widget>& widgets) {
    const Body& body = soldier.body;
    const auto button = [&](std::string text, Colour colour, std::string command, bool beside) {
        widgets.push_back({.kind = Widget::Kind::button,
                           .place = Place::bottom,
                           .text = std::move(text),
                           .colour = colour,
                           .command = std::move(command),
                           .beside = beside});
    };
    for (std::size_t i = 0; i < classes.size(); ++i) {
        const std::string name = classes[i].name;
        button(name, i == body.kind ? gold : white, "class " + name, i > 0);
    }
    button(fmt::format("Join {}", side_names[other(body.side)]), side_colours[other(body.side)],
           may_switch(world, soldier) ? "switch" : "", true);
    for (std::size_t i = 0; i < wares.size(); ++i) {
        const std::string name = wares[i].name;
        const bool owned = body.has(static_cast<Gear>(i));
        button(owned ? name : fmt::format("{} ${}", name, wares[i].price), owned ? gold : white,
               may_buy(body, i) ? "buy " + name : "", i > 0);
    }
}

// The best five, and the viewer.
void show_scoreboard(const World& world, const Soldier& viewer, std::vector<Widget>& widgets) {
    const auto row = [&](Colour colour, const std::array<std::string, 4>& cells) {
        for (const std::string& cell : cells) {
            widgets.push_back({.place = Place::centre,
                               .text = cell,
                               .colour = colour,
                               .beside = &cell != cells.data()});
        }
    };
    std::vector<const Soldier*> ranked;
    for (const Soldier& soldier : world.soldiers) {
        if (soldier.present) ranked.push_back(&soldier);
    }
    std::ranges::sort(ranked, {}, [](const Soldier* it) { return std::pair{-it->body.score, it}; });
    row(white,
        {fmt::format("Back in {}", (viewer.body.down + 59) / 60), "Score", "Kills", "Falls"});
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
        const Soldier& it = *ranked[rank];
        if (rank >= 5 && &it != &viewer) continue;
        row(side_colours[it.body.side], {it.name, std::to_string(it.body.score),
                                         std::to_string(it.kills), std::to_string(it.deaths)});
    }
}

}  // namespace

void Game::show(const World& world, const Level& level, Slot viewer, std::vector<Widget>& widgets) {
    show_score(world, widgets);
    if (viewpoint(world, level, viewer) == public_viewpoint || world.round.results > 0) return;
    const Soldier& soldier = world.soldiers[viewer];
    const Body& body = soldier.body;
    const bool carries = world.round.flags[other(body.side)].carrier == viewer;
    const bool robbed = !world.round.flags[body.side].home();
    if (may_shop(body, level)) {
        show_shop(world, soldier, widgets);
    } else if (carries || robbed) {
        widgets.push_back({.place = Place::bottom,
                           .text = robbed ? "Get your flag back!" : "Bring it to your flag!",
                           .colour = gold});
    }
    if (body.down > 0) show_scoreboard(world, soldier, widgets);
}

// A client may send anything at any time, so a greyed-out button is checked again here.
void Game::command(World& world, const Level& level, Slot slot, std::string_view text,
                   Events& events) {
    if (viewpoint(world, level, slot) == public_viewpoint) return;
    Soldier& soldier = world.soldiers[slot];
    Body& body = soldier.body;
    const auto answer = [&](std::string line) { events.say(std::move(line), {.player = slot}); };
    if (world.round.results > 0) return answer("Wait for the next round.");
    if (!may_shop(body, level)) return answer("Go to your base for that.");

    if (text == "switch") {
        if (soldier.switched) return answer("You have changed teams in this round already.");
        if (!may_switch(world, soldier)) return answer("That team is full.");
        soldier.switched = true;
        knock_down(world, slot);
        body.side = other(body.side);
        return events.say(fmt::format("{} joined {}", soldier.name, side_names[body.side]), {},
                          side_colours[body.side]);
    }
    for (std::size_t i = 0; i < classes.size(); ++i) {
        if (text != fmt::format("class {}", classes[i].name)) continue;
        body.kind = static_cast<std::uint8_t>(i);
        return;
    }
    for (std::size_t i = 0; i < wares.size(); ++i) {
        if (text != fmt::format("buy {}", wares[i].name)) continue;
        if (!may_buy(body, i)) return answer("You have that already, or too few coins.");
        body.coins = static_cast<std::uint8_t>(body.coins - wares[i].price);
        body.gear = static_cast<std::uint8_t>(body.gear | (1U << i));
        return sound(events, Sound::buy, slot);
    }
    answer("There is no such command.");
}

}  // namespace tickline::ctf
