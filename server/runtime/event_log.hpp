#pragma once

#include "server/core/observer.hpp"

namespace tickline {

void log_event(const RoomEvent& event);

}  // namespace tickline
