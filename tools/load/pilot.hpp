#pragma once

// Where a bot's input comes from.

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "client/client.hpp"
#include "sim/script/script.hpp"
#include "tickline/games.hpp"
#include "tools/load/plan.hpp"
#include "tools/load/recorded_play.hpp"

namespace tickline::load {

// The scripts that a test's bots share. A script names buttons, so it is parsed for each game that
// a server turns out to host.
class Repertoire {
public:
    explicit Repertoire(const Plan& plan);  // Reads the files, and throws if it cannot.

    // Null if bots play by themselves. Throws if the scripts do not fit the game. Thread-safe.
    const Script* script_for(const ClientRoom& session, std::size_t player);

private:
    std::string script_file_;
    std::string script_text_;
    RecordedPlay recorded_;
    std::mutex mutex_;
    std::map<std::string, Script> by_game_;
};

class Pilot {
public:
    // Asking for the scene costs more than all else that a bot does, and people react no faster.
    static constexpr Tick think_every_ticks = 4;

    explicit Pilot(std::uint32_t seed = 0) : bot_{.random = Random{seed}} {}

    // For each new session. Plays the script in a loop; failing that the game's bot; failing that
    // at random.
    void prepare(const Script* script, const GameType* game);
    Input next(Client& client);

private:
    const Script* script_ = nullptr;
    Input (*play_)(Bot&, const Scene&, Slot) = nullptr;
    bool prepared_ = false;
    Tick played_ = 0;
    Bot bot_;
};

}  // namespace tickline::load
