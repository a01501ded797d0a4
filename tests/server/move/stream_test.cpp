#include "server/move/stream.hpp"

#include "server/move/messages.hpp"
#include "sim/import/load_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/replay/crowd.hpp"

namespace tickline::test {
namespace {

using ByteVector = std::vector<std::uint8_t>;

const ByteVector sample_words{'a', ' ', 't', 'i', 'c', 'k', 'e', 't'};

// Two ends, with the source's first message on its way.
struct LinkEnds {
    explicit LinkEnds(std::uint64_t seed = 1, std::string target_secret = "the same on both ends")
        : entropy(Entropy::from_seed(seed)), theirs{.secret = std::move(target_secret)} {
        theirs.key = KeyPair::from_secret({1, 2, 3});
        source.send(sample_words);
        greeting = source.take_output();
        target.receive(greeting);
        REQUIRE_FALSE(target.next());
        source.receive(target.take_output());
        REQUIRE_FALSE(source.next());
        sealed = source.take_output();
    }

    Entropy entropy;
    MoveCredentials ours{{}, "the same on both ends"};
    MoveCredentials theirs;
    MoveStream source{MoveStream::End::source, ours, entropy};
    MoveStream target{MoveStream::End::target, theirs, entropy};
    ByteVector greeting;
    ByteVector sealed;
};

}  // namespace

TEST_CASE("ends that share a secret hear each other, and the wire shows nothing") {
    LinkEnds ends;
    CHECK(std::ranges::search(ends.sealed, sample_words).empty());
    for (const std::uint8_t byte : ends.sealed) {
        REQUIRE_FALSE(ends.target.next());
        ends.target.receive({&byte, 1});
    }
    CHECK(ends.target.next() == sample_words);
    ends.target.send(sample_words);
    ends.source.receive(ends.target.take_output());
    CHECK(ends.source.next() == sample_words);
    CHECK(ends.source.target_key() == ends.theirs.key.public_key);
}

TEST_CASE("neither end believes one with another secret") {
    LinkEnds ends{1, "something else entirely"};
    ends.target.receive(ends.sealed);
    CHECK_THROWS_WITH(ends.target.next(), "has another move secret");
    ends.target.send(sample_words);
    ends.source.receive(ends.target.take_output());
    CHECK_THROWS_WITH(ends.source.next(), "has another move secret");
}

TEST_CASE("a message cannot be repeated, reflected, changed or played to another link") {
    LinkEnds ends;
    MoveStream fresh{MoveStream::End::target, ends.theirs, ends.entropy};
    MoveStream* hearer = &ends.target;
    SECTION("repeated") {
        ends.target.receive(ends.sealed);
        REQUIRE(ends.target.next());
    }
    SECTION("reflected") {
        hearer = &ends.source;
    }
    SECTION("changed") {
        ends.sealed.at(6) ^= 1;
    }
    SECTION("another link") {
        hearer = &fresh;
        fresh.receive(ends.greeting);
    }
    hearer->receive(ends.sealed);
    CHECK_THROWS_AS(hearer->next(), MoveStream::Fault);
}

TEST_CASE("a stranger's large frame is refused by its size alone") {
    LinkEnds ends;
    ends.target.receive(ByteVector{1, 4, 0, 0});
    CHECK_THROWS_AS(ends.target.next(), MoveStream::Fault);
}

TEST_CASE("a caller with another version is told this one") {
    LinkEnds ends;
    MoveStream fresh{MoveStream::End::target, ends.theirs, ends.entropy};
    ends.greeting.at(7) = 9;
    fresh.receive(ends.greeting);
    CHECK_THROWS_WITH(fresh.next(), ContainsSubstring("version 9"));
    CHECK(fresh.take_output() == ByteVector{4, 0, 0, 0, 'T', 'L', 'M', 1});
}

TEST_CASE("a room arrives whole, and one that is cut short or out of order does not arrive") {
    const Games games = bundled_games();
    RoomImage image{.spec = {"lobby", 7, 8, 9, false, PasswordVerifier{{1}, {2}}},
                    .level_name = "ship",
                    .level = load_level_file(games, levels_dir() / "ship.toml").level,
                    .tick = Tick{1} << 40,
                    .rounds = 3,
                    .seats = {{0, "Ada", 1, {3}, {5, {-1, 2, -3, 4}}}, {4, "Bo", 2, {4}}}};
    StateWriter world;
    image.level->start(image.spec.seed)->save(world);
    image.world.assign(world.bytes().begin(), world.bytes().end());

    const ByteVector packed = pack_room(image);
    const RoomImage arrived = unpack_room(packed, games);
    CHECK(arrived.spec == image.spec);
    CHECK(arrived.seats == image.seats);
    CHECK(pack_room(arrived) == packed);

    CHECK_THROWS(unpack_room(Bytes{packed}.first(packed.size() - 1), games));
    std::ranges::reverse(image.seats);
    CHECK_THROWS_WITH(unpack_room(pack_room(image), games), ContainsSubstring("malformed"));
    image.seats.clear();
    image.world.pop_back();
    CHECK_THROWS_WITH(unpack_room(pack_room(image), games), ContainsSubstring("world"));
}

}  // namespace tickline::test
