#pragma once

// What a client decodes, given what the server meant.

#include "protocol/snapshot/input_report.hpp"
#include "tickline/scene.hpp"

namespace tickline {

Entity quantise(const Entity& entity);
// Cameras and HUD values are zero for every player but the watched one.
Scene quantise(const Scene& scene, Slot watched);
// To the nearest millisecond.
InputReport quantise(const InputReport& report);

}  // namespace tickline
