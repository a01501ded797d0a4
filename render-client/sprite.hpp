#pragma once

#include <SFML/Graphics/Image.hpp>
#include <SFML/Graphics/Texture.hpp>
#include <map>
#include <memory>
#include <utility>

#include "base/time.hpp"
#include "render-client/file_cache.hpp"
#include "render-client/manifest.hpp"

namespace tickline::render {

// From its header, without decoding it. Throws what Sheet would for that header.
std::uint64_t pixels_in_sheet(const std::filesystem::path& file);

// A decoded PNG. Only texture() needs a display.
class Sheet {
public:
    explicit Sheet(std::filesystem::path file);  // Throws std::runtime_error with the path.
    explicit Sheet(const sf::Image& image) : image_(image) {}

    [[nodiscard]] const sf::Image& image() const { return image_; }
    [[nodiscard]] const sf::Texture& texture() const;
    // The part of a cell that is not transparent in some cell of that size. Each size is scanned
    // once.
    [[nodiscard]] const sf::IntRect& ink(sf::Vector2i cell) const;

private:
    std::filesystem::path file_;
    sf::Image image_;
    mutable std::unique_ptr<sf::Texture> texture_;
    mutable std::map<std::pair<int, int>, sf::IntRect> ink_by_cell_;
};

// The frames of one manifest entry.
class Sprite {
public:
    // Throws std::runtime_error with the path of a sheet that is unreadable or does not fit.
    Sprite(SpriteEntry entry, FileCache<Sheet>& sheets);
    explicit Sprite(const sf::Image& image);  // One frame.

    [[nodiscard]] const Sheet& sheet() const { return *sheet_; }
    [[nodiscard]] const Sheet* mask() const { return mask_.get(); }
    [[nodiscard]] int width() const { return entry_.size[0]; }
    [[nodiscard]] int height() const { return entry_.size[1]; }
    [[nodiscard]] const std::array<int, 4>& border() const { return entry_.border; }

    // Where a frame is on the sheet at a moment of its loop. Frames past the last wrap around.
    [[nodiscard]] sf::IntRect cell(int frame, Duration time = {}) const;
    // The part of a frame, and of all frames together, that is not transparent.
    [[nodiscard]] sf::IntRect ink(int frame) const;
    [[nodiscard]] const sf::IntRect& ink() const { return ink_; }

private:
    SpriteEntry entry_;
    std::shared_ptr<const Sheet> sheet_;
    std::shared_ptr<const Sheet> mask_;
    int columns_ = 1;
    int frames_ = 1;
    sf::IntRect ink_;
};

}  // namespace tickline::render
