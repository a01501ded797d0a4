#include "render-client/overlay.hpp"

#include <algorithm>
#include <cmath>

#include "render-client/standings.hpp"

namespace tickline::render {

Overlay::Overlay(Picture& picture, const Font& font, const sf::IntRect& area)
    : picture_(picture),
      font_(font),
      area_(area),
      unit_(std::max(1, std::min((area.height + 250) / 400, area.width / 380))) {}

sf::Vector2i Overlay::to_window(sf::Vector2i at) const {
    return sf::Vector2i{area_.left, area_.top} + (at * unit_);
}

sf::IntRect Overlay::to_window(const sf::IntRect& box) const {
    return {to_window(sf::Vector2i{box.left, box.top}), {box.width * unit_, box.height * unit_}};
}

void Overlay::fill(const sf::IntRect& box, Colour colour) {
    picture_.fill(to_window(box), colour);
}

void Overlay::bar(const sf::IntRect& box, float share, Colour colour) {
    const sf::IntRect inside{box.left + 1, box.top + 1, box.width - 2, box.height - 2};
    const float filled = std::fmin(std::fmax(share, 0.0F), 1.0F) * static_cast<float>(inside.width);
    fill(box, 0x565F86FF);
    fill(inside, 0x1D1430FF);
    fill({inside.left, inside.top, static_cast<int>(std::ceil(filled)), inside.height}, colour);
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

sf::IntRect Overlay::widget(const World& world, const Widget& widget) {
    constexpr int max_width = 160;
    constexpr int bar_width = 24;
    Point at = widget.at;
    if (widget.entity != no_entity) {
        const Entity* entity = world.scene.entity(widget.entity);
        if (entity == nullptr || !entity->has(Entity::shown)) return {};
        at = at + place(*entity, world.scene).position;
    }
    const sf::Vector2f centre = world.viewport.to_window(at);
    const auto reach = static_cast<float>(max_width * unit_);
    const sf::FloatRect around{centre.x - reach, centre.y - reach, 2 * reach, 2 * reach};
    if (!std::isfinite(centre.x + centre.y) || !around.intersects(sf::FloatRect{area_})) return {};

    const bool is_bar = widget.kind == Widget::Kind::bar;
    const std::vector<std::string> lines = font_.wrapped(widget.text, max_width);
    sf::Vector2i size{is_bar ? bar_width : 0,
                      std::max(4, static_cast<int>(lines.size()) * font_.height())};
    for (const std::string& line : lines) size.x = std::max(size.x, font_.width(line) + 4);
    // It moves by the window's pixels, as its entity does, and not by whole units.
    Overlay own{picture_, font_, {sf::Vector2i{centre} - (size * unit_ / 2), size * unit_}};
    own.set_unit(unit_);
    if (is_bar) own.bar({{0, 0}, size}, widget.fill, widget.colour);
    int y = 0;
    for (const std::string& line : lines) {
        own.text(line, {size.x / 2, y}, {1, is_bar ? white : widget.colour, Align::centre});
        y += font_.height();
    }
    return own.area_;
}

void Overlay::labels(const World& world, std::span<const Widget> widgets,
                     const std::vector<RosterEntry>& roster, Slot own) {
    constexpr int max_name_width = 80;
    const int line = font_.height() * unit_;
    std::vector<sf::IntRect> written;
    for (const Widget& each : widgets) {
        if (each.place == Widget::Place::world) written.push_back(widget(world, each));
    }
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
        const RosterEntry entry = entry_of(player.slot, roster);
        const std::string name = font_.shortened(entry.name, max_name_width);
        const sf::Vector2i anchor{sf::Vector2f{head.x, top}};
        const int lift = player.slot == own ? 3 * unit_ : 0;
        const int half = ((font_.width(name) / 2) + 2) * unit_;
        const int centre =
            std::max(area_.left + half, std::min(anchor.x, area_.left + area_.width - half));
        // Two texts on top of each other cannot be read, so a name goes above, or waits for room.
        sf::IntRect box{centre - half, anchor.y - line - lift, 2 * half, line - (2 * unit_)};
        const auto in_the_way = [&](const sf::IntRect& other) { return other.intersects(box); };
        if (const auto other = std::ranges::find_if(written, in_the_way); other != written.end()) {
            box.top = other->top - box.height;
            if (box.top < area_.top || std::ranges::any_of(written, in_the_way)) return;
        }
        written.push_back(box);
        font_.draw(picture_, name, {centre, box.top},
                   {unit_, player.slot == own ? white : colour_of(entry), Align::centre});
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

sf::Vector2i Overlay::hud(const World& world, const PlayerView& view, Colour colour) {
    constexpr int max_icons = 20;
    constexpr int bar_length = 48;
    const int zoom = unit_ * 3 / 2;
    const int row = font_.height() * zoom;
    sf::Vector2i at = to_window(sf::Vector2i{5, 3});
    const auto icon = [&](const Sprite& sprite, int frame) {
        const int scale = std::max(1, row / sprite.height());
        const sf::Vector2i size{sprite.width() * scale, sprite.height() * scale};
        const sf::IntRect target{{at.x, at.y + ((row - size.y) / 2)}, size};
        picture_.draw(sprite, {.source = sprite.cell(frame),
                               .target = sf::FloatRect{target},
                               .colour = sprite.mask() ? colour : white});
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
            picture_.fill({at.x + zoom, at.y + (4 * zoom), filled, 6 * zoom}, colour);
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
    return world.stage.hud.empty() ? sf::Vector2i{}
                                   : sf::Vector2i{at.x - area_.left - (8 * zoom), row};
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

}  // namespace tickline::render
