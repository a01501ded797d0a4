#include "render-client/standings.hpp"

#include <algorithm>
#include <tuple>

#include "render-client/layout.hpp"

namespace tickline::render {
namespace {

bool has_finished(const Standing& row) {
    return row.status == PlayerStatus::finished;
}

std::string tags_of(const Standing& row) {
    std::string tags = row.player.team.name;
    const auto add = [&](bool applies, const char* tag) {
        if (applies) tags += (tags.empty() ? "" : ", ") + std::string{tag};
    };
    add(row.player.bot, "bot");
    add(row.player.host, "host");
    add(!row.player.connected, "away");
    add(has_finished(row), "finished");
    return tags;
}

}  // namespace

RosterEntry entry_of(Slot slot, const std::vector<RosterEntry>& roster) {
    const auto found = std::ranges::lower_bound(roster, slot, {}, &RosterEntry::slot);
    if (found != roster.end() && found->slot == slot && !found->name.empty()) return *found;
    return {slot, "Player " + std::to_string(slot + 1)};
}

Colour colour_of(const RosterEntry& player) {
    return player.team.colour != 0 ? player.team.colour : player_colour(player.slot);
}

std::vector<Standing> standings(const Scene& scene, const std::vector<RosterEntry>& roster) {
    std::vector<PlayerView> players = scene.players;
    std::ranges::sort(players, std::ranges::greater{}, [](const PlayerView& player) {
        return std::tuple{player.status == PlayerStatus::finished, player.score, -player.slot};
    });
    std::vector<Standing> rows;
    rows.reserve(players.size());
    for (const PlayerView& player : players) {
        rows.push_back({static_cast<int>(rows.size()) + 1, entry_of(player.slot, roster),
                        player.score, player.status});
    }
    return rows;
}

std::vector<Standing> standings(const RoundResults& results) {
    std::vector<Standing> rows;
    rows.reserve(results.rows.size());
    for (const RoundResults::Row& row : results.rows) {
        rows.push_back({static_cast<int>(rows.size()) + 1, row.player, row.score,
                        row.finished ? PlayerStatus::finished : PlayerStatus::playing});
    }
    return rows;
}

std::vector<Standing> best_of(std::vector<Standing> rows, std::size_t count, Slot own) {
    for (std::size_t i = count; count > 0 && i < rows.size(); ++i) {
        if (rows[i].player.slot == own) rows[count - 1] = rows[i];
    }
    rows.resize(std::min(count, rows.size()));
    return rows;
}

std::string reason_for_order(const std::vector<Standing>& rows) {
    if (rows.size() < 2) return {};
    if (std::ranges::is_sorted(rows, std::ranges::greater{}, &Standing::score)) {
        return "Highest score first.";
    }
    const auto merit = [](const Standing& row) { return std::pair{has_finished(row), row.score}; };
    return std::ranges::is_sorted(rows, std::ranges::greater{}, merit)
               ? "Those who finished come first, then the highest score."
               : "";
}

void add_table(Cells& cells, const std::vector<Standing>& rows, Slot own, const Font& font,
               sf::Vector2i room) {
    constexpr int block_width = 190;
    const auto max_lines = static_cast<std::size_t>(std::max(1, room.y / line_height));
    const auto max_blocks = static_cast<std::size_t>(std::max(1, room.x / block_width));
    const std::vector<Standing> shown = best_of(rows, max_lines * max_blocks, own);
    const std::size_t blocks = (shown.size() + max_lines - 1) / max_lines;
    const std::size_t lines = blocks == 0 ? 0 : (shown.size() + blocks - 1) / blocks;
    for (std::size_t line = 0; line < lines; ++line) {
        for (std::size_t i = line; i < shown.size(); i += lines) {
            const Standing& row = shown[i];
            const bool present = row.player.connected && row.status != PlayerStatus::out;
            const auto add = [&](std::string text, Colour colour, bool beside = true) {
                cells.push_back({.text = std::move(text),
                                 .colour = faded(colour, present ? 1 : 0.6F),
                                 .beside = beside,
                                 .marked = row.player.slot == own});
            };
            add(std::to_string(row.rank), muted_colour, i != line);
            add(font.shortened(row.player.name, blocks > 1 ? 66 : 150), colour_of(row.player));
            add(font.shortened(tags_of(row), blocks > 1 ? 56 : 130), muted_colour);
            add(std::to_string(row.score), has_finished(row) ? accent_colour : white);
        }
    }
    if (shown.size() == rows.size()) return;
    cells.push_back({.text = "and " + std::to_string(rows.size() - shown.size()) + " more",
                     .colour = muted_colour});
}

}  // namespace tickline::render
