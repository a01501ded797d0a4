#pragma once

#include "render-client/frame_blend.hpp"
#include "render-client/picture.hpp"
#include "render-client/stage_art.hpp"
#include "render-client/viewport.hpp"

namespace tickline::render {

// All that decides how the world looks at one moment.
struct World {
    const Stage& stage;
    const StageArt& art;
    const Scene& scene;
    const FrameBlend& blend;
    Viewport viewport;
    Duration time = {};  // For what moves only as decoration.
    bool reduced_motion = false;
};

// Backdrops, tiles, props and entities, layer by layer. Some may overhang the viewport.
void draw_world(Picture& picture, const World& world);

}  // namespace tickline::render
