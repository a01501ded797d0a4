#include "render-client/display.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <xcb/xcb.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <thread>

#include "base/paths/resources.hpp"
#include "net/descriptor.hpp"

namespace tickline::render {

std::shared_ptr<void> require_display() {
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
}

// SFML waits until a new window can be seen. With no window manager, as under Xvfb, one of two that
// open at once can appear beneath the other and wait for ever. So clients take turns.
std::shared_ptr<void> take_turn_to_open() {
    using namespace std::chrono_literals;
    auto lock = std::make_shared<Descriptor>(::open(resource_dir().c_str(), O_RDONLY | O_CLOEXEC));
    for (auto waited = 0ms; waited < 10s; waited += 10ms) {
        if (::flock(lock->get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
        std::this_thread::sleep_for(10ms);
    }
    return lock;
}

}  // namespace tickline::render
