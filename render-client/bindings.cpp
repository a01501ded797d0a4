#include "render-client/bindings.hpp"

#include <fmt/format.h>

#include <SFML/Window/Joystick.hpp>
#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "base/toml/toml.hpp"

namespace tickline::render {
namespace {

// Parted by commas or spaces, and in lower case.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    for (const char letter : text) {
        if (letter == ',' || letter == ' ') {
            words.emplace_back();
        } else {
            words.back() += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        }
    }
    std::erase(words, "");
    return words;
}

// In the order of sf::Keyboard::Key.
const std::vector<std::string>& key_names() {
    static_assert(sf::Keyboard::Escape == 36 && sf::Keyboard::Left == 71 &&
                  sf::Keyboard::Pause == 100);
    static const auto names = words_of(
        "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 escape "
        "left_ctrl left_shift left_alt left_system right_ctrl right_shift right_alt right_system "
        "menu left_bracket right_bracket semicolon comma period quote slash backslash tilde equal "
        "hyphen space enter backspace tab page_up page_down end home insert delete add subtract "
        "multiply divide left right up down numpad_0 numpad_1 numpad_2 numpad_3 numpad_4 numpad_5 "
        "numpad_6 numpad_7 numpad_8 numpad_9 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 f13 f14 f15 "
        "pause");
    return names;
}

std::vector<std::string> checked_controls(std::string_view text) {
    auto known = words_of(
        "mouse_left mouse_right mouse_middle stick_left stick_right stick_up stick_down "
        "dpad_left dpad_right dpad_up dpad_down");
    known.insert(known.end(), key_names().begin(), key_names().end());
    for (int i = 0; i < sf::Joystick::ButtonCount; ++i) known.push_back(fmt::format("pad_{}", i));

    auto controls = words_of(text);
    for (const std::string& control : controls) {
        if (std::ranges::find(known, control) != known.end()) continue;
        const std::vector<std::string_view> names{known.begin(), known.end()};
        const std::string_view nearest = nearest_name(control, names);
        throw std::runtime_error(fmt::format(
            "no key or button is called \"{}\"; {}", excerpt(control),
            nearest.empty() ? "names look like x, space, left_shift, mouse_left and pad_0"
                            : fmt::format("did you mean \"{}\"?", nearest)));
    }
    return controls;
}

void bind_action(std::string_view action, std::string_view controls, Bindings& into) {
    const auto name = words_of(action);
    if (name.size() != 1) throw std::runtime_error("expected one action, as in jump=space,pad_0");
    into[name.front()] = checked_controls(controls);
}

std::string controls_in(const TomlValue& value) {
    if (value.type == TomlValue::Type::text) return value.text;
    if (value.type != TomlValue::Type::list) {
        throw std::runtime_error("expected a name in quotes or a list of them, not " +
                                 value.shown());
    }
    std::string names;
    for (const TomlValue& item : value.items) names += controls_in(item) + ',';
    return names;
}

Bindings default_bindings(const InputLayout& layout) {
    Bindings bindings{{"quit", {}},
                      {"open_menu", {"escape", "pad_7"}},
                      {"chat_to_room", {"t", "enter"}},
                      {"chat_to_team", {"y"}},
                      {"quick_phrases", {"g", "pad_8"}},
                      {"game_buttons", {"b", "pad_9"}},
                      {"fullscreen", {"f11"}},
                      {"net_graph", {"f3"}},
                      {"help", {"f1"}},
                      {"players", {"tab", "pad_6"}},
                      {"mute", {"m"}},
                      {"next_player", words_of("right d dpad_right pad_5")},
                      {"previous_player", words_of("left a dpad_left pad_4")},
                      // Every game has these four, because they also steer a stick axis.
                      {"left", words_of("left a stick_left dpad_left")},
                      {"right", words_of("right d stick_right dpad_right")},
                      {"up", words_of("up w stick_up dpad_up")},
                      {"down", words_of("down s stick_down dpad_down")}};
    const auto declares = [&](std::string_view name) {
        return std::ranges::find(layout.buttons, name) != layout.buttons.end();
    };
    std::vector<std::string> spare{"space z pad_0", "x left_ctrl pad_1", "c pad_3", "v pad_4",
                                   "e pad_5"};
    for (const char key : std::string_view{"qrf12345678"}) spare.emplace_back(1, key);
    if (std::ranges::any_of(layout.axes, [](const Axis& axis) {
            return axis.source == AxisSource::pointer_x || axis.source == AxisSource::pointer_y;
        })) {
        spare[0] += " mouse_left";
        spare[1] += " mouse_right";
    }

    auto next = spare.begin();
    if (declares("jump")) bindings["jump"] = words_of(*next++);
    if (declares("run")) bindings["run"] = words_of("left_shift right_shift pad_2");
    for (const std::string& button : layout.buttons) {
        if (next != spare.end() && !bindings.contains(button)) bindings[button] = words_of(*next++);
    }
    return bindings;
}

}  // namespace

std::string key_name(sf::Keyboard::Key key) {
    const auto index = static_cast<std::size_t>(key);
    return index < key_names().size() ? key_names()[index] : "";
}

void parse_binding(std::string_view text, Bindings& into) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw std::runtime_error("expected ACTION=KEYS, as in jump=space,pad_0");
    }
    bind_action(text.substr(0, equals), text.substr(equals + 1), into);
}

Bindings load_bindings(const std::filesystem::path& file) {
    Bindings bindings;
    std::uint32_t line = 0;
    try {
        const TomlValue root = parse_toml(read_text_file(file, max_toml_bytes));
        for (const TomlValue& entry : root.items) {
            line = entry.line;
            bind_action(entry.key, controls_in(entry), bindings);
        }
    } catch (const TextError& error) {
        throw std::runtime_error(error.located(file.string()));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(TextError{line, error.what()}.located(file.string()));
    }
    return bindings;
}

Bindings complete_bindings(const Bindings& chosen, const InputLayout& layout) {
    Bindings bindings = default_bindings(layout);
    std::vector<std::string> taken;
    Bindings replaced;
    for (const auto& [action, defaults] : bindings) {
        for (const auto& [name, controls] : chosen) {
            if (!equal_ignoring_case(name, action)) continue;
            replaced[action] = controls;
            taken.insert(taken.end(), controls.begin(), controls.end());
        }
    }
    for (auto& [action, controls] : bindings) {
        for (const std::string& control : taken) std::erase(controls, control);
    }
    replaced.merge(bindings);
    return replaced;
}

}  // namespace tickline::render
