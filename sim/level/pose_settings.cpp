// Apart from the rest of pose.hpp, so that the simulation does not link the level parser.

#include <fmt/format.h>

#include "tickline/level_reader.hpp"
#include "tickline/pose.hpp"

namespace tickline {

PoseSettings read_pose_settings(LevelReader& root, FramesFrom frames) {
    LevelReader in = root.table("pose");
    PoseSettings pose;
    pose.tilt_deg = in.number("tilt_deg", pose.tilt_deg, {-45, 45});
    pose.pitch_deg = in.number("pitch_deg", pose.pitch_deg, {-45, 45});
    pose.blend_ticks = static_cast<std::uint8_t>(in.integer("blend_ticks", 0, {0, 60}));
    if (frames != FramesFrom::vy) return pose;

    pose.vy_moderate = in.number("vy_moderate", pose.vy_moderate);
    pose.vy_steep = in.number("vy_steep", pose.vy_steep);
    in.require(pose.vy_moderate > 0, "vy_moderate",
               fmt::format("must be above 0, but is {}", pose.vy_moderate));
    if (in.has("vy_steep")) {
        in.require(pose.vy_moderate <= pose.vy_steep, "vy_steep",
                   fmt::format("must be at least vy_moderate ({}), but is {}", pose.vy_moderate,
                               pose.vy_steep));
    } else {
        in.require(pose.vy_moderate <= pose.vy_steep, "vy_moderate",
                   fmt::format("must be at most vy_steep ({}), but is {}", pose.vy_steep,
                               pose.vy_moderate));
    }
    return pose;
}

}  // namespace tickline
