// From a round's id to the bytes that a browser gets.

#include <zlib.h>

#include <cstring>
#include <set>

#include "recording/film.hpp"
#include "recording/summary.hpp"
#include "server/journal/replay_ids.hpp"
#include "server/web/replay_routes.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/replay/hideout.hpp"

namespace tickline::test {
namespace {

using Spans = std::vector<std::pair<Tick, Tick>>;

struct Evening {
    Evening() {
        for (const char* name : {"Ada", "Bob", "Cy"}) room->join({name});
    }

    void win_after(Tick ticks) {
        room->run(ticks - 1);
        room->command(0, "win");
        room->run(1);
    }

    std::optional<RecordedRound> round(std::uint32_t number) {
        const Games games = hideout_games();
        const ReplayClaim claim = claim_to_replay(room->spec(), *games.all().front(), number, 0);
        return find_round(recorded_parts(disk, claim), number, games);
    }

    Spans spans(std::uint32_t number) {
        Spans all;
        const RecordedRound found = round(number).value();
        for (const Stretch& stretch : found.stretches) all.emplace_back(stretch.from, stretch.to);
        return all;
    }

    // The id "open" shows all of round 1, and a number only what that join id was shown.
    ReplayRoutes routes() {
        return {hideout_games(), [this](const std::string& id) -> std::optional<Showing> {
                    if (id == "none") return std::nullopt;
                    const RecordedRound found = round(1).value();
                    return Showing{
                        "den", 1, found.game, found.stretches,
                        id == "open" ? std::nullopt : std::optional<std::uint64_t>(std::stoul(id))};
                }};
    }

