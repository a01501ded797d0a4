#include "render-client/display.hpp"

#ifndef __APPLE__
#include <xcb/xcb.h>
#endif

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace tickline::render {

std::shared_ptr<void> require_display() {
#ifdef __APPLE__
    return nullptr;
#else
    const char* name = std::getenv("DISPLAY");
    if (name == nullptr || *name == '\0') {
        throw std::runtime_error(
            "there is no display to open a window on (DISPLAY is not set); "
            "run this on a desktop, or under xvfb-run");
    }
    const std::shared_ptr<xcb_connection_t> connection{xcb_connect(name, nullptr), xcb_disconnect};
    if (xcb_connection_has_error(connection.get()) != 0) {
        throw std::runtime_error(std::string{"cannot open the display "} + name);
    }
    const std::shared_ptr<xcb_query_extension_reply_t> opengl{
        xcb_query_extension_reply(connection.get(), xcb_query_extension(connection.get(), 3, "GLX"),
                                  nullptr),
        std::free};
    if (!opengl || opengl->present == 0) {
        throw std::runtime_error(std::string{"the display "} + name + " has no OpenGL");
    }
    return connection;
#endif
}

}  // namespace tickline::render
