#include "render-client/desktop_window.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <SFML/Window/Context.hpp>
#include <cerrno>
#include <thread>
#include <utility>

#include "base/paths/resources.hpp"
#include "render-client/viewport.hpp"

namespace tickline::render {
namespace {

// SFML waits until a new window can be seen. With no window manager, as under Xvfb, one of two that
// open at once can appear beneath the other and wait for ever. So clients take turns.
class OpeningTurn {
public:
    OpeningTurn() {
        using namespace std::chrono_literals;
        for (auto waited = 0ms; lock_ >= 0 && waited < 10s; waited += 10ms) {
            if (::flock(lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
            std::this_thread::sleep_for(10ms);
        }
    }
    ~OpeningTurn() {
        if (lock_ >= 0) ::close(lock_);
    }
    OpeningTurn(const OpeningTurn&) = delete;
    OpeningTurn& operator=(const OpeningTurn&) = delete;

private:
    int lock_ = ::open(resource_dir().c_str(), O_RDONLY | O_CLOEXEC);
};

}  // namespace

DesktopWindow::DesktopWindow(std::optional<sf::Vector2u> size, bool fullscreen)
    : size_(size), fullscreen_(fullscreen) {
    // Mesa leaks when its driver is unloaded, which would bury a leak of ours in a checker's
    // report.
    [[maybe_unused]] static const sf::Context* volatile keeps_driver_loaded = new sf::Context;
    open();
}

void DesktopWindow::open() {
    const OpeningTurn turn;
    const sf::VideoMode mode = sf::VideoMode::getDesktopMode();
    if (fullscreen_) {
        window_.create(mode, title_, sf::Style::Fullscreen);
    } else {
        const sf::Vector2u desktop{mode.width, mode.height};
        const sf::Vector2u size = size_.value_or(window_size_for(view_, desktop));
        window_.create({size.x, size.y}, title_);
        // Where no window manager places it, SFML 2.5 lets it hang off the screen.
        const sf::Vector2i spare = sf::Vector2i{desktop} - sf::Vector2i{size};
        if (window_.getPosition().y > spare.y) window_.setPosition(spare / 2);
    }
    window_.setVerticalSyncEnabled(true);
    window_.setKeyRepeatEnabled(false);
    pending_ = {sf::Event::LostFocus, sf::Event::GainedFocus};
}

void DesktopWindow::set_title(const std::string& title) {
    title_ = sf::String::fromUtf8(title.begin(), title.end());
    window_.setTitle(title_);
}

void DesktopWindow::set_view(sf::Vector2u view) {
    if (std::exchange(view_, view) != view && !fullscreen_ && !size_) open();
}

void DesktopWindow::toggle_fullscreen() {
    fullscreen_ = !fullscreen_;
    open();
}

std::optional<sf::Event> DesktopWindow::next_event() {
    sf::Event event{};
    if (pending_.empty()) return window_.pollEvent(event) ? std::optional{event} : std::nullopt;
    event.type = pending_.front();
    pending_.pop_front();
    return event;
}

void DesktopWindow::show(const Picture& picture) {
    paint(picture, window_);
    window_.display();
}

}  // namespace tickline::render
