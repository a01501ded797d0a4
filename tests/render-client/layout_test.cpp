#include "render-client/layout.hpp"

#include "tests/render-client/fixtures.hpp"

namespace tickline::render {
namespace {

struct Lettering {
    FileCache<Sheet> sheets;
    Font font{Sprite{stock_manifest().sprites.at("ui/font"), sheets}};
};

}  // namespace

TEST_CASE_METHOD(Lettering, "whatever a game shows, no cell covers another or leaves the screen") {
    const auto seed = GENERATE(range(0U, 60U));
    CAPTURE(seed);
    Random random{seed};
    const auto below = [&](std::uint32_t limit) { return random.next() % limit; };
    Cells cells(1 + below(seed % 2 == 0 ? 12 : 120));
    for (Cell& cell : cells) {
        cell = {.kind = static_cast<Widget::Kind>(below(3)),
                .place = static_cast<Widget::Place>(below(9)),
                .beside = below(2) == 0};
        for (auto left = below(below(8) == 0 ? 600 : 14); left > 0; --left) {
            cell.text += "Wi m"[below(4)];
        }
    }
    const sf::Vector2i size{sf::Vector2u{320 + below(400), 200 + below(300)}};
    const sf::IntRect hud{0, 0, 130, 20};
    const Layout layout = lay_out(cells, font, {size, {hud.width, hud.height}, 24});

    std::vector<sf::IntRect> taken{hud};
    bool apart = true;
    bool inside = true;
    for (const Layout::Box& box : layout.boxes) {
        const sf::IntRect& area = box.area;
        for (const sf::IntRect& other : taken) apart = apart && !other.intersects(area);
        taken.push_back(area);
        inside = inside && area.left >= 0 && area.top >= 0 && area.left + area.width <= size.x &&
                 area.top + area.height <= size.y;
    }
    CHECK(apart);
    CHECK(inside);
}

TEST_CASE_METHOD(Lettering, "the columns of a place line up") {
    const Cells cells{{.text = "Wilhelmina"},
                      {.text = "7", .beside = true},
                      {.text = "Bo"},
                      {.text = "1200", .beside = true}};
    const Layout layout = lay_out(cells, font, {{400, 300}});
    CHECK_FALSE(layout.cramped);
    CHECK(layout.boxes[1].area.left == layout.boxes[3].area.left);
    CHECK(layout.boxes[1].area.top == layout.boxes[0].area.top);
    CHECK(layout.boxes[2].area.top == layout.boxes[0].area.top + line_height);
    CHECK(layout.boxes[0].lines == std::vector<std::string>{"Wilhelmina"});
}

TEST_CASE_METHOD(Lettering, "a list that is too long scrolls to any of its buttons") {
    const Cells cells(
        60, {.kind = Widget::Kind::button, .text = "Buy", .request = {Request::Kind::command}});
    const std::size_t focus = GENERATE(0U, 31U, 59U);
    const Layout layout = lay_out(cells, font, {.size = {400, 300}, .focus = focus});
    CHECK(layout.boxes[focus].area.height > 0);
    CHECK(layout.more.size() == (focus == 31 ? 2 : 1));
}

TEST_CASE_METHOD(Lettering, "a word that is longer than a line is broken, and loses nothing") {
    CHECK(font.wrapped("go mmmmmmm", font.width("mmm")) ==
          std::vector<std::string>{"go", "mmm", "mmm", "m"});
}

}  // namespace tickline::render
