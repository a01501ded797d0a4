#include "base/plain_text.hpp"

#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("names in any script are plain text") {
    for (const char* name : {"", "Ada", "Zoë", "李雷", "🙂", "<img src=x>"})
        CHECK(is_plain_text(name));
}

TEST_CASE("whatever would steer a display is replaced") {
    CHECK(printable("a\x1b[2J\n") == "a\uFFFD[2J\uFFFD");
    CHECK(printable("\u009B\u202E\u202C") == "\uFFFD\uFFFD\uFFFD");
    CHECK(printable("a\xC3") == "a\uFFFD");
    CHECK_FALSE(is_plain_text(std::string_view{"a\0b", 3}));
}

}  // namespace tickline
