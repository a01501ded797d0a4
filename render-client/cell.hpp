#pragma once

#include <string>
#include <vector>

#include "render-client/request.hpp"
#include "tickline/widget.hpp"

namespace tickline::render {

inline constexpr Colour panel_colour = 0x1D1430C8;
inline constexpr Colour accent_colour = 0xFFE566FF;
inline constexpr Colour muted_colour = 0xB9C7DEFF;

// A label, bar or button on the screen: a game's widget, or a part of a menu or a list.
struct Cell {
    Widget::Kind kind = Widget::Kind::label;
    Widget::Place place = Widget::Place::centre;
    std::string text = {};
    Colour colour = white;
    float fill = 0;
    Request request = {};  // A button without one is greyed out.
    bool beside = false;
    int scale = 1;
    bool bare = false;    // Stands outside its place's panel, on a row of its own.
    bool marked = false;  // On the player's own row.

    [[nodiscard]] bool pressable() const { return request.kind != Request::Kind::none; }
    bool operator==(const Cell&) const = default;
};

using Cells = std::vector<Cell>;

}  // namespace tickline::render
