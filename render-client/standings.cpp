#include "render-client/standings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace tickline::render {
namespace {

constexpr int row_height = 12;

void draw_row(Overlay& overlay, const Standing& row, sf::Vector2i at, int width, Slot own) {
    if (row.slot == own) overlay.fill({at.x, at.y + 1, width, row_height}, 0xFFFFFF28);
    const float opacity = row.connected && row.status != PlayerStatus::out ? 1 : 0.5F;
    const Colour colour = row.status == PlayerStatus::finished ? accent_colour : white;
    const std::string score = std::to_string(row.score);
    const int name_width = width - 28 - overlay.font().width(score);
    overlay.text(std::to_string(row.rank), {at.x + 17, at.y}, {1, muted_colour, Align::right});
    overlay.text(overlay.font().shortened(row.name, name_width), {at.x + 20, at.y},
                 {.colour = faded(player_colour(row.slot), opacity)});
    overlay.text(score, {at.x + width - 4, at.y}, {1, faded(colour, opacity), Align::right});
}

}  // namespace

std::vector<Standing> standings(const Scene& scene, const std::vector<RosterEntry>& roster,
                                Slot own, std::size_t count) {
    std::vector<PlayerView> players = scene.players;
    std::ranges::sort(players, std::ranges::greater{}, [](const PlayerView& player) {
        return std::tuple{player.status == PlayerStatus::finished, player.score, -player.slot};
    });
    std::vector<Standing> rows;
    int rank = 0;
    for (const PlayerView& player : players) {
        ++rank;
        if (rows.size() == count) {
            if (player.slot != own || rows.empty()) continue;
            rows.pop_back();
        }
        const auto entry = std::ranges::find(roster, player.slot, &RosterEntry::slot);
        rows.push_back({rank, player.slot, name_of(player.slot, roster), player.score,
                        player.status, entry == roster.end() || entry->connected});
    }
    return rows;
}

void draw_leaders(Overlay& overlay, const Scene& scene, const std::vector<RosterEntry>& roster,
                  Slot own) {
    constexpr int width = 104;
    const auto rows = standings(scene, roster, own, 6);
    if (rows.empty()) return;
    const std::size_t others = scene.players.size() - rows.size();
    const int lines = static_cast<int>(rows.size()) + (others > 0 ? 1 : 0);
    sf::Vector2i at{overlay.width() - width - 5, 6};
    overlay.panel({at.x, at.y - 1, width, (lines * row_height) + 4});
    for (const Standing& row : rows) {
        draw_row(overlay, row, at, width, own);
        at.y += row_height;
    }
    if (others == 0) return;
    overlay.text(fmt::format("and {} more", others), {at.x + 20, at.y}, {.colour = muted_colour});
}

void draw_table(Overlay& overlay, std::string_view title, const Scene& scene,
                const std::vector<RosterEntry>& roster, Slot own) {
    constexpr int heading = 34;
    const int players = static_cast<int>(scene.players.size());
    const int max_lines = std::max(1, (overlay.height() - heading - 70) / row_height);
    const int columns =
        std::max(1, std::min((players + max_lines - 1) / max_lines, overlay.width() / 112));
    const int lines = std::min(max_lines, (players + columns - 1) / columns);
    const int column_width = columns == 1 ? 200 : 110;
    const int capacity = lines * columns;
    const auto rows = standings(scene, roster, own, static_cast<std::size_t>(capacity));

    const sf::Vector2i size{(columns * column_width) + 8, heading + (lines * row_height) + 8};
    const sf::Vector2i corner = (sf::Vector2i{overlay.width(), overlay.height()} - size) / 2;
    overlay.panel({corner, size});
    overlay.text(overlay.font().shortened(title, (size.x / 2) - 4),
                 {overlay.width() / 2, corner.y + 2}, {2, accent_colour, Align::centre});
    int index = 0;
    for (const Standing& row : rows) {
        const sf::Vector2i cell{index / lines * column_width, index % lines * row_height};
        draw_row(overlay, row, corner + cell + sf::Vector2i{4, heading}, column_width, own);
        ++index;
    }
}

}  // namespace tickline::render
