#include "render-client/viewport.hpp"

#include "tests/support/catch.hpp"

namespace tickline::render {

TEST_CASE("a low-resolution view grows by whole factors and is centred") {
    CHECK(fit_view({400, 300}, {1920, 1080}).area == sf::IntRect{360, 90, 1200, 900});
    CHECK(fit_view({400, 300}, {799, 2000}).scale == 1);
    CHECK(fit_view({400, 300}, {200, 300}).area == sf::IntRect{0, 75, 200, 150});
    CHECK(fit_view({0, 0}, {0, 0}).scale == 1);
}

TEST_CASE("a high-resolution view fills the window") {
    CHECK(fit_view({1920, 1080}, {2560, 1440}).area == sf::IntRect{0, 0, 2560, 1440});
    CHECK(fit_view({1920, 1080}, {1280, 1024}).area == sf::IntRect{0, 152, 1280, 720});
}

TEST_CASE("a new window has the view's shape and fits the desktop") {
    CHECK(window_size_for({400, 300}, {1920, 1080}) == sf::Vector2u{1200, 900});
    CHECK(window_size_for({400, 300}, {1366, 768}) == sf::Vector2u{800, 600});
    CHECK(window_size_for({1920, 1080}, {1920, 1080}) == sf::Vector2u{1600, 900});
}

}  // namespace tickline::render
