#pragma once

#include "render-client/world.hpp"

namespace tickline::render {

// Only the cells whose tiles can reach into the view.
void draw_tile_layer(Picture& picture, const World& world, const TileLayer& layer);

}  // namespace tickline::render
