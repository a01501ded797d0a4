#pragma once

// A room between two ticks: all that is needed to go on with it after a crash or in another
// process.

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/limits.hpp"
#include "tickline/detail/simulation.hpp"

namespace tickline {

using Digest = std::array<std::uint8_t, 32>;

// One player's hold on a slot, from its join until it leaves. It outlives connections.
struct Seat {
    Slot slot = 0;
    std::string name;
    std::uint64_t join_id = 0;  // Random. Names this join in the event feed.
    Digest ticket_hash{};       // Never goes into a recording.
    Input last_input = {};
    std::string subject = {};  // Who its token says that it is, if it had one. Not recorded either.
    std::string data = {};     // These three are the Joiner's.
    std::string trusted = {};
    bool bot = false;
    std::uint32_t commands = 0;  // How many of its commands the world has had.

    [[nodiscard]] Joiner joiner() const { return {name, data, trusted, bot}; }
    bool operator==(const Seat&) const = default;
};

struct PasswordVerifier {
    std::array<std::uint8_t, 16> salt{};
    Digest hash{};

    bool operator==(const PasswordVerifier&) const = default;
};

// What stays the same for a room's whole life.
struct RoomSpec {
    std::string name;
    std::uint64_t id = 0;  // Random. Tells this room from others that have had its name.
    std::uint32_t seed = 0;
    std::uint16_t player_limit = max_players;
    bool listed = true;                             // On the players' web page.
    std::optional<PasswordVerifier> password = {};  // Never goes into a recording.
    std::string settings = {};                      // For each world that it starts.

    bool operator==(const RoomSpec&) const = default;
};

// Gives the id under which one player, or with join id 0 a spectator, can watch a round again. It
// is called inside a tick, on any thread.
using ReplayNamer = std::function<std::string(const RoomSpec& room, const GameType& game,
                                              std::uint32_t round, std::uint64_t join_id)>;

// What the players of a room have settled among themselves. None of it changes a world.
struct Party {
    bool hosted = false;
    std::uint64_t host = 0;  // A join id.
    Tick starts_at = 0;      // No step is due before this tick. Or gathering_start.
    bool chat_off = false;
    std::string next_level = {};

    [[nodiscard]] bool gathers() const { return starts_at == gathering_start; }
    [[nodiscard]] bool holds(Tick tick) const { return gathers() || tick < starts_at; }
    bool operator==(const Party&) const = default;
    void fields(auto& visit) { visit(hosted, host, starts_at, chat_off, next_level); }
};

struct RoomImage {
    RoomSpec spec;
    std::string level_name;
    std::shared_ptr<const Level> level;
    Tick tick = 0;
    std::uint32_t rounds = 0;         // How many steps have reported Events::round_over.
    std::vector<std::uint8_t> world;  // Simulation::save after `tick`.
    std::vector<Seat> seats;          // By ascending slot: exactly the players in `world`.
    Party party = {};
};

// Where a room has gone.
struct Redirect {
    std::string address;                 // HOST:PORT
    std::array<std::uint8_t, 32> key{};  // The static public key of the server there.
    std::string web_url = {};

    bool operator==(const Redirect&) const = default;
};

}  // namespace tickline
