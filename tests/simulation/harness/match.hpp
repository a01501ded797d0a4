#pragma once

// Real servers and clients in one thread, on virtual time and a simulated network. Everything that
// happens follows from the seed. Running throws a Violation as soon as a promise is broken.

#include "tests/simulation/harness/actor.hpp"
#include "tests/simulation/harness/server.hpp"
#include "tickline/games.hpp"

namespace tickline::simulation {

const Games& games();
const LevelSet& bundled_levels();

struct MatchOptions {
    std::uint32_t seed = 1;
    std::string level = "arena";  // The name of a bundled level, or with `level_text` any name.
    std::string level_text = {};
    ServerOptions server = {};
    const Games* games = &simulation::games();  // That read `level_text`, and that clients predict.
};

class Match {
public:
    static constexpr const char* room_name = "room";

    explicit Match(const MatchOptions& options = {});  // With one server and nobody in it.

    // What these return lives as long as the match.
    Server& add_server(ServerOptions options);
    Actor& add(ActorOptions options = {});
    Actor& join(ActorOptions options = {});  // Adds, and runs until its first snapshot.

    // The room stands still for `pause` on the way.
    void move_room(Server& from, Server& to, Duration pause, const std::string& room = room_name);

    // Those for one time run in the order given.
    void at(Time time, std::function<void()> event) { events_.emplace(time, std::move(event)); }
    void run_for(Duration duration);
    // False if the limit came first.
    bool run_until(const std::function<bool()>& done, Duration limit);
    // Runs until, for half a second, every client that is not closed has been in step with its
    // room: every snapshot and the roster arrive, and every input is on time. A player that is
    // alone, with nobody to upset its prediction, must also have needed no exact view.
    void converge(Duration limit = std::chrono::seconds{20});

    [[nodiscard]] Time now() const { return now_; }
    [[nodiscard]] Server& server(std::size_t index = 0) { return *servers_.at(index); }
    [[nodiscard]] const std::vector<std::unique_ptr<Actor>>& actors() { return actors_; }
    [[nodiscard]] std::optional<RoomInfo> room(std::string_view name = room_name) const;
    [[nodiscard]] Oracle& oracle() { return oracle_; }
    [[nodiscard]] Random& random() { return random_; }
    // Of every datagram sent and its time: two runs with the same digest were the same run.
    [[nodiscard]] std::uint64_t digest() const { return digest_; }

private:
    friend Actor;

    [[nodiscard]] std::optional<std::uint32_t> find_server(std::string_view name) const;
    void note_datagram(Bytes datagram);
    void check_servers() const;
    [[nodiscard]] std::uint64_t exact_views() const;
    [[nodiscard]] std::string out_of_step(Actor& actor, const ClientStats& before) const;

    Random random_;
    Time now_;
    const Games* games_;
    std::uint64_t digest_ = 0;
    std::shared_ptr<const LevelSet> levels_;
    CounterStart counters_;
    Oracle oracle_;
    std::multimap<Time, std::function<void()>> events_;
    std::vector<std::unique_ptr<Server>> servers_;
    std::vector<std::unique_ptr<Actor>> actors_;
};

}  // namespace tickline::simulation
