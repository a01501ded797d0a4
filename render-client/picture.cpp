#include "render-client/picture.hpp"

#include <SFML/Graphics/RenderTexture.hpp>
#include <stdexcept>

namespace tickline::render {
namespace {

void append_triangles(const Quad& quad, std::vector<sf::Vertex>& vertices) {
    // Keeps rounding at a turned edge from reaching into the next frame on the sheet.
    constexpr float inset = 1.0F / 128;
    const sf::FloatRect& to = quad.target;
    const sf::FloatRect from{quad.source};
    sf::Transform turn;
    turn.rotate(quad.rotation, to.left + (to.width / 2), to.top + (to.height / 2));
    const auto corner = [&](float u, float v) {
        const float across = quad.mirrored ? 1 - u : u;
        return sf::Vertex{turn.transformPoint(to.left + (u * to.width), to.top + (v * to.height)),
                          sf::Color{quad.colour},
                          {from.left + inset + (across * (from.width - (2 * inset))),
                           from.top + inset + (v * (from.height - (2 * inset)))}};
    };
    vertices.insert(vertices.end(), {corner(0, 0), corner(1, 0), corner(0, 1), corner(0, 1),
                                     corner(1, 0), corner(1, 1)});
}

}  // namespace

void Picture::fill(const sf::IntRect& area, Colour colour) {
    if (area.width <= 0 || area.height <= 0 || full()) return;
    quads_.push_back({.target = sf::FloatRect{area}, .colour = colour});
}

void Picture::draw(const Sprite& sprite, Quad quad) {
    if (full()) return;
    quad.sheet = &sprite.sheet();
    quads_.push_back(quad);
    if (sprite.mask() == nullptr) return;
    quads_.back().colour |= 0xFFFFFF00;
    quad.sheet = sprite.mask();
    quads_.push_back(quad);
}

void paint(const Picture& picture, sf::RenderTarget& target) {
    target.setView(sf::View{sf::FloatRect{{0, 0}, sf::Vector2f{target.getSize()}}});
    target.clear();
    std::vector<sf::Vertex> batch;
    const std::vector<Quad>& quads = picture.quads();
    for (std::size_t i = 0; i < quads.size(); ++i) {
        const Sheet* sheet = quads[i].sheet;
        append_triangles(quads[i], batch);
        if (i + 1 < quads.size() && quads[i + 1].sheet == sheet) continue;
        target.draw(batch.data(), batch.size(), sf::Triangles,
                    sf::RenderStates{sheet != nullptr ? &sheet->texture() : nullptr});
        batch.clear();
    }
}

void save_picture(const Picture& picture, sf::Vector2u size, const std::filesystem::path& file) {
    sf::RenderTexture canvas;
    if (canvas.create(size.x, size.y)) {
        paint(picture, canvas);
        canvas.display();
        if (canvas.getTexture().copyToImage().saveToFile(file.string())) return;
    }
    throw std::runtime_error("cannot write the screenshot " + file.string());
}

}  // namespace tickline::render
