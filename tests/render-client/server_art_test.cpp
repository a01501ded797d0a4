#include "render-client/server_art.hpp"

#include <fmt/format.h>

#include "protocol/art/art_file.hpp"
#include "tests/render-client/fixtures.hpp"

namespace tickline::render {
namespace {

Bytes bytes_of_text(const std::string& text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

// A window's art, and a server that offers whatever the test likes.
struct ArtOnOffer {
    std::string offer(const std::string& content) {
        std::string name = art_file_name(bytes_of_text(content));
        files[name] = content;
        return name;
    }
    std::string offer_sheet(unsigned width) {
        write_sheet(folder / "made.png", width, 4);
        return offer(test::read_file(folder / "made.png"));
    }

    // What a window then has for a stage with these sprites.
    Manifest join(const std::map<std::string, std::string>& sheets,
                  const Manifest& local = stock_manifest()) {
        Stage stage;
        std::string entries = R"("unused": {"sheet": ")" + offer("unused") + R"("})";
        for (const auto& [name, file] : sheets) {
            stage.sprites.push_back({name, ""});
            entries += fmt::format(R"(,"{}": {{"sheet": "{}"}})", name, file);
        }
        files[""] = R"({"version": 1, "sprites": {)" + entries + "}}";
        fetched.clear();
        ServerArt art{local, stock_folder(), ArtCache{cache}};
        art.restart();
        art.set_stage(stage);
        for (int turn = 0; turn < 100 && !art.settled(); ++turn) {
            std::vector<std::pair<std::string, std::uint32_t>> asked;
            art.advance([&](auto file, auto offset) { asked.emplace_back(file, offset); }, {});
            if (!art.progress().empty()) progress = art.progress();
            for (const auto& [file, offset] : asked) {
                if (!file.empty()) fetched.push_back(file);
                const Bytes all = bytes_of_text(files[file]);
                const Bytes rest = all.subspan(std::min<std::size_t>(offset, all.size()));
                art.on_art({file, offset, static_cast<std::uint32_t>(all.size()),
                            rest.first(std::min<std::size_t>(rest.size(), art_part_bytes))});
            }
        }
        REQUIRE(art.settled());
        return art.manifest();
    }

    test::TempDir folder;
    std::filesystem::path cache = folder / "cache";
    std::map<std::string, std::string> files;
    std::vector<std::string> fetched;
    std::string progress;
};

}  // namespace

TEST_CASE_METHOD(ArtOnOffer, "art is fetched once, and again only if the cache is damaged") {
    const std::string puck = offer_sheet(5);
    CHECK(join({{"hockey/puck", puck}}).sprites.at("hockey/puck").sheet == cache / puck);
    CHECK(fetched == std::vector{puck});
    CHECK(progress == "Fetching the game's art: 0% of 1 KiB");

    CHECK(join({{"hockey/puck", puck}}).sprites.contains("hockey/puck"));
    CHECK(fetched.empty());

    test::write_file(cache / puck, std::string(files[puck].size() + GENERATE(0U, 9U), 'x'));
    join({{"hockey/puck", puck}});
    CHECK(test::read_file(cache / puck) == files[puck]);
}

TEST_CASE_METHOD(ArtOnOffer, "stock files, the player's own and the window's are not fetched") {
    Manifest local = stock_manifest();
    local.sprites.at("shape/ring").sheet = folder / "mine.png";
    const Manifest merged =
        join({{"shape/disc", offer(test::read_file(local.sprites.at("shape/disc").sheet))},
              {"shape/ring", offer_sheet(5)},
              {"ui/font", offer_sheet(6)}},
             local);
    CHECK(fetched.empty());
    for (const char* name : {"shape/disc", "shape/ring", "ui/font"}) {
        CHECK(merged.sprites.at(name).sheet == local.sprites.at(name).sheet);
    }
}

TEST_CASE_METHOD(ArtOnOffer, "a server's names never lead out of the cache") {
    const std::string outside = (folder / "outside.png").string();
    const std::string name = GENERATE(true, false) ? outside : "../outside.png";
    write_sheet(outside, 4, 4);
    CHECK_FALSE(join({{"hockey/puck", name}}).sprites.contains("hockey/puck"));
    CHECK(fetched.empty());
}

TEST_CASE_METHOD(ArtOnOffer, "art that is too large, in bytes or in pixels, is not used") {
    std::map<std::string, std::string> sheets;
    const bool in_bytes = GENERATE(true, false);
    for (const char digit : {'1', '2', '3', '4', '5'}) {
        const std::string header{"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x20\0\0\0\x20\0", 24};
        sheets[{digit}] = in_bytes ? std::string(64, digit) + "-33554432" : offer(header + digit);
    }
    CHECK_FALSE(join(sheets).sprites.contains("1"));
    CHECK(fetched.size() == (in_bytes ? 0 : 5));
}

TEST_CASE_METHOD(ArtOnOffer, "a full cache drops what was used longest ago, and nothing else") {
    const ArtCache small{cache, 25};
    small.make_room(0);
    test::write_file(cache / "notes.txt", "not ours");
    const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours{1};
    const std::array names{offer("aaaaaaaaaa"), offer("bbbbbbbbbb")};
    for (const std::string& name : names) {
        small.store(name, bytes_of_text(files[name]));
        std::filesystem::last_write_time(cache / name, long_ago);
    }
    REQUIRE(small.use(names[0]));
    small.make_room(10);
    CHECK(small.use(names[0]));
    CHECK_FALSE(small.use(names[1]));
    CHECK(std::filesystem::exists(cache / "notes.txt"));
}

}  // namespace tickline::render
