#include "render-client/status.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace tickline::render {
namespace {

using Place = Widget::Place;

Cell bare(Place place, std::string text, Colour colour = white, int scale = 1) {
    return {
        .place = place, .text = std::move(text), .colour = colour, .scale = scale, .bare = true};
}

std::string ordinal(int number) {
    const int last = number % 100 / 10 == 1 ? 0 : number % 10;
    return std::to_string(number) + (last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

// A game says it in a line of its help that begins with "Out: ".
std::string what_comes_next(const std::string& help) {
    constexpr std::string_view start = "Out: ";
    std::istringstream lines{help};
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(start) || line.size() == start.size()) continue;
        line.erase(0, start.size());
        if (line[0] >= 'a' && line[0] <= 'z') line[0] = static_cast<char>(line[0] - 'a' + 'A');
        return line;
    }
    return "You play again when the game lets you back in, or in the next round.";
}

Cells table_of(const Status& status, const Font& font, sf::Vector2i room) {
    constexpr int other_text = 140;  // The heading, and the places above and below.
    const Scene& scene = status.frame.scene;
    const bool over = scene.phase == Phase::results;
    const RoundResults* results = over ? status.results : nullptr;
    const auto rows = results != nullptr && !results->rows.empty()
                          ? standings(*results)
                          : standings(scene, status.roster);
    Cells cells{{.text = over ? "Results" : "Players: " + std::to_string(rows.size()),
                 .colour = accent_colour,
                 .scale = 2}};
    if (results != nullptr && !results->verdict.empty()) {
        cells.push_back({.text = results->verdict});
    } else if (std::string reason = reason_for_order(rows); !reason.empty()) {
        cells.push_back({.text = std::move(reason), .colour = muted_colour});
    }
    add_table(cells, rows, status.frame.view.slot, font, {room.x, room.y - other_text});
    if (over) cells.push_back({.text = "Next round in " + std::to_string(scene.seconds_left)});
    return cells;
}

void add_headline(Cells& cells, const Status& status, bool game_speaks) {
    const Scene& scene = status.frame.scene;
    const bool out =
        status.frame.view.status == PlayerStatus::out && status.session.slot != no_slot;
    const auto headline = [&](std::string text) {
        cells.push_back(bare(Place::top, std::move(text), accent_colour, 2));
    };
    if (scene.phase == Phase::countdown) {
        headline("Round ends in " + std::to_string(scene.seconds_left));
    } else if (status.results != nullptr) {
        headline("Round over");
        cells.push_back(bare(Place::top, status.results->verdict));
    } else if (status.title && !out) {
        headline(status.session.stage.title);
    }
    if (out && !game_speaks) {
        headline("You are out");
        cells.push_back(bare(Place::top, what_comes_next(status.session.stage.help)));
    }
}

std::string footer_of(const Status& status) {
    const PlayerView& view = status.frame.view;
    if (!status.footer.empty()) return std::string{status.footer};
    if (status.session.slot == no_slot) {
        return view.slot == no_slot ? "Waiting for players"
                                    : "Watching " + entry_of(view.slot, status.roster).name;
    }
    return view.status == PlayerStatus::finished ? "Finished! Waiting for the others" : "";
}

// One short line in place of a list, which would cover the game.
void add_rank(Cells& cells, const Status& status) {
    const std::vector<Standing> rows = standings(status.frame.scene, status.roster);
    for (const Standing& row : rows) {
        if (row.player.slot != status.frame.view.slot || rows.size() < 2) continue;
        cells.push_back(
            bare(Place::top_right, ordinal(row.rank) + " of " + std::to_string(rows.size())));
    }
}

}  // namespace

Cells with_status(const Cells& game, const Status& status, const Font& font, sf::Vector2i room) {
    const bool over = status.frame.scene.phase == Phase::results;
    const auto in_centre = [](const Cell& cell) { return cell.place == Place::centre; };
    Cells cells;
    if (over || status.player_table) {
        cells = table_of(status, font, room);
    } else if (status.frame.starts_in > 0) {
        const auto seconds = static_cast<int>(std::ceil(status.frame.starts_in));
        cells.push_back(bare(Place::centre, std::to_string(seconds), accent_colour, 5));
    }
    if (!over) add_rank(cells, status);
    if (std::string footer = footer_of(status); !footer.empty() && !over) {
        cells.push_back(bare(Place::bottom, std::move(footer)));
    }
    // The list takes the place of what the game has in the middle, for as long as it is held.
    std::ranges::copy_if(game, std::back_inserter(cells), [&](const Cell& cell) {
        return !status.player_table || !in_centre(cell) || cell.pressable();
    });
    if (!over) add_headline(cells, status, std::ranges::any_of(game, in_centre));
    return cells;
}

}  // namespace tickline::render
