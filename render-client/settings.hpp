#pragma once

#include <SFML/System/Vector2.hpp>

#include "client/client.hpp"
#include "client/impairment.hpp"
#include "render-client/bindings.hpp"

namespace tickline::render {

// What the flags ask for, already checked.
struct Settings {
    ClientOptions client;
    Impairment impairment;
    Bindings bindings;
    std::filesystem::path stock_art;
    std::filesystem::path state_folder;  // These two are empty for a user with no home.
    std::filesystem::path cache_folder;
    std::filesystem::path script;
    std::filesystem::path screenshot;
    std::optional<sf::Vector2u> size;  // Without one, the window takes the shape of the view.
    Duration frame_interval{};         // The shortest.
    bool fullscreen = false;
    bool muted = false;
    bool reduced_motion = false;
    bool net_graph = false;
};

}  // namespace tickline::render
