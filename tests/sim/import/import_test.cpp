#include <fmt/format.h>

#include "tests/sim/import/yard.hpp"
#include "tickline/testing.hpp"

namespace tickline {
namespace {

namespace fs = std::filesystem;
using Shape = MapObject::Shape;

std::string plain_map(std::string_view attributes, std::string_view content) {
    return fmt::format(R"(<map orientation="orthogonal" tilewidth="8" tileheight="8" {}>)"
                       R"(<tileset firstgid="1" source="parts/ground.tsx"/>{}</map>)",
                       attributes, content);
}

}  // namespace

TEST_CASE_METHOD(Yard, "a map gives its layers, tiles and properties") {
    CHECK(problems().empty());
    const Map yard = map();
    CHECK(yard.bounds() == Box{{32, 24}, {32, 24}});
    CHECK(yard.background == 0x102030FF);
    CHECK(yard.properties.number("gravity") == 9.5F);
    CHECK(yard.properties.boolean("night"));
    CHECK(yard.properties.colour("sky") == 0x11223380);
    CHECK(yard.properties.text("story") == "Two <lines>,\ncafé");
    CHECK(yard.properties.integer("story", 3) == 3);

    const MapLayer& floor = *yard.layer("floor");
    CHECK(yard.tile_at(floor, {3, 5}) == nullptr);
    CHECK(yard.tile_at(floor, {5, 2})->type == "wall");
    CHECK(yard.tile_at(floor, {5, 2})->properties.integer("weight") == 7);
    const TileLayer& veil = yard.layer("veil")->picture;
    CHECK(veil.position == Point{4, 1});
    CHECK(veil.tint == 0xFFFFFF66);
    CHECK(veil.layer == 4);
    CHECK(load().level->stage().tile_layers.size() == 4);

    // The third row, and of the hidden fence the tile that does not say otherwise.
    const SolidTiles walls = yard.solid();
    CHECK(std::ranges::count(walls.cells, 1) == 9);
    CHECK((walls.at(0, 2) && walls.at(7, 2) && walls.at(0, 5) && !walls.at(1, 5)));
}

TEST_CASE_METHOD(Yard, "objects lie where Tiled shows them, with all that they inherit") {
    const Map yard = map();  // Their layer is moved by 10, 10.
    CHECK(yard.objects_of("door").at(0)->box == Box{{18, 34}, {4, 2}});
    CHECK(yard.object("gate")->layer == "marks");
    CHECK(yard.object("start")->shape == Shape::point);
    CHECK(yard.object("start")->box == Box{{11.5F, 12}});
    CHECK(yard.object("pond")->shape == Shape::ellipse);
    CHECK_FALSE(yard.object("pond")->visible);
    CHECK(yard.object("path")->points == std::vector<Point>{{20, 20}, {16, 20}, {16, 22}});
    CHECK(yard.object("sign")->text == "Keep out");
    CHECK(yard.object("oak")->box == Box{{18, 21}, {12, 10}});

    const MapObject& crate = *yard.object("crate");
    CHECK(crate.box == Box{{38, 36}, {8, 4}});
    CHECK(crate.type == "wall");
    CHECK(crate.properties.boolean("solid"));
    CHECK(crate.properties.integer("weight") == 9);
    CHECK(crate.properties.text("loot") == "gems");
    CHECK(crate.properties.integer("opens") == 1);
}

TEST_CASE_METHOD(Yard, "every form in which Tiled saves a map gives the same map") {
    const Map expected = map();
    const std::string form = GENERATE(
        "", R"(encoding="csv")", R"(encoding="base64")", R"(encoding="base64" compression="gzip")",
        R"(encoding="base64" compression="zlib")", R"(encoding="base64" compression="zstd")");
    const std::string infinite = GENERATE("0", "1");
    CAPTURE(form, infinite);
    // Tiled saves all layers in the form of the last one that it has read.
    edit("yard.tmx", "</map>",
         fmt::format(R"(<layer name="last" width="8" height="6"><data {}/></layer></map>)", form));
    edit("yard.tmx", R"(infinite="0")", fmt::format(R"(infinite="{}")", infinite));
    for (const auto& [format, file] : {std::pair{"tmx", "saved.tmx"}, {"json", "saved.tmj"}}) {
        CAPTURE(file);
        std::vector<std::string> command{"tiled", "--export-map", format, levels / "yard.tmx",
                                         levels / file};
        if (infinite == "1") command.insert(command.begin() + 1, "--embed-tilesets");
        run(command);
        Map saved = map(file);
        saved.layers.pop_back();
        CHECK(saved == expected);
    }
    const std::string saved = test::read_file(levels / "saved.tmx");
    CHECK(saved.find(form.empty() ? "<data>" : "<data " + form + '>') < saved.find("\"things\" w"));
    CHECK((saved.find("<chunk") != std::string::npos) == (infinite == "1"));
}

TEST_CASE_METHOD(Yard, "tilesets and templates may be JSON, and files may come from Windows") {
    const Map expected = map();
    run({"tiled", "--export-tileset", "json", levels / "parts/ground.tsx", levels / "parts/g.tsj"});
    test::write_file(levels / "parts/c.tj",
                     "\xEF\xBB\xBF"
                     R"({"type": "template",
        "tileset": {"firstgid": 5, "source": "g.tsj"},
        "object": {"name": "crate", "gid": 6, "width": 16, "height": 8, "visible": true,
                   "properties": [{"name": "weight", "type": "int", "value": 9}]}})");
    edit("yard.tmx", "parts/ground.tsx", "parts\\g.tsj");
    edit("yard.tmx", "parts/crate.tx", "parts/c.tj");
    std::string text = "\xEF\xBB\xBF";
    for (const char c : test::read_file(levels / "yard.tmx"))
        text += c == '\n' ? "\r\n" : std::string{c};
    test::write_file(levels / "Yard.TMX", text);
    CHECK(map("Yard.TMX") == expected);
}

