#include "client/input_log.hpp"

#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("a tap between two ticks counts for one") {
    HeldInput keys;
    keys.hold({1});
    keys.hold({0});
    CHECK(keys.peek().buttons == 1);
    CHECK(keys.take().buttons == 1);
    CHECK(keys.take().buttons == 0);
}

TEST_CASE("letting go and pressing again between two ticks is still two presses") {
    HeldInput keys;
    keys.hold({3});
    CHECK(keys.take().buttons == 3);
    keys.hold({2});
    keys.hold({3});
    keys.hold({2});
    CHECK(keys.take().buttons == 2);
    CHECK(keys.take().buttons == 3);
    CHECK(keys.take().buttons == 2);
}

TEST_CASE("a tick without an input repeats the last for 250 ms, as the server does") {
    InputLog log;
    log.add({.tick = 100, .input = {5}});
    CHECK(log.effective(99).buttons == 0);
    CHECK(log.effective(115).buttons == 5);
    CHECK(log.effective(116).buttons == 0);
    CHECK(log.find(100 + InputLog::capacity) == nullptr);
}

}  // namespace tickline
