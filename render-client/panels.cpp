#include "render-client/panels.hpp"

#include <algorithm>
#include <utility>

namespace tickline::render {
namespace {

Layout::Space space_in(const Overlay& overlay, const Panels::Content& content) {
    return {{overlay.width(), overlay.height()},
            content.hud / overlay.unit(),
            content.feed_lines * line_height,
            content.focus};
}

std::string speaker_of(const FeedLine& line) {
    if (line.speaker.empty()) return {};
    return line.speaker + (line.kind == FeedLine::Kind::team_chat ? " (team):" : ":");
}

Colour ink_of(const FeedLine& line) {
    if (line.kind == FeedLine::Kind::notice) return accent_colour;
    if (line.colour != 0) return line.colour;
    if (line.speaker.empty()) return white;
    return line.slot != no_slot ? player_colour(line.slot) : muted_colour;
}

}  // namespace

void Panels::arrange(Overlay overlay, const Content& content) {
    if (content.cells == cells_ && space_in(overlay, content) == space_) return;
    cells_ = content.cells;
    space_ = space_in(overlay, content);
    const int smallest = (overlay.unit() + 1) / 2;
    for (unit_ = overlay.unit();; --unit_) {
        overlay.set_unit(unit_);
        layout_ = lay_out(cells_, overlay.font(), space_in(overlay, content));
        if (!layout_.cramped || unit_ == smallest) return;
    }
}

void Panels::draw(Overlay overlay, const Content& content) {
    if (std::exchange(full_unit_, overlay.unit()) != overlay.unit()) space_ = {};
    arrange(overlay, content);
    overlay.set_unit(unit_);
    for (const sf::IntRect& panel : layout_.panels) overlay.panel(panel);
    targets_.clear();
    std::size_t buttons = 0;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        const bool focused = cells_[i].pressable() && buttons++ == content.focus;
        if (layout_.boxes[i].area.width > 0) draw_cell(overlay, i, focused, content.pointer);
    }
    for (const sf::Vector2i& at : layout_.more) {
        for (const int x : {-5, -1, 3}) overlay.fill({at.x + x, at.y, 2, 2}, accent_colour);
    }
    draw_feed(overlay, content.feed);
}

void Panels::draw_cell(Overlay& overlay, std::size_t index, bool focused, sf::Vector2i pointer) {
    const Cell& cell = cells_[index];
    const Layout::Box& box = layout_.boxes[index];
    const sf::IntRect& area = box.area;
    const sf::IntRect face{area.left, area.top + 1, area.width, area.height - 2};
    Colour colour = cell.colour;
    if (cell.marked)
        overlay.fill({area.left - 2, area.top, area.width + 4, area.height}, 0xFFFFFF28);
    if (cell.kind == Widget::Kind::bar) {
        overlay.bar(face, cell.fill, cell.colour);
        colour = white;
    } else if (cell.kind == Widget::Kind::button) {
        targets_.push_back({overlay.to_window(area), cell.request});
        const bool hovered = cell.pressable() && targets_.back().area.contains(pointer);
        overlay.fill(face, focused ? accent_colour : cell.pressable() ? 0x7C86B4FF : 0x3A3556FF);
        overlay.fill({face.left + 1, face.top + 1, face.width - 2, face.height - 2},
                     hovered || focused ? 0x565F96FF
                     : cell.pressable() ? 0x383A66FF
                                        : 0x272040FF);
        if (!cell.pressable()) colour = faded(colour, 0.55F);
    }
    const int line = line_height * cell.scale;
    int y =
        area.top + ((area.height - (static_cast<int>(box.lines.size()) * line)) / 2) - cell.scale;
    const int x = area.left + (area.width * static_cast<int>(box.align) / 2);
    for (const std::string& text : box.lines) {
        overlay.text(text, {x, y}, {cell.scale, colour, box.align});
        y += line;
    }
}

// Upward from the bottom left, for as long as nothing is in the way.
void Panels::draw_feed(Overlay& overlay, std::span<const FeedLine> feed) const {
    constexpr int left = screen_margin + 3;
    const int width = std::min(overlay.width() * 2 / 3, 300);
    int y = overlay.height() - screen_margin;
    for (const sf::IntRect& taken : layout_.lower) {
        if (taken.left < left + width) y = std::min(y, taken.top);
    }
    const Font& font = overlay.font();
    for (std::size_t i = feed.size(); i-- > 0;) {
        const std::string speaker = speaker_of(feed[i]);
        const auto lines =
            font.wrapped(speaker.empty() ? feed[i].text : speaker + ' ' + feed[i].text, width);
        for (std::size_t n = lines.size(); n-- > 0;) {
            y -= line_height;
            const sf::IntRect box{left - 3, y, font.width(lines[n]) + 6, line_height};
            const auto covers = [&](const sf::IntRect& taken) { return taken.intersects(box); };
            if (y < overlay.height() / 4 || std::ranges::any_of(layout_.upper, covers)) return;
            overlay.fill(box, faded(panel_colour, 0.6F));
            const bool named = n == 0 && !speaker.empty() && lines[0].starts_with(speaker);
            const std::string rest = lines[n].substr(named ? speaker.size() : 0);
            if (named) overlay.text(speaker, {left, y - 1}, {.colour = ink_of(feed[i])});
            overlay.text(rest, {left + (named ? font.width(speaker) - 1 : 0), y - 1},
                         {.colour = speaker.empty() ? ink_of(feed[i]) : white});
        }
    }
}

}  // namespace tickline::render