TEST_CASE_METHOD(Yard, "the members of a class are properties, in both formats") {
    test::write_file(levels / "a.tmx", plain_map(R"(width="1" height="1")", R"(<properties>
        <property name="gun" type="class"><properties><property name="range" type="int" value="5"/>
        </properties></property></properties>
        <objectgroup><object id="1" class="spawn"/></objectgroup>)"));
    test::write_file(levels / "a.tmj", R"({"orientation": "orthogonal", "tilewidth": 8,
        "tileheight": 8, "width": 1, "height": 1,
        "properties": [{"name": "gun", "type": "class", "value": {"range": 5}}],
        "layers": [{"type": "objectgroup", "objects": [{"id": 1, "class": "spawn"}]}]})");
    CHECK(map("a.tmx").properties.integer("gun.range") == 5);
    CHECK(map("a.tmx").objects_of("spawn").size() == 1);
    CHECK(map("a.tmj") == map("a.tmx"));
}

TEST_CASE_METHOD(Yard, "an infinite map is as large as its tiles reach") {
    test::write_file(levels / "a.tmx", plain_map(R"(infinite="1" parallaxoriginx="100")", R"(
        <layer name="far" parallaxx="0.25"><data encoding="csv">
        <chunk x="-4" y="-2" width="2" height="2">0,0,0,2</chunk>
        <chunk x="4" y="0" width="2" height="2">1,0,0,0</chunk></data></layer>)"));
    const Map found = map("a.tmx");
    CHECK(found.bounds().top_left() == Point{-24, -8});
    CHECK(found.bounds().bottom_right() == Point{40, 8});
    CHECK(contains(found.solid(), {-20, -4}));
    CHECK_FALSE(contains(found.solid(), {36, 4}));
    CHECK(found.layers.at(0).picture.position == Point{-24 - 75, -8});
}

TEST_CASE_METHOD(Yard, "a level's text holds its map, and needs no file") {
    const auto level = load().level;
    CHECK_FALSE(check_determinism(Atlas::games(), levels / "yard.toml", {.ticks = 200}));
    fs::remove_all(game);
    const auto again = load_level(level->game(), level->text()).level;
    REQUIRE(again);
    CHECK(Atlas::map_of(*again) == Atlas::map_of(*level));
    CHECK(again->stage() == level->stage());
    CHECK(again->text() == level->text());
    CHECK_FALSE(load_level(level->game(), "map = 'yard.tmx'").level);
}

TEST_CASE_METHOD(Yard, "the text that recordings have stored still gives its map") {
    const auto stored = load_level(Atlas::games(), test::read_file(game / "yard-1.level")).level;
    REQUIRE(stored);
    CHECK(Atlas::map_of(*stored) == map());
}

TEST_CASE_METHOD(Yard, "a damaged text is refused or gives a level, and never does harm") {
    const std::string text = load().level->text();
    Random random{1};
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string damaged = text;
        damaged[random.below(static_cast<std::uint32_t>(text.size()))] =
            static_cast<char>(random.next());
        refused += load_level(Atlas::games(), damaged).level ? 0 : 1;
    }
    CHECK(refused > 100);
    CHECK_FALSE(load_level(Atlas::games(), text.substr(0, text.size() - 1)).level);
}

