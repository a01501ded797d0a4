#pragma once

// What replay.html asks of a server. docs/recordings.md lists the routes.

#include <list>
#include <mutex>

#include "protocol/channel/gate.hpp"
#include "recording/rounds.hpp"
#include "server/http/message.hpp"

namespace tickline {

// What an id lets its holder watch.
struct Showing {
    std::string room;
    std::uint32_t round = 0;  // 0 if it is not one round.
    const GameType* game = nullptr;
    std::vector<Stretch> stretches;
    // If set, no state leaves the server, only pictures: see Sight::only.
    std::optional<std::uint64_t> only = {};
};

// No answer is about more than a few seconds of play, so its size and its cost do not depend on the
// length of the round. Any thread may ask.
class ReplayRoutes {
public:
    static constexpr Tick clip_ticks = Tick{20} * ticks_per_second;
    static constexpr Tick film_ticks = Tick{2} * ticks_per_second;
    static constexpr std::size_t max_stretches = 4096;  // Past it, the last ones.
    static constexpr std::size_t max_answer_bytes = 8 << 20;
    static constexpr std::uint32_t requests_per_second = 20;  // For each address.
    static constexpr std::int64_t request_burst = 100;
    static constexpr std::size_t max_at_once = 2;

    // May wait, and throw.
    using Finder = std::function<std::optional<Showing>(const std::string& id)>;

    ReplayRoutes(Games games, Finder find) : games_(std::move(games)), find_(std::move(find)) {}

    // For a target under /replays/. It may wait.
    HttpResponse answer(const HttpRequest& request, const Ip& client);

private:
    struct Known {
        std::string id;
        Time found;
        std::shared_ptr<const Showing> showing;
    };

    bool begin_work(const Ip& client, Time now);
    void end_work(Time began);
    HttpResponse work_out(const HttpTarget& target, Time now);
    std::shared_ptr<const Showing> showing_of(const std::string& id, Time found_since, Time now);
    HttpResponse piece_of(const Showing& showing, const HttpTarget& target);

    const Games games_;
    const Finder find_;

    std::mutex mutex_;                            // For all below.
    std::vector<channel::Budget> sources_{4096};  // By a hash; addresses that collide share.
    std::size_t at_work_ = 0;
    Time rested_at_ = Time::min();        // When the work so far has been made up for by rest.
    std::list<Known> known_;              // The last used first.
    std::shared_ptr<const Level> level_;  // The last one read, since reading may take long.
};

}  // namespace tickline
