#include "tests/render-client/fixtures.hpp"

namespace tickline::render {

TEST_CASE("a manifest entry gives its sheet, frames, border and loop") {
    const Manifest manifest = parse_manifest(R"({"version": 1,
        "sprites": {"a": {"sheet": "a.png", "mask": "m.png", "size": [8, 6.0], "first": 3,
                          "border": [1, 2, 3, 0], "loop": {"frames": 4, "ms": 90}}},
        "sounds": {"b": {"file": "./b.ogg"}}})",
                                             "/art");
    const SpriteEntry& entry = manifest.sprites.at("a");
    CHECK(entry.sheet == "/art/a.png");
    CHECK(entry.mask == "/art/m.png");
    CHECK(entry.size == std::array{8, 6});
    CHECK(entry.first == 3);
    CHECK(entry.border == std::array{1, 2, 3, 0});
    CHECK(entry.loop_frames == 4);
    CHECK(entry.loop_ms == 90);
    CHECK(manifest.sounds.at("b") == "/art/b.ogg");
}

TEST_CASE("a wrong manifest names what is wrong") {
    const auto refusal = [](const std::string& json, const std::string& expected) {
        CAPTURE(json.substr(0, 100));
        CHECK_THROWS_WITH(parse_manifest(json, "."), ContainsSubstring(expected));
    };
    const auto with_hero = [](const std::string& entry) {
        return R"({"version": 1, "sprites": {"hero": )" + entry + "}}";
    };
    refusal("{\n\"version\": 1,,", "line 2");
    refusal("[]", "expected an object");
    refusal(R"({"version": 2, "later": 0})", "\"version\" must be the number 1");
    refusal(std::string(100'000, '['), "nested too deeply");
    refusal(with_hero("{}"), "hero: \"sheet\" must be");
    refusal(with_hero(R"({"sheet": "a", "sise": 1})"), "hero: unknown key \"sise\"");
    refusal(with_hero(R"({"sheet": "a", "size": [0, 4]})"), "\"size\" must be");
    refusal(with_hero(R"({"sheet": "a", "size": [1e30, 4]})"), "\"size\" must be");
    refusal(with_hero(R"({"sheet": "a", "loop": {"frames": 2, "ms": 0}})"), "\"ms\" must be");
}

TEST_CASE("a user's manifest, saved on Windows, adds to the stock one and wins over it") {
    const test::TempDir own;
    test::write_file(own / "manifest.json",
                     "\xEF\xBB\xBF{\"version\": 1,\r\n\"sprites\": {\"ship/ship\": {\"sheet\": "
                     "\"mine.png\"},\r\n\"puck\": {\"sheet\": \"puck.png\"}}}\r\n");
    const Manifest manifest = load_manifest(stock_folder(), own.path());
    CHECK(manifest.sprites.at("ship/ship").sheet == own / "mine.png");
    CHECK(manifest.sprites.size() == stock_manifest().sprites.size() + 1);
}

TEST_CASE("a folder without a manifest swaps the files that it has") {
    const test::TempDir own;
    CHECK_THROWS_WITH(load_manifest(stock_folder(), own.path()),
                      ContainsSubstring("holds neither"));
    CHECK_THROWS_WITH(load_manifest(stock_folder(), own / "no"), ContainsSubstring("not a folder"));

    write_sheet(own / "platformer/player.png", 192, 288);
    const Manifest manifest = load_manifest(stock_folder(), own.path());
    CHECK(manifest.sprites.at("platformer/player").sheet == own / "platformer/player.png");
    CHECK(manifest.sprites.at("platformer/player").mask.empty());
    CHECK(manifest.sprites.at("ship/ship").sheet == stock_folder() / "ship/ship.png");
}

}  // namespace tickline::render