TEST_CASE_METHOD(Yard, "a map of 1,000 by 1,000 random tiles loads, with no prop") {
    Random random{1};
    std::string cells;
    std::uint32_t last = 0;
    for (int i = 0; i < 1'000'000; ++i) {
        last = (1 + random.below(5)) | (random.below(8) << 29U);
        cells += std::to_string(last) + ',';
    }
    test::write_file(levels / "a.tmx",
                     plain_map(R"(width="1000" height="1000")",
                               R"(<layer width="1000" height="1000"><data encoding="csv">)" +
                                   cells + "</data></layer>"));
    const auto level = load("a.tmx").level;
    REQUIRE(level);
    CHECK(level->stage().props.empty());
    CHECK(level->text().size() < 800'000);
    const Map& found = Atlas::map_of(*level);
    CHECK(found.tile_at(found.layers.at(0), {999, 999})->id == (last & 7) - 1);
}

TEST_CASE_METHOD(Yard, "a level is outdated by a change to any file that it draws on") {
    const std::string file = GENERATE("yard.toml", "yard.tmx", "parts/ground.tsx", "parts/crate.tx",
                                      "../assets/atlas/tree.png", "../assets/manifest.json");
    const bool missing = GENERATE(false, true);
    const std::string content = test::read_file(levels / file);
    if (missing) fs::remove(levels / file);
    const LevelFromDisk loaded = load_level_file(Atlas::games(), levels / "yard.toml");
    CHECK((loaded.level == nullptr) == missing);
    CHECK(std::ranges::none_of(loaded.sources, &FileStamp::outdated));
    test::write_file(levels / file, content + '\n');
    CHECK(std::ranges::any_of(loaded.sources, &FileStamp::outdated));
}

TEST_CASE_METHOD(Yard, "no path leads out of the game's folders") {
    fs::copy(levels / "yard.tmx", folder / "outside.tmx");
    fs::copy(levels, game / "levels2", fs::copy_options::recursive);
    fs::create_symlink(folder / "outside.tmx", levels / "link.tmx");
    for (const std::string& name : {std::string{"../../outside.tmx"},
                                    {"../levels2/yard.tmx"},
                                    {"link.tmx"},
                                    (folder / "outside.tmx").string()}) {
        CHECK_THAT(problems(name), ContainsSubstring("lies outside the level's folder"));
    }
    // A link to the level itself is how a build tree has it.
    fs::create_symlink(levels / "yard.toml", folder / "yard.toml");
    REQUIRE(load().level);
    CHECK(load_level_file(Atlas::games(), folder / "yard.toml").level);
}

TEST_CASE_METHOD(Yard, "what is wrong or not supported is named") {
    struct Case {
        const char *file, *from, *to, *message;
    };
    constexpr const char* tmx = "yard.tmx";
    constexpr const char* tsx = "parts/ground.tsx";
    const auto [file, from, to, message] = GENERATE_COPY(values<Case>({
        {tmx, "orthogonal", "isometric",
         R"(yard.toml:2: error: map: yard.tmx: the orientation "isometric" is not supported)"},
        {tmx, "</map>", R"(<imagelayer name="sky"/></map>)", R"("sky": an image layer is not)"},
        {tmx, "right-down", "left-up", R"("things": the tile render order "left-up")"},
        {tmx, R"(name="veil")", R"(name="veil" mode="add")", R"("veil": the blend mode "add")"},
        {tmx, "<point/>", "<capsule/>", R"(object 2: the shape "capsule")"},
        {tmx, R"(type="float")", R"(type="list")", R"(property "gravity" is a list)"},
        {tmx, R"("csv")", R"("hex")", R"(the encoding "hex")"},
        {tmx, R"("csv")", R"("base64")", "not valid base64"},
        {tmx, "\n10,10,", "\n10,", "does not hold the 48 cells"},
        {tmx, "\n10,10,", "\n10,-1,", "in place of a tile"},
        {tmx, "\n10,10,", "\n10,16,", "tile 6 lies outside its picture of 30 by 20"},
        {tmx, "\n10,10,", "\n10,2,", R"(tileset "things": has no tile 1)"},
        {tmx, R"("floor" width="8" height="6")", R"("floor" width="9999" height="9999")",
         "16,777,216"},
        {tmx, R"(width="8" height="6")", R"(width="2000" height="2000")", "in 5 layers"},
        {tmx, R"("solid" type="bool" value="true")", R"("solid" value="yes")",
         "neither true nor false"},
        {tsx, R"(name="solid")", R"(name="Solid")", R"(has to be written "solid")"},
        {tmx, R"(x="1.5")", R"(x="nan")", "x must be a number"},
        {tmx, R"(value="4")", R"(value="256")", R"(property "layer" must be)"},
        {tmx, "</properties>", "</propertie>", "yard.tmx:9: is not valid XML"},
        {tmx, "<?xml", "{<?xml", "is not valid JSON"},
        {tmx, "parts/ground.tsx", "parts/gone.tsx", "parts/gone.tsx: there is no file"},
        {tmx, "parts/ground.tsx", "yard.tmx", R"(holds a "map", where a tileset is wanted)"},
        {tmx, "../assets/atlas/tree.png", "yard.tmx", "has to lie in"},
        {tmx, "atlas/tree.png", "manifest.json", "is not a PNG file"},
        {tmx, R"(name="things")", R"(name="things" tilerendersize="grid")", "Map Grid Size"},
        {tsx, "<image ", R"(<image trans="ff00ff" )", "a transparent colour is not supported"},
        {tsx, "<image source", "<image data", "an embedded picture is not supported"},
        {tsx, "<animation>", "<objectgroup><object/></objectgroup><animation>",
         R"(warning: map: tileset "ground": the collision shapes)"},
        {"../assets/manifest.json", "tree.png", "bush.png",
         R"(add "atlas/tree": {"sheet": "atlas/tree.png"} to the sprites)"},
    }));
    edit(file, from, to);
    CHECK_THAT(problems(), ContainsSubstring(message));
}

TEST_CASE_METHOD(Yard, "a small file cannot ask for much") {
    std::string groups;
    std::string objects =
        R"(<tileset firstgid="9"><tile id="0"><properties><property name="a" value=")" +
        std::string(100'000, 'x') + R"("/></properties></tile></tileset><objectgroup>)";
    for (int i = 0; i < 1000; ++i) {
        groups.insert(0, "<group>").append("</group>");
        objects += R"(<object gid="9"/>)";
    }
    test::write_file(levels / "a.tmx", plain_map("", groups));
    CHECK_THAT(problems("a.tmx"), ContainsSubstring("nested more than 32 deep"));
    test::write_file(levels / "a.tmx", plain_map("", objects + "</objectgroup>"));
    CHECK_THAT(problems("a.tmx"), ContainsSubstring("more than 16 MiB"));
}

}  // namespace tickline
