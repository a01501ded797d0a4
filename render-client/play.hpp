#pragma once

#include "render-client/manifest.hpp"
#include "render-client/settings.hpp"

namespace tickline::render {

// Opens the window and plays until the player quits or the screenshot is saved. Throws
// std::runtime_error with the reason if the connection ends first.
void play(const Settings& settings, const Manifest& manifest);

}  // namespace tickline::render
