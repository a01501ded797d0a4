#include "render-client/layout.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace tickline::render {
namespace {

constexpr int padding = 3;  // Inside a panel.
constexpr int column_gap = 4;
constexpr int more_height = 5;

int sum_of(const std::vector<int>& lengths) {
    return std::accumulate(lengths.begin(), lengths.end(), 0);
}

// Cuts the longest until all fit.
std::vector<int> shared_out(std::vector<int> wanted, int total) {
    std::vector<int> rising = wanted;
    std::ranges::sort(rising);
    int left = std::max(total, 0);
    for (std::size_t i = 0; i < rising.size(); ++i) {
        const int even = left / static_cast<int>(rising.size() - i);
        if (rising[i] > even) {
            for (int& length : wanted) length = std::min(length, even);
            break;
        }
        left -= rising[i];
    }
    return wanted;
}

// Where three lengths start: at the beginning, as near the middle as they allow, and at the end.
std::array<int, 3> spread(const std::vector<int>& lengths, int total) {
    const int last = total - lengths[2];
    return {0, std::max(lengths[0], std::min((total - lengths[1]) / 2, last - lengths[1])), last};
}

int inset_of(const Cell& cell) {
    return cell.kind == Widget::Kind::label ? 0 : 10;
}

bool is_number(const std::string& text) {
    return !text.empty() && text.find_first_not_of("-0123456789") == std::string::npos;
}

// The cells of one place.
class Table {
public:
    Table(const Cells& cells, const Font& font, Layout& layout, std::size_t place)
        : cells_(cells), font_(font), layout_(layout), side_(static_cast<int>(place % 3)) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (static_cast<std::size_t>(cells[i].place) == place) members_.push_back(i);
        }
    }

    // Sets the cells' lines and all of their areas but the top.
    void fit(int max_width) {
        constexpr int narrowest_column = 20;
        const int room = std::max(max_width - (2 * padding), 1);
        make_rows(static_cast<std::size_t>(std::max(1, room / narrowest_column)));
        std::vector<int> columns;
        int inner = 0;
        int widest_bare = 0;
        for (const Row& row : rows_) {
            if (row.cells.size() == 1) {
                int& widest = is_bare(row) ? widest_bare : inner;
                widest = std::max(widest, std::min(room, natural_width(row.cells[0])));
                continue;
            }
            columns.resize(std::max(columns.size(), row.cells.size()));
            for (std::size_t i = 0; i < row.cells.size(); ++i) {
                columns[i] = std::max(columns[i], natural_width(row.cells[i]));
            }
        }
        const int gaps = column_gap * std::max(0, static_cast<int>(columns.size()) - 1);
        squeezed_ = sum_of(columns) + gaps > room;
        columns = shared_out(columns, room - gaps);
        const int used = sum_of(columns);
        inner = std::max(inner, used + gaps);
        for (int& column : columns) column = column * (inner - gaps) / std::max(used, 1);
        width_ = rows_.empty() ? 0 : std::max(inner, widest_bare) + (2 * padding);
        panel_width_ = inner + (2 * padding);
        for (Row& row : rows_) {
            const int whole = is_bare(row) ? widest_bare : inner;
            fit_row(row, row.cells.size() == 1 ? std::vector{whole} : columns, whole);
        }
    }

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return rows_.empty() ? 0 : height_of(0, rows_.size()); }

    // Returns what it takes of the screen.
    sf::IntRect put(sf::Vector2i corner, int max_height, std::size_t focused_cell) {
        const auto [first, end] = shown_rows(max_height, focused_cell);
        const bool scrolls = end - first < rows_.size();
        layout_.cramped = layout_.cramped || scrolls || squeezed_;
        int y = corner.y + padding + (scrolls ? more_height : 0);
        sf::IntRect panel{corner.x + ((width_ - panel_width_) * side_ / 2), y, panel_width_, 0};
        bool needs_panel = false;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            const Row& row = rows_[i];
            const bool shown = i >= first && i < end;
            for (const std::size_t cell : row.cells) {
                sf::IntRect& area = layout_.boxes[cell].area;
                area = shown ? sf::IntRect{area.left + corner.x, y, area.width, row.height}
                             : sf::IntRect{};
                needs_panel = needs_panel || (shown && wants_panel(cells_[cell]));
            }
            if (!shown) continue;
            if (!is_bare(row)) {
                if (panel.height == 0) panel.top = y - padding;
                panel.height = y + row.height + padding - panel.top;
            }
            y += row.height + gap_after(i, end);
        }
        if (needs_panel) layout_.panels.push_back(panel);
        if (first == end) return {};
        const int middle = corner.x + (width_ / 2);
        if (first > 0) layout_.more.emplace_back(middle, corner.y + 1);
        if (end < rows_.size()) layout_.more.emplace_back(middle, y + padding + 1);
        return {corner, {width_, y + padding + (scrolls ? more_height : 0) - corner.y}};
    }

