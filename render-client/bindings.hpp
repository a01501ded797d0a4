#pragma once

// Which controls (keys, mouse buttons, gamepad buttons and directions) do which action. An action
// is one of a game's buttons or one of the window's own. Both go by name.

#include <SFML/Window/Keyboard.hpp>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tickline/input.hpp"

namespace tickline::render {

using Bindings = std::map<std::string, std::vector<std::string>, std::less<>>;

std::string key_name(sf::Keyboard::Key key);  // Empty for a key that SFML does not know.

// "jump=space,pad_0". Throws std::runtime_error.
void parse_binding(std::string_view text, Bindings& into);
// A TOML file of lines such as `jump = ["space", "pad_0"]`. Throws std::runtime_error.
Bindings load_bindings(const std::filesystem::path& file);

// Every action that this game and the window have: as `chosen` says, or else on default controls
// that `chosen` leaves free.
Bindings complete_bindings(const Bindings& chosen, const InputLayout& layout);

}  // namespace tickline::render
