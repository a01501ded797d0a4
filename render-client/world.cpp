#include "render-client/world.hpp"

#include <algorithm>
#include <cmath>

#include "render-client/tile_layer.hpp"

namespace tickline::render {
namespace {

// A stretch of one axis, in world pixels.
struct Extent {
    float start = 0;
    float length = 0;
};

// One repetition of a sprite along an axis.
struct Slice {
    Extent world;
    int source = 0;

    [[nodiscard]] int source_length() const { return static_cast<int>(std::ceil(world.length)); }
};

// Covers the visible part of `prop`: both borders once, and the middle as often as it takes.
std::vector<Slice> slice(Extent prop, Extent visible, int size, int near_border, int far_border) {
    std::vector<Slice> slices;
    const float end = prop.start + prop.length;
    const float visible_end = visible.start + visible.length;
    if (!(prop.length > 0 && prop.start < visible_end && end > visible.start)) return slices;

    const float far = std::min(static_cast<float>(far_border), std::floor(prop.length / 2));
    const float near = std::min(static_cast<float>(near_border), prop.length - far);
    const auto period = static_cast<float>(size - near_border - far_border);
    if (near > 0) slices.push_back({{prop.start, near}, 0});
    float at = prop.start + near;
    if (at < visible.start) at = visible.start - std::fmod(visible.start - at, period);
    // Counted, because far enough out a float no longer grows by a period.
    for (int left = static_cast<int>(visible.length / period) + 2;
         left > 0 && at < std::min(end - far, visible_end); --left) {
        slices.push_back({{at, std::min(period, end - far - at)}, near_border});
        at += period;
    }
    if (far > 0) slices.push_back({{end - far, far}, size - static_cast<int>(far)});
    return slices;
}

void draw_prop(Picture& picture, const World& world, const Prop& prop) {
    const Sprite& sprite = world.art[prop.sprite];
    const Viewport& view = world.viewport;
    const auto [left, top, right, bottom] = sprite.border();
    const auto columns = slice({prop.position.x, prop.width},
                               {view.camera.x, static_cast<float>(world.stage.view_width)},
                               sprite.width(), left, right);
    if (columns.empty()) return;
    const auto rows = slice({prop.position.y, prop.height},
                            {view.camera.y, static_cast<float>(world.stage.view_height)},
                            sprite.height(), top, bottom);
    const sf::IntRect cell = sprite.cell(prop.frame, world.time);
    for (const Slice& row : rows) {
        if (picture.full()) return;
        for (const Slice& column : columns) {
            const sf::Vector2f from = view.to_window({column.world.start, row.world.start});
            const sf::Vector2f to = view.to_window(
                {column.world.start + column.world.length, row.world.start + row.world.length});
            picture.draw(sprite, {.source = {cell.left + column.source, cell.top + row.source,
                                             column.source_length(), row.source_length()},
                                  .target = {from, to - from}});
        }
    }
}

void draw_backdrop(Picture& picture, const World& world, const Backdrop& backdrop) {
    const Sprite* sprite = world.art.find(backdrop.sprite);
    if (sprite == nullptr) return;
    const Viewport& view = world.viewport;
    const sf::FloatRect area{view.area};
    const float zoom = area.height / static_cast<float>(sprite->height());
    const float period = std::max(1.0F, std::round(static_cast<float>(sprite->width()) * zoom));
    const double seconds =
        world.reduced_motion ? 0 : std::chrono::duration<double>{world.time}.count();
    const double scroll = (double{view.camera.x} * backdrop.parallax) + (seconds * backdrop.drift);
    auto shift = static_cast<float>(std::fmod(std::round(scroll * view.scale), period));
    if (shift < 0) shift += period;

    // Most layers are largely empty, and without a graphics card each row costs time.
    const sf::IntRect cell = sprite->cell(0, world.time);
    const sf::IntRect& ink = sprite->ink();
    const float top = std::round(static_cast<float>(ink.top) * zoom);
    const float height = std::round(static_cast<float>(ink.height) * zoom);
    for (int repeat = 0; !picture.full(); ++repeat) {
        const float x = (static_cast<float>(repeat) * period) - shift;
        if (!(x < area.width)) return;
        picture.draw(*sprite, {.source = {cell.left, cell.top + ink.top, cell.width, ink.height},
                               .target = {area.left + x, area.top + top, period, height}});
    }
}

// A child is hidden, and blinks, with its parent.
float opacity_of(const Entity& entity, const World& world) {
    const Entity* parent = world.scene.entity(entity.parent);
    const auto either = [&](Entity::Flag flag) {
        return entity.has(flag) || (parent != nullptr && parent->has(flag));
    };
    if (!entity.has(Entity::shown) || (parent != nullptr && !parent->has(Entity::shown))) return 0;
    if (world.reduced_motion) return either(Entity::hurt) ? 128.5F / 255 : 1;
    return either(Entity::blink) ? 0 : 1;
}

void draw_entity(Picture& picture, const World& world, const Entity& entity) {
    const float opacity = opacity_of(entity, world);
    if (opacity == 0) return;
    const Sprite& sprite = world.art[entity.sprite];
    const Placement placement = place(entity, world.scene);
    const sf::Vector2f natural{sf::Vector2i{sprite.width(), sprite.height()}};
    const sf::Vector2f size = entity.has(Entity::stretched)
                                  ? sf::Vector2f{placement.scale, natural.y}
                                  : natural * placement.scale;
    const Point corner{placement.position.x - (size.x / 2), placement.position.y - (size.y / 2)};
    const sf::FloatRect target{world.viewport.to_window(corner), size * world.viewport.scale};

    const float reach = std::abs(target.width) + std::abs(target.height);
    const sf::FloatRect swept{target.left - reach, target.top - reach, 3 * reach, 3 * reach};
    if (!swept.intersects(sf::FloatRect{world.viewport.area})) return;

    const auto draw_frame = [&](int frame, float share) {
        picture.draw(sprite, {.source = sprite.cell(frame, world.time),
                              .target = target,
                              .colour = faded(entity.tint, opacity * share),
                              .rotation = placement.rotation,
                              .mirrored = entity.has(Entity::mirrored)});
    };
    const float blended = world.blend.frame_of(entity);
    const int lower = static_cast<int>(blended);
    const float fraction = blended - static_cast<float>(lower);
    // The upper frame already covers the lower by its fraction. If the lower faded as fast, the
    // background would show through both.
    draw_frame(lower, 1 - (fraction * fraction));
    if (fraction > 0) draw_frame(lower + 1, fraction);
}

}  // namespace

void draw_world(Picture& picture, const World& world) {
    enum Kind : std::uint8_t { backdrop, tiles, prop, entity };
    struct Item {
        std::uint8_t layer;
        Kind kind;
        std::size_t index;

        auto operator<=>(const Item&) const = default;
    };
    std::vector<Item> items;
    const auto list = [&](Kind kind, const auto& things) {
        for (std::size_t i = 0; i < things.size(); ++i) items.push_back({things[i].layer, kind, i});
    };
    list(backdrop, world.stage.backdrops);
    list(tiles, world.stage.tile_layers);
    list(prop, world.stage.props);
    list(entity, world.scene.entities);
    std::ranges::sort(items);

    picture.fill(world.viewport.area, world.stage.background);
    for (const Item& item : items) {
        if (item.kind == backdrop) draw_backdrop(picture, world, world.stage.backdrops[item.index]);
        if (item.kind == tiles) {
            draw_tile_layer(picture, world, world.stage.tile_layers[item.index]);
        }
        if (item.kind == prop) draw_prop(picture, world, world.stage.props[item.index]);
        if (item.kind == entity) draw_entity(picture, world, world.scene.entities[item.index]);
    }
}

}  // namespace tickline::render
