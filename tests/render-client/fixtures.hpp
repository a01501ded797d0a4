#pragma once

#include "render-client/screen.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::render {

inline std::filesystem::path stock_folder() {
    return test::binary_dir() / "share/tickline/assets";
}

inline const Manifest& stock_manifest() {
    static const Manifest manifest = load_manifest(stock_folder(), {});
    return manifest;
}

inline void write_sheet(const std::filesystem::path& file, unsigned width, unsigned height) {
    sf::Image image;
    image.create(width, height, sf::Color::White);
    std::filesystem::create_directories(file.parent_path());
    REQUIRE(image.saveToFile(file.string()));
}

inline std::vector<Quad> quads_from(const Picture& picture, const Sheet* sheet) {
    std::vector<Quad> quads = picture.quads();
    std::erase_if(quads, [&](const Quad& quad) { return quad.sheet != sheet; });
    return quads;
}

}  // namespace tickline::render
