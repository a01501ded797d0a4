#pragma once

#include "server/rooms/observer.hpp"

namespace tickline {

void log_event(const RoomEvent& event);

}  // namespace tickline
