#include "render-client/overlay.hpp"

#include <algorithm>

namespace tickline::render {

Overlay::Overlay(Picture& picture, const Font& font, const sf::IntRect& area)
    : picture_(picture),
      font_(font),
      area_(area),
      unit_(std::max(1, std::min((area.height + 250) / 400, area.width / 380))) {}

sf::Vector2i Overlay::to_window(sf::Vector2i at) const {
    return sf::Vector2i{area_.left, area_.top} + (at * unit_);
}

void Overlay::fill(const sf::IntRect& box, Colour colour) {
    picture_.fill({to_window({box.left, box.top}), {box.width * unit_, box.height * unit_}},
                  colour);
}

void Overlay::panel(const sf::IntRect& box) {
    fill({box.left + 1, box.top, box.width - 2, 1}, panel_colour);
    fill({box.left, box.top + 1, box.width, box.height - 2}, panel_colour);
    fill({box.left + 1, box.top + box.height - 1, box.width - 2, 1}, panel_colour);
}

void Overlay::text(std::string_view text, sf::Vector2i at, TextStyle style) {
    style.scale *= unit_;
    font_.draw(picture_, text, to_window(at), style);
}

void Overlay::names(const World& world, const std::vector<RosterEntry>& roster, Slot own) {
    constexpr int max_name_width = 80;
    const int line = font_.height() * unit_;
    std::vector<sf::IntRect> written;
    const auto label = [&](const PlayerView& player) {
        const Entity* entity = world.scene.entity(player.entity);
        if (entity == nullptr || !entity->has(Entity::shown)) return;
        const Sprite& sprite = world.art[entity->sprite];
        const Placement at = place(*entity, world.scene);
        const float above =
            static_cast<float>((sprite.height() / 2.0) - sprite.ink().top) * at.scale;
        if (!sf::FloatRect{area_}.contains(world.viewport.to_window(at.position))) return;
        const sf::Vector2f head = world.viewport.to_window({at.position.x, at.position.y - above});
        const float top = std::min(std::max(static_cast<float>(area_.top + line), head.y),
                                   static_cast<float>(area_.top + area_.height));
        const std::string name = font_.shortened(name_of(player.slot, roster), max_name_width);
        const sf::Vector2i anchor{sf::Vector2f{head.x, top}};
        const int lift = player.slot == own ? 3 * unit_ : 0;
        const int half = ((font_.width(name) / 2) + 2) * unit_;
        const int centre =
            std::max(area_.left + half, std::min(anchor.x, area_.left + area_.width - half));
        // Two names on top of each other cannot be read, so the later one waits for room.
        const sf::IntRect box{centre - half, anchor.y - line - lift, 2 * half, line * 3 / 4};
        const auto in_the_way = [&](const sf::IntRect& other) { return other.intersects(box); };
        if (std::ranges::any_of(written, in_the_way)) return;
        written.push_back(box);
        font_.draw(picture_, name, {centre, box.top},
                   {unit_, player.slot == own ? white : player_colour(player.slot), Align::centre});
        for (int row = 0; player.slot == own && row < 3; ++row) {
            const int width = (5 - (2 * row)) * unit_;
            picture_.fill({anchor.x - (width / 2), anchor.y - lift + (row * unit_), width, unit_},
                          white);
        }
    };
    if (const PlayerView* player = world.scene.player(own)) label(*player);
    for (const PlayerView& player : world.scene.players) {
        if (player.slot != own) label(player);
    }
}

void Overlay::hud(const World& world, const PlayerView& view) {
    constexpr int max_icons = 20;
    constexpr int bar_length = 48;
    const int zoom = unit_ * 3 / 2;
    const int row = font_.height() * zoom;
    sf::Vector2i at = to_window({5, 3});
    const auto icon = [&](const Sprite& sprite, int frame) {
        const int scale = std::max(1, row / sprite.height());
        const sf::Vector2i size{sprite.width() * scale, sprite.height() * scale};
        const sf::IntRect target{{at.x, at.y + ((row - size.y) / 2)}, size};
        picture_.draw(sprite, {.source = sprite.cell(frame),
                               .target = sf::FloatRect{target},
                               .colour = sprite.mask() ? player_colour(view.slot) : white});
        at.x += size.x + zoom;
    };
    for (std::size_t i = 0; i < std::min(world.stage.hud.size(), view.hud.size()); ++i) {
        const HudField& field = world.stage.hud[i];
        const Sprite& sprite = world.art[field.sprite];
        const std::int32_t value = view.hud[i];
        if (field.style == HudStyle::icons) {
            for (int n = 0; n < std::min(field.max, max_icons); ++n)
                icon(sprite, n < value ? 0 : 1);
        } else if (field.style == HudStyle::bar) {
            icon(sprite, 0);
            const double share = std::clamp(value / std::max<double>(field.max, 1), 0.0, 1.0);
            const int filled = static_cast<int>(share * bar_length * zoom);
            picture_.fill({at.x, at.y + (3 * zoom), (bar_length + 2) * zoom, 8 * zoom}, 0x565F86FF);
            picture_.fill({at.x + zoom, at.y + (4 * zoom), bar_length * zoom, 6 * zoom},
                          0x1D1430FF);
            picture_.fill({at.x + zoom, at.y + (4 * zoom), filled, 6 * zoom},
                          player_colour(view.slot));
            picture_.fill({at.x + zoom, at.y + (4 * zoom), filled, 2 * zoom}, 0xFFFFFF70);
            at.x += (bar_length + 2) * zoom;
        } else {
            icon(sprite, 0);
            const std::string number = std::to_string(value);
            font_.draw(picture_, number, at, {.scale = zoom});
            at.x += font_.width(number) * zoom;
        }
        at.x += 8 * zoom;
    }
}

void Overlay::headline(std::string_view text) {
    this->text(font_.shortened(text, width() / 2), {width() / 2, height() / 6},
               {2, accent_colour, Align::centre});
}

void Overlay::footer(std::string_view text) {
    const auto lines = font_.wrapped(text, width() - 24);
    int y = height() - 6 - (static_cast<int>(lines.size()) * (font_.height() + 2));
    for (const std::string& line : lines) {
        const int length = font_.width(line) + 12;
        panel({(width() - length) / 2, y, length, font_.height() + 2});
        this->text(line, {width() / 2, y}, {.align = Align::centre});
        y += font_.height() + 2;
    }
}

void Overlay::notice(std::string_view title, std::string_view detail) {
    picture_.fill(area_, panel_colour);
    int y = (height() / 2) - (2 * font_.height());
    text(title, {width() / 2, y}, {2, accent_colour, Align::centre});
    y += 2 * font_.height();
    for (const std::string& line : font_.wrapped(detail, width() * 3 / 4)) {
        text(line, {width() / 2, y}, {.align = Align::centre});
        y += font_.height();
    }
}

std::string name_of(Slot slot, const std::vector<RosterEntry>& roster) {
    const auto found = std::ranges::lower_bound(roster, slot, {}, &RosterEntry::slot);
    if (found != roster.end() && found->slot == slot && !found->name.empty()) return found->name;
    return "Player " + std::to_string(slot + 1);
}

}  // namespace tickline::render
