#include "render-client/display.hpp"

#include <windows.h>

// After windows.h.
#include <timeapi.h>

namespace tickline::render {

// There always is one. But unless it is asked, Windows sleeps in steps of nearly a whole tick.
std::shared_ptr<void> require_display() {
    ::timeBeginPeriod(1);
    return {nullptr, [](void*) { ::timeEndPeriod(1); }};
}

std::shared_ptr<void> take_turn_to_open() {
    return nullptr;
}

}  // namespace tickline::render
