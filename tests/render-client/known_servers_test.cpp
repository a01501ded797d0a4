#include "render-client/known_servers.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::render {

TEST_CASE("a server is known however its address is written") {
    const test::TempDir folder;
    const KnownServers known{folder / "new/known_servers"};
    CHECK_FALSE(known.find("example.org"));
    known.remember("Example.ORG", {{1}});
    known.remember("[2001:db8:0::1]:5", {{2}});
    known.remember("example.org:7778", {{3}});
    known.remember("example.org:7778", {{4}});
    CHECK(known.find(" example.org.:7777") == Fingerprint{{1}});
    CHECK(known.find("[2001:DB8::1]:5") == Fingerprint{{2}});
    CHECK(known.find("example.org:7778") == Fingerprint{{4}});
}

TEST_CASE("the known servers can be edited, and a slip there is never taken for a first meeting") {
    const test::TempDir folder;
    const KnownServers known{folder / "known_servers"};
    const std::string line =
        "\xEF\xBB\xBF  Example.org\t" + to_string(Fingerprint{{7}}) + " \r\n\r\n";
    test::write_file(known.file(), line);
    CHECK(known.find("example.org:7777") == Fingerprint{{7}});
    test::write_file(known.file(), line + "other.org 1234\r\n");
    CHECK_THROWS_WITH(known.find("other.org"), ContainsSubstring("known_servers:3: expected"));
}

}  // namespace tickline::render