private:
    struct Row {
        std::vector<std::size_t> cells;
        int height = 0;
    };

    [[nodiscard]] bool is_bare(const Row& row) const { return cells_[row.cells[0]].bare; }

    // Lone labels along the edges are outlined, and need nothing behind them.
    static bool wants_panel(const Cell& cell) {
        return !cell.bare && (cell.beside || cell.kind != Widget::Kind::label ||
                              cell.place == Widget::Place::centre);
    }

    void make_rows(std::size_t max_columns) {
        rows_.clear();
        for (const std::size_t cell : members_) {
            if (!cells_[cell].beside || rows_.empty() || is_bare(rows_.back()) ||
                rows_.back().cells.size() == max_columns) {
                rows_.emplace_back();
            }
            rows_.back().cells.push_back(cell);
        }
    }

    [[nodiscard]] int natural_width(std::size_t index) const {
        constexpr int longest_line = 340;
        constexpr int shortest_bar = 50;
        const Cell& cell = cells_[index];
        return std::clamp((font_.width(cell.text) * cell.scale) + inset_of(cell),
                          cell.kind == Widget::Kind::bar ? shortest_bar : 0, longest_line);
    }

    void fit_row(Row& row, const std::vector<int>& columns, int whole) {
        constexpr std::array sides{Align::left, Align::centre, Align::right};
        int x = padding + ((width_ - (2 * padding) - whole) * side_ / 2);
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            const Cell& cell = cells_[row.cells[i]];
            Layout::Box& box = layout_.boxes[row.cells[i]];
            box.area = {x, 0, columns[i], 0};
            box.lines = font_.wrapped(cell.text, (columns[i] - inset_of(cell)) / cell.scale);
            box.align = is_number(cell.text) ? Align::right : Align::left;
            if (row.cells.size() == 1) box.align = sides.at(static_cast<std::size_t>(side_));
            if (cell.kind != Widget::Kind::label) box.align = Align::centre;
            const int text = static_cast<int>(box.lines.size()) * line_height * cell.scale;
            row.height = std::max({row.height, text + (inset_of(cell) / 2), line_height / 2});
            x += columns[i] + column_gap;
        }
    }

    // A panel's edge lies between a bare row and any other.
    [[nodiscard]] int gap_after(std::size_t row, std::size_t end) const {
        return row + 1 < end && is_bare(rows_[row]) != is_bare(rows_[row + 1]) ? padding + 2 : 0;
    }

    [[nodiscard]] int height_of(std::size_t first, std::size_t end) const {
        int total = 2 * padding;
        for (std::size_t i = first; i < end; ++i) total += rows_[i].height + gap_after(i, end);
        return total;
    }

    // As many as fit, around the focus.
    [[nodiscard]] std::pair<std::size_t, std::size_t> shown_rows(int max_height,
                                                                 std::size_t focused_cell) const {
        if (height() <= max_height) return {0, rows_.size()};
        std::size_t first = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (std::ranges::count(rows_[i].cells, focused_cell) != 0) first = i;
        }
        const int room = max_height - (2 * more_height);
        std::size_t end = first;
        for (bool grew = true; grew;) {
            grew = end < rows_.size() && height_of(first, end + 1) <= room;
            if (grew) ++end;
            if (first == 0 || first == end || height_of(first - 1, end) > room) continue;
            --first;
            grew = true;
        }
        return {first, end};
    }

    const Cells& cells_;
    const Font& font_;
    Layout& layout_;
    int side_;  // 0 is left, 1 the middle and 2 right.
    std::vector<std::size_t> members_;
    std::vector<Row> rows_;
    int width_ = 0;
    int panel_width_ = 0;
    bool squeezed_ = false;
};

std::size_t focused_cell(const Cells& cells, std::optional<std::size_t> focus) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].pressable() && count++ == focus) return i;
    }
    return cells.size();
}

}  // namespace

Layout lay_out(const Cells& cells, const Font& font, const Layout::Space& space) {
    Layout layout;
    layout.boxes.resize(cells.size());
    const sf::Vector2i room = space.size - (2 * sf::Vector2i{screen_margin, screen_margin});
    const auto kept_free = [&](std::size_t place) {
        return place == 0 ? space.corner : sf::Vector2i{};
    };

    std::vector<Table> tables;
    tables.reserve(9);
    std::array<int, 9> lefts{};
    std::vector<int> heights(3);
    for (std::size_t band = 0; band < 3; ++band) {
        std::vector<int> widths(3);
        for (std::size_t side = 0; side < 3; ++side) {
            Table& table = tables.emplace_back(cells, font, layout, (band * 3) + side);
            table.fit(room.x);
            widths[side] = table.width();
        }
        const int hud = std::min(kept_free(band * 3).x, room.x);
        widths[0] = std::max(widths[0], hud);
        widths = shared_out(widths, room.x);
        if (widths[0] < hud) {
            widths = shared_out({0, widths[1], widths[2]}, room.x - hud);
            widths[0] = hud;
        }
        for (std::size_t side = 0; side < 3; ++side) {
            const std::size_t place = (band * 3) + side;
            if (widths[side] < tables[place].width()) tables[place].fit(widths[side]);
            lefts[place] = screen_margin + spread(widths, room.x)[side];
            heights[band] = std::max(heights[band], tables[place].height() + kept_free(place).y);
        }
    }

    const int gap = std::min(space.gap, room.y / 4);
    heights = shared_out(heights, room.y - gap);
    const std::array tops = spread({heights[0], heights[1], heights[2] + gap}, room.y);
    const std::size_t focus = focused_cell(cells, space.focus);
    for (std::size_t place = 0; place < tables.size(); ++place) {
        const std::size_t band = place / 3;
        const int height = heights[band] - kept_free(place).y;
        const int spare = std::max(0, height - tables[place].height());
        const int top = screen_margin + tops[band] + kept_free(place).y + (band == 2 ? gap : 0) +
                        (spare * static_cast<int>(band) / 2);
        const sf::IntRect taken = tables[place].put({lefts[place], top}, height, focus);
        if (taken.width > 0) (band == 2 ? layout.lower : layout.upper).push_back(taken);
    }
    return layout;
}

}  // namespace tickline::render
