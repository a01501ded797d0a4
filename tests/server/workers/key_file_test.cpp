#include "server/workers/key_file.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline {

TEST_CASE("the key is made once, for its owner's eyes only") {
    namespace fs = std::filesystem;
    const test::TempDir data;
    const fs::path file = data / "new/server.key";
    const KeyPair made = load_or_create_key(file);
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(std::distance(fs::directory_iterator{file.parent_path()}, {}) == 1);
    CHECK(load_or_create_key(file).public_key == made.public_key);
    CHECK(load_or_create_key(data / "other.key").public_key != made.public_key);

    std::string line = test::read_file(file);
    line.pop_back();
    test::write_file(file, "\xEF\xBB\xBF\r\n" + line + " \r\n\r\n");
    CHECK(load_or_create_key(file).public_key == made.public_key);
}

TEST_CASE("a damaged key is reported and left alone") {
    const test::TempDir data;
    const std::string content = GENERATE(
        as<std::string>{}, "", "tickline-key-1 ", "tickline-key-1 abcd\n",
        "tickline-key-2 " + std::string(64, 'a'), "tickline-key-1 " + std::string(66, 'a'));
    test::write_file(data / "server.key", content);
    CHECK_THROWS_WITH(load_or_create_key(data / "server.key"),
                      ContainsSubstring("server.key is damaged"));
    CHECK(test::read_file(data / "server.key") == content);
    CHECK_THROWS_WITH(load_or_create_key(data.path()), ContainsSubstring("cannot read"));
}

}  // namespace tickline
