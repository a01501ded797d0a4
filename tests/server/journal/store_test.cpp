#include "server/journal/store.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "server/journal/crash_handler.hpp"
#include "tests/server/journal/checks.hpp"
#include "tests/support/files.hpp"

namespace tickline::test {
namespace {

StoreOptions options_for(const TempDir& data) {
    return {.data_dir = data / "data", .warn = [](const std::string&) {}};
}

// Runs the recovered rooms in a process of its own until the one named `culprit` aborts it.
void crash_in_child(const TempDir& data, const std::string& culprit) {
    const pid_t child = ::fork();
    if (child == 0) {
        const rlimit no_core{};
        ::setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGABRT, SIG_DFL);
        JournalStore store{options_for(data)};
        std::list<DriftRoom> rooms;
        for (const RoomImage& image : store.writer().recover(drift_games()).rooms) {
            DriftRoom& room = rooms.emplace_back(store.journal(), image);
            if (image.spec.name == culprit) room.press(DriftButton::crash);
            suspect_room(&image.spec);
            room.tick();
            suspect_room(nullptr);
        }
        std::abort();
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    REQUIRE(WIFSIGNALED(status));
}

}  // namespace

TEST_CASE("a second store on the same folder is refused") {
    const TempDir data;
    const JournalStore first{options_for(data)};
    CHECK_THROWS_WITH(JournalStore{options_for(data)},
                      ContainsSubstring("in use by another server"));
}

TEST_CASE("rooms on several threads reach a real disk to the last tick, with private ledgers") {
    const TempDir data;
    std::array<RoomImage, 3> last;
    {
        JournalStore store{options_for(data)};
        store.start(drift_games());
        std::vector<std::thread> threads;
        threads.reserve(last.size());
        for (std::size_t i = 0; i < last.size(); ++i) {
            threads.emplace_back([&, i] {
                DriftRoom room{store.journal(), new_room("room " + std::to_string(i), i)};
                room.churns = true;
                for (Tick tick = 0; tick < 1000; ++tick) {
                    room.tick();
                    std::this_thread::sleep_for(300us);
                }
                last[i] = room.image();
                room.end(RoomEnd::suspended);
            });
        }
        for (std::thread& thread : threads) thread.join();
    }
    const Recovered recovered = JournalStore{options_for(data)}.start(drift_games());
    REQUIRE(recovered.rooms.size() == last.size());
    for (const RoomImage& image : recovered.rooms) {
        CHECK(image.world == last.at(image.spec.id).world);
        CHECK(image.seats == last.at(image.spec.id).seats);
    }
    using std::filesystem::perms;
    for (const auto& file : std::filesystem::directory_iterator(data / "data/journal")) {
        CHECK((file.status().permissions() & (perms::group_all | perms::others_all)) ==
              perms::none);
    }
}

TEST_CASE("a real crash is laid at the door of the room that was running, and of no other") {
    const TempDir data;
    {
        JournalStore store{options_for(data)};
        store.start(drift_games());
        for (const auto& [name, id] : {std::pair{"innocent", 1U}, {"guilty", 2U}, {"other", 3U}}) {
            DriftRoom room{store.journal(), new_room(name, id)};
            room.join(0, "Ada");
            room.tick();
            room.end(RoomEnd::suspended);
        }
    }
    const auto recover = [&] { return JournalStore{options_for(data)}.start(drift_games()); };
    for (int i = 0; i < 3; ++i) crash_in_child(data, "nobody");
    crash_in_child(data, "guilty");
    CHECK(recover().rooms.size() == 3);
    crash_in_child(data, "guilty");
    const Recovered recovered = recover();
    CHECK(recovered.set_aside == 1);
    REQUIRE(recovered.rooms.size() == 2);
    for (const RoomImage& image : recovered.rooms) CHECK(image.spec.name != "guilty");
}

}  // namespace tickline::test
