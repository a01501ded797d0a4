#pragma once

#include <memory>

namespace tickline::render {

// SFML aborts when it cannot open the display, so ask first. Throws std::runtime_error with advice.
// Keep the result until SFML has connected too: an X server may reset when its last client leaves.
[[nodiscard]] std::shared_ptr<void> require_display();

// Keep the result while a window opens.
[[nodiscard]] std::shared_ptr<void> take_turn_to_open();

}  // namespace tickline::render
