#include "server/web/member_pages.hpp"

#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("the pages of a cluster's members may connect, also once their member is gone") {
    std::vector<Redirect> members{{"a.example:7777", {}, "wss://play.example/a/play"},
                                  {"10.0.0.2:7777", {}, "ws://:7780/play"},
                                  {"127.0.0.1:7778", {}, "ws://127.0.0.1:7781/play"},
                                  {"10.0.0.4:7777"}};
    MemberPages pages{[&] { return members; }};
    Time now;
    const auto admits = [&](const char* origin) {
        HttpRequest request;
        request.headers = {{"host", "here.example:7780"}, {"origin", origin}};
        return pages.has_sent(request, now += MemberPages::listing_interval);
    };
    for (int round = 0; round < 2; ++round) {
        CHECK(admits("https://play.example"));
        CHECK(admits("http://10.0.0.2:7780"));
        CHECK(admits("http://here.example:7781"));
        for (const char* other : {"http://play.example", "http://10.0.0.2:7781", "null", "",
                                  "http://other.example:7781", "http://10.0.0.4:7777"}) {
            CHECK_FALSE(admits(other));
        }
        members.clear();
    }
}

}  // namespace tickline
