#include "client/cue_queue.hpp"

#include "tests/support/catch.hpp"

namespace tickline {
namespace {

constexpr Cue jump{1, 0};
constexpr Cue coin{2, 0};

std::size_t played(CueQueue& queue, Tick drawn_tick = 100) {
    std::vector<Cue> cues;
    queue.take(drawn_tick, cues);
    return cues.size();
}

}  // namespace

TEST_CASE("a predicted cue plays at once and only once") {
    CueQueue queue;
    queue.add_predicted({110, jump});
    CHECK(played(queue) == 1);

    SECTION("when the server agrees") {
        queue.add_confirmed({110, jump});
    }
    SECTION("when the server has it a little later") {
        queue.add_confirmed({114, jump});
    }
    SECTION("when corrections predict it again and again") {
        for (const Tick tick : {110, 113, 112}) {
            queue.doubt_predictions();
            queue.add_predicted({tick, jump});
        }
        queue.add_confirmed({112, jump});
    }
    CHECK(played(queue) == 0);
}

TEST_CASE("a cue that was not predicted still plays, once") {
    CueQueue queue;
    queue.add_predicted({110, jump});
    queue.add_confirmed({110, coin});
    CHECK(played(queue) == 2);
    queue.add_predicted({113, coin});
    CHECK(played(queue) == 0);
}

TEST_CASE("rapid repeats of one sound all play") {
    CueQueue queue;
    for (const Tick tick : {101, 103, 105}) queue.add_predicted({tick, jump});
    CHECK(played(queue) == 3);
    for (const Tick tick : {101, 103, 105, 107}) queue.add_confirmed({tick, jump});
    CHECK(played(queue) == 1);
}

TEST_CASE("another's cue waits for its picture, but is not played long after it") {
    CueQueue queue;
    queue.add_remote({105, coin});
    queue.add_remote({110, coin});
    CHECK(played(queue, 104) == 0);
    CHECK(played(queue, 105) == 1);
    CHECK(played(queue, 300) == 0);
}

}  // namespace tickline
