#include "tests/fuzz/seeds/seeds.hpp"
#include "tests/support/files.hpp"

namespace tickline::fuzz_seeds {

Seeds maps() {
    const std::string xml =
        test::read_file(test::source_dir() / "tests/fixtures/maps/levels/yard.tmx");
    const std::string json =
        R"({"orientation":"orthogonal","tilewidth":8,"tileheight":8,"infinite":true,
"tilesets":[{"firstgid":1,"source":"parts/ground.tsx"}],
"properties":[{"name":"a","value":{"b":1}}],"layers":[
{"type":"tilelayer","chunks":[{"x":-2,"y":0,"width":2,"height":1,"data":[1,6]}]},
{"type":"tilelayer","width":1,"height":1,"encoding":"base64","compression":"zlib","data":"eJxjZGBgAAAACAAC"},
{"type":"group","offsetx":1,"layers":[{"type":"objectgroup","objects":[
{"template":"parts/crate.tx"},{"rotation":5,"polygon":[{"x":0,"y":1}]},{"text":{"text":"a"}}]}]}]})";
    return {{xml.begin(), xml.end()}, {json.begin(), json.end()}};
}

}  // namespace tickline::fuzz_seeds