    FakeDisk disk;
    std::optional<HideoutRoom> room{disk};
};

HttpResponse get_replay(ReplayRoutes& routes, const std::string& path, const Ip& client = {}) {
    return routes.answer({"GET", "/replays/" + path}, client);
}

std::vector<std::uint8_t> inflated(const HttpResponse& response) {
    REQUIRE(response.status == 200);
    std::vector<std::uint8_t> bytes(1 << 20);
    uLongf size = bytes.size();
    REQUIRE(uncompress(bytes.data(), &size, reinterpret_cast<const Bytef*>(response.body.data()),
                       response.body.size()) == Z_OK);
    bytes.resize(size);
    return bytes;
}

// All that a film tells, in words, and its last tick.
std::set<std::string> told_by(const HttpResponse& response) {
    const std::vector<std::uint8_t> film = inflated(response);
    std::set<std::string> told;
    Tick last = 0;
    for (auto at = film.begin(); at != film.end();) {
        std::uint32_t size = 0;
        std::memcpy(&size, &*at, sizeof size);
        const std::vector<std::uint8_t> bytes(at + 4, at + 4 + size);
        at += 4 + size;
        const wire::Message* message = verify_message(bytes);
        REQUIRE(message != nullptr);
        if (const wire::Line* line = message->body_as_Line()) told.insert(line->text()->str());
        if (const auto* widgets = message->body_as_Widgets(); widgets && widgets->added()) {
            for (const wire::Widget* widget : *widgets->added()) told.insert(widget->text()->str());
        }
        const wire::FullSnapshot* picture = message->body_as_FullSnapshot();
        if (picture == nullptr) continue;
        last = picture->tick();
        told.insert("hud " + std::to_string(picture->view()->hud0()));
        if (picture->cues() != nullptr) told.insert("cue");
        if (picture->entities() == nullptr) continue;
        for (const wire::Entity* entity : *picture->entities()) {
            told.insert("entity " + std::to_string(entity->id()));
        }
    }
    told.insert("until " + std::to_string(last));
    return told;
}

}  // namespace

TEST_CASE("a replay's id is fit for a link, and opens only whole and with its server's key") {
    const ReplayIds ids{Digest{1}};
    const ReplayClaim claim{0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, ~std::uint64_t{0}};
    const std::string id = ids.seal(claim);
    CHECK_THAT(id, Catch::Matchers::Matches("[A-Za-z0-9_-]{40,80}"));
    CHECK(ReplayIds{Digest{1}}.open(id) == claim);
    CHECK_FALSE(ReplayIds{Digest{2}}.open(id));
    CHECK_FALSE(ids.open(id + id));
    for (std::size_t at = 0; at < id.size(); ++at) {
        std::string changed = id;
        changed[at] = id[at] == 'A' ? 'Q' : 'A';
        CHECK_FALSE(ids.open(changed));
        CHECK_FALSE(ids.open(id.substr(0, at)));
    }
}

TEST_CASE("a round runs from the results or the restart before it to its last step") {
    Evening evening;
    evening.room->run(1);
    evening.room->run(50, true);
    evening.win_after(649);
    evening.room->run(700);
    CHECK(evening.spans(1) == Spans{{0, 1}, {51, 700}});
    CHECK_FALSE(evening.round(2));

    evening.win_after(100);
    evening.room->run(200);
    evening.room->restart();
    evening.win_after(100);
    evening.room->run(20);
    CHECK(evening.spans(2) == Spans{{759, 1500}});
    CHECK(evening.spans(3) == Spans{{1700, 1800}});
}

TEST_CASE("a round is found across a restart of the server, and apart from a namesake's") {
    Evening evening;
    evening.room->run(100);
    evening.room->stop(RoomEnd::suspended);
    evening.room.emplace(evening.disk);
    evening.win_after(100);
    evening.room->stop(RoomEnd::closed);
    CHECK(evening.spans(1) == Spans{{0, 100}, {100, 200}});

    evening.room.emplace(evening.disk);
    evening.room->join({"Dee"});
    evening.room->run(300);
    CHECK_FALSE(evening.round(1));
}

TEST_CASE("a round's world ends when its room closes or restarts, and not with a stop or a move") {
    const auto has_ended_after = [](const std::function<void(Evening&)>& sequel) {
        Evening evening;
        evening.room->run(5);
        evening.room->restart();
        evening.win_after(30);
        evening.win_after(100);
        sequel(evening);
        return evening.round(1).value().world_has_ended;
    };
    CHECK_FALSE(has_ended_after([](Evening& evening) { evening.room->run(20); }));
    CHECK_FALSE(has_ended_after([](Evening& evening) { evening.room->stop(RoomEnd::suspended); }));
    CHECK_FALSE(has_ended_after([](Evening& evening) { evening.room->stop(RoomEnd::moved); }));
    CHECK(has_ended_after([](Evening& evening) { evening.room->stop(RoomEnd::closed); }));
    CHECK(has_ended_after([](Evening& evening) {
        evening.room->stop(RoomEnd::suspended);
        evening.room.emplace(evening.disk);
        evening.room->run(5);
        evening.room->restart();
        evening.room->run(20);
    }));
}

TEST_CASE("while its world goes on, a replay tells a player nothing that it was not shown") {
    using Told = std::set<std::string>;
    Evening evening;
    evening.room->run(10);
    evening.room->command(1, "earn");
    evening.win_after(20);
    evening.room->command(0, "earn");
    evening.room->run(100);
    ReplayRoutes routes = evening.routes();

    CHECK(get_replay(routes, "100/clip?from=0").status == 403);
    CHECK(told_by(get_replay(routes, "100/film?from=0&player=1&reveal=1")) ==
          Told{"entity 0", "entity 2", "gold 0", "hud 0", "until 30"});
    CHECK(told_by(get_replay(routes, "0/film?from=0&player=1&reveal=1")) ==
          Told{"hud 0", "until 30"});
    const Told bobs{"entity 1", "gold 0", "gold 7", "hud 0", "hud 7", "paid", "cue", "until 30"};
    CHECK(told_by(get_replay(routes, "101/film?from=0")) == bobs);

    CHECK(told_by(get_replay(routes, "open/film?from=0&player=1")) == bobs);
    CHECK(told_by(get_replay(routes, "open/film?from=0&player=1&reveal=1")).contains("entity 0"));
}

TEST_CASE("the routes give a round in bounded pieces, and not a tick outside it") {
    Evening evening;
    evening.win_after(1500);
    evening.room->run(100);
    ReplayRoutes routes = evening.routes();
    const auto last_of_clip = [&](const std::string& from) {
        const auto clip = inflated(get_replay(routes, "open/clip?from=" + from));
        return verify_recording(MemorySource{clip}, hideout_games()).last_tick;
    };
    CHECK_THAT(get_replay(routes, "open").body, ContainsSubstring(R"([{"from":0,"to":1500}])"));
    CHECK(last_of_clip("7") == 7 + ReplayRoutes::clip_ticks);
    CHECK(last_of_clip("1200") == 1500);
    for (const std::string from : {"1500", "-1", "", "1e3", "99999999999999999999"}) {
        CHECK(get_replay(routes, "open/clip?from=" + from).status == 400);
        CHECK(get_replay(routes, "100/film?from=" + from).status == 400);
    }
    CHECK(get_replay(routes, "none").status == 404);
    CHECK(get_replay(routes, "open/other?from=0").status == 404);

    evening.disk.remove(evening.disk.paths(".tlr").at(0));
    CHECK(get_replay(routes, "open/clip?from=0").status == 404);
}

TEST_CASE("an address that asks for replays too fast is refused, and others are not") {
    Evening evening;
    ReplayRoutes routes = evening.routes();
    int answered = 0;
    while (answered < 100'000 && get_replay(routes, "none").status == 404) ++answered;
    CHECK(answered >= ReplayRoutes::request_burst);
    CHECK(answered < 100'000);
    CHECK(get_replay(routes, "none", {{0x20, 0x01, 0x0d, 0xb8}}).status == 404);
}

}  // namespace tickline::test
