#include "render-client/sprite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace tickline::render {
namespace {

[[noreturn]] void reject(const std::filesystem::path& file, std::string_view fault) {
    throw std::runtime_error(fmt::format("cannot use the sheet {}: {}", file.string(), fault));
}

sf::IntRect ink_within(const sf::Image& image, const sf::IntRect& area, sf::Vector2i cell) {
    const std::uint8_t* rgba = image.getPixelsPtr();
    const auto row = static_cast<int>(image.getSize().x);
    sf::Vector2i low = cell;
    sf::Vector2i high{0, 0};
    for (int y = area.top; y < area.top + area.height; ++y) {
        for (int x = area.left; x < area.left + area.width; ++x) {
            if (rgba[(((y * row) + x) * 4) + 3] == 0) continue;
            low = {std::min(low.x, x % cell.x), std::min(low.y, y % cell.y)};
            high = {std::max(high.x, (x % cell.x) + 1), std::max(high.y, (y % cell.y) + 1)};
        }
    }
    return high.x == 0 ? sf::IntRect{} : sf::IntRect{low, high - low};
}

sf::IntRect around(const sf::IntRect& a, const sf::IntRect& b) {
    if (a.width == 0 || b.width == 0) return a.width == 0 ? b : a;
    const sf::Vector2i low{std::min(a.left, b.left), std::min(a.top, b.top)};
    const sf::Vector2i high{std::max(a.left + a.width, b.left + b.width),
                            std::max(a.top + a.height, b.top + b.height)};
    return {low, high - low};
}

}  // namespace

std::uint64_t pixels_in_sheet(const std::filesystem::path& file) {
    if (!std::filesystem::is_regular_file(file)) reject(file, "there is no such file");
    std::ifstream stream{file, std::ios::binary};
    if (!stream) reject(file, "it cannot be opened");
    std::string header(24, '\0');
    stream.read(header.data(), std::ssize(header));
    if (!header.starts_with("\x89PNG") || header.substr(12, 4) != "IHDR") {
        reject(file, "it is not a PNG file");
    }
    std::uint64_t pixels = 1;
    for (const std::size_t offset : {16U, 20U}) {
        std::uint32_t side = 0;
        for (const char byte : header.substr(offset, 4)) {
            side = (side << 8) | static_cast<std::uint8_t>(byte);
        }
        pixels *= side;
        if (side <= max_sheet_pixels) continue;
        reject(file, fmt::format("a side is longer than {} pixels", max_sheet_pixels));
    }
    return pixels;
}

Sheet::Sheet(std::filesystem::path file) : file_(std::move(file)) {
    // A small file can claim a huge picture, so its header is judged before anything is decoded.
    pixels_in_sheet(file_);
    if (!image_.loadFromFile(file_.string())) reject(file_, "it is damaged");
}

const sf::Texture& Sheet::texture() const {
    if (!texture_) {
        texture_ = std::make_unique<sf::Texture>();
        if (!texture_->loadFromImage(image_)) reject(file_, "the graphics driver refuses it");
    }
    return *texture_;
}

const sf::IntRect& Sheet::ink(sf::Vector2i cell) const {
    const auto [known, is_new] = ink_by_cell_.try_emplace({cell.x, cell.y});
    if (is_new) known->second = ink_within(image_, {{0, 0}, sf::Vector2i{image_.getSize()}}, cell);
    return known->second;
}

Sprite::Sprite(SpriteEntry entry, FileCache<Sheet>& sheets)
    : entry_(std::move(entry)),
      sheet_(sheets.get(entry_.sheet)),
      mask_(entry_.mask.empty() ? nullptr : sheets.get(entry_.mask)) {
    const sf::Vector2i size{sheet_->image().getSize()};
    if (width() == 0) entry_.size = {size.x, size.y};
    if (size.x % width() != 0 || size.y % height() != 0) {
        reject(entry_.sheet, fmt::format("its {} x {} pixels do not divide into frames of {} x {}",
                                         size.x, size.y, width(), height()));
    }
    if (mask_ && sf::Vector2i{mask_->image().getSize()} != size) {
        reject(entry_.mask, "a mask must have the size of its sheet");
    }
    columns_ = size.x / width();
    frames_ = ((columns_ * (size.y / height())) - entry_.first) / entry_.loop_frames;
    if (frames_ < 1) reject(entry_.sheet, "it has too few frames for its entry");
    if (border()[0] + border()[2] >= width() || border()[1] + border()[3] >= height()) {
        reject(entry_.sheet, "its border leaves nothing to repeat");
    }
    ink_ = sheet_->ink({width(), height()});
    if (mask_) ink_ = around(ink_, mask_->ink({width(), height()}));
}

Sprite::Sprite(const sf::Image& image) : sheet_(std::make_shared<const Sheet>(image)) {
    const sf::Vector2i size{image.getSize()};
    entry_.size = {size.x, size.y};
    ink_ = sheet_->ink(size);
}

sf::IntRect Sprite::cell(int frame, Duration time) const {
    const auto step = time / std::chrono::milliseconds{entry_.loop_ms} % entry_.loop_frames;
    const int index =
        entry_.first + (frame % frames_ * entry_.loop_frames) + static_cast<int>(step);
    return {index % columns_ * width(), index / columns_ * height(), width(), height()};
}

sf::IntRect Sprite::ink(int frame) const {
    const auto ink_of = [&](const Sheet& sheet) {
        return ink_within(sheet.image(), cell(frame), {width(), height()});
    };
    return mask_ ? around(ink_of(*sheet_), ink_of(*mask_)) : ink_of(*sheet_);
}

}  // namespace tickline::render
