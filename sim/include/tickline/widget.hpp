#pragma once

#include <cstdint>
#include <string>

#include "tickline/scene.hpp"

namespace tickline {

inline constexpr std::size_t max_widgets = 512;           // For one viewer.
inline constexpr std::size_t max_shown_text_bytes = 600;  // Longer text ends in an ellipsis.

// A piece of text, a bar or a button. Clients do the layout, so that it fits any screen: the
// widgets of one place are stacked in their order, in rows whose columns line up.
struct Widget {
    enum class Kind : std::uint8_t { label, bar, button };
    enum class Place : std::uint8_t {
        top_left,
        top,
        top_right,
        left,
        centre,
        right,
        bottom_left,
        bottom,
        bottom_right,
        world,  // Centred on `at`, which is an offset if there is an `entity`. Takes no click.
    };

    Kind kind = Kind::label;
    Place place = Place::top;
    std::string text = {};
    Colour colour = white;
    float fill = 0;            // Of a bar, from 0 to 1.
    std::string command = {};  // What a button sends. Without one it is greyed out.
    bool beside = false;       // Goes on the row of the widget before it.
    Point at = {};
    EntityId entity = no_entity;  // It follows this one, and is not sent where that is hidden.

    bool operator==(const Widget&) const = default;
};

}  // namespace tickline
