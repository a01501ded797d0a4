// Any bytes as the map of a level, beside real tilesets, templates and pictures.

#include <algorithm>

#include "sim/import/load_file.hpp"
#include "tests/sim/import/atlas.hpp"
#include "tests/support/files.hpp"
#include "tickline/expect.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    static const test::TempDir game;
    if (is_empty(game.path())) {
        copy(test::source_dir() / "tests/fixtures/maps", game.path(),
             std::filesystem::copy_options::recursive);
    }
    test::write_file(game / "levels/yard.tmx", {reinterpret_cast<const char*>(data), size});
    const LevelFromDisk loaded = load_level_file(Atlas::games(), game / "levels/yard.toml");
    for (const Diagnostic& each : loaded.diagnostics) {
        expect(std::ranges::none_of(each.message, [](unsigned char c) { return c < ' '; }),
               "a refusal is safe to print");
    }
    if (!loaded.level) return 0;
    const auto again = load_level(Atlas::games(), loaded.level->text()).level;
    expect(again && Atlas::map_of(*again) == Atlas::map_of(*loaded.level),
           "a level's text gives the same map");
    return 0;
}
