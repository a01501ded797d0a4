#pragma once

// What is said to the Agones sidecar's REST API, and what it says back.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickline::agones {

// The parts of the GameServer resource that matter here.
struct GameServer {
    std::int64_t generation = 0;  // Rises with each change.
    std::string state;
    std::string address;
    std::uint16_t port = 0;  // The one named "game", or else the first but "web".
    std::optional<std::uint16_t> web_port = {};  // The one named "web".
    std::optional<std::int64_t> rooms;           // The counter, if the spec declares it.
    std::int64_t capacity = 0;                   // Of that counter.
    std::string last_allocated;                  // Changes with each allocation.
    bool accepting = false;                      // Our own label, which allocations select on.
    bool outdated = false;                       // The label of the Fleet's allocationOverflow.
};

inline constexpr std::string_view watch_path = "/watch/gameserver";

// The answer to describe(), and one line of the watch. Nothing for an error or anything else that
// is not a GameServer.
std::optional<GameServer> read_description(std::string_view body);
std::optional<GameServer> read_watch_line(std::string_view line);

struct Request {
    std::string method;
    std::string path;
    std::string body = "{}";

    bool operator==(const Request&) const = default;
};

Request describe();
Request ping();
Request become_ready();
Request become_allocated();
Request shut_down();
Request set_accepting(bool accepting);
Request set_capacity(std::int64_t rooms);
Request count_rooms(std::int64_t difference);
bool changes_count(const Request& request);

}  // namespace tickline::agones
