#pragma once

// One player's or spectator's side of a match. It does no I/O and reads no clock: a driver feeds it
// the time and datagrams. client/udp is the driver with a real socket.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/room_state.hpp"
#include "client/stats.hpp"
#include "protocol/channel/keys.hpp"
#include "protocol/channel/settings.hpp"
#include "protocol/tick_time.hpp"
#include "tickline/events.hpp"
#include "tickline/stage.hpp"
#include "tickline/state.hpp"

namespace tickline {

class Games;
class Level;
namespace wire {
enum class CloseReason : std::uint8_t;
enum class Intent : std::uint8_t;
enum class PartyAction : std::uint8_t;
}  // namespace wire

struct ClientOptions {
    std::string server = "localhost:7777";  // HOST:PORT
    std::string room = {};
    std::string name = {};
    std::string level = {};  // For a room that this join makes. Empty means the server's default.
    std::string password = {};
    std::string token = {};
    bool spectate = false;
    std::optional<Fingerprint> pin = {};     // Refuse a server with any other key.
    std::uint32_t max_bytes_per_second = 0;  // Of snapshots. 0 leaves it to the server.
    // An earlier client's ticket(), to take its seat back. If that is gone, it joins afresh.
    std::vector<std::uint8_t> ticket = {};
    // How long to look for a server that has been lost. By default there is no limit.
    std::optional<Duration> patience = {};
    std::string data = {};     // For the game's rules.
    wire::Intent intent = {};  // By default the room is entered or made, as need be.
    // These two are for a room that this join makes, as `level` is.
    std::string settings = {};
    bool gather = false;

    // The games to predict; they outlive the client. Null gives a thin client.
    const Games* games = nullptr;
    // A script or bot, asked once for each tick that the client plays, in order, from inside
    // update(). It may read the client. Without one, the input is what hold() was given.
    std::function<Input(Tick)> input = {};
    ClientObserver* observer = nullptr;  // Outlives the client.

    // For a simulation.
    std::optional<Entropy> entropy = {};
    CounterStart counters = {};
};

// The way out of a client.
class ClientNetwork {
public:
    // All that follows goes to `server`, a HOST:PORT. Called at the start, on each redirect and
    // when the client turns to another member of a cluster. Returns what is wrong with the address.
    virtual std::string aim(const std::string& server) = 0;
    virtual void send(Bytes datagram, Time now) = 0;
    // Comes just before each aim() but the first. There is no `web_url` for the first server.
    virtual void note_turn(std::string_view /*web_url*/, bool /*to_holder*/) {}

    // The rest is for a network in which a name may offer several routes.

    // Each attempt at a connection begins with this: look afresh, and send by every route.
    virtual void search(Time /*now*/) {}
    // The datagram that is being received is the server's: send by its route alone.
    virtual void keep_route() {}
    // That route has failed, so the others get a head start. False if there are none to try.
    virtual bool avoid_route(Time /*now*/) { return false; }

    struct Routes {
        bool awaited = false;      // There is none yet, but a lookup is under way.
        bool by_loopback = false;  // The one that is kept.
        std::string problem = {};  // Why there is none.
    };
    [[nodiscard]] virtual Routes routes() const { return {}; }

protected:
    ~ClientNetwork() = default;
};

enum class ClientState : std::uint8_t { connecting, joined, reconnecting, closed };

// What a welcome says. Each join, resume and new level brings one. Here as everywhere, text from
// the server has been made printable.
struct ClientRoom {
    std::uint32_t serial = 0;  // Counts this client's welcomes, from 1.
    std::string room;
    std::string name;
    Slot slot = no_slot;  // A spectator has none.
    std::string game;
    std::uint32_t rules_version = 0;
    std::string level;
    InputLayout input;
    Stage stage;
    bool predicting = false;
    // Fit to show: why a player that was given games cannot predict this one. Otherwise empty.
    std::string why_unpredicted;
};

// What to draw and play at one moment.
struct Frame {
    Scene scene;
    PlayerView view;        // The own player's or the watched one's. Its slot is no_slot if none.
    std::vector<Cue> cues;  // To start now. Each is handed out once.
    double tick = 0;        // The moment at which all that is not predicted is drawn.
    double own_tick = 0;    // The same for what is predicted. Without prediction, `tick`.
    double starts_in = 0;   // Seconds of the room's countdown that are left.
};

class Client {
public:
    // Connects on the first update(). `network` outlives the client.
    Client(ClientOptions options, ClientNetwork& network);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    // Give it all that has arrived, then update(): once per frame or tick, at any steady pace.
    void receive(Bytes datagram, Time now);
    void update(Time now);
    // When update() next has work, for a caller with no pace of its own.
    [[nodiscard]] Time next_update() const;

    // What the player holds from now on. A button that is pressed and let go between two ticks
    // still counts for one, so call it on every key event.
    void hold(const Input& input);
    void watch(Slot slot);  // For a spectator.
    // It reaches the game's step once and in order, across a resume too. False, with a notice in
    // the feed, unless it is one line of at most 128 bytes with fewer than 32 others on their way.
    bool command(std::string_view text);
    // These two are answered with a notice if they come to nothing.
    void chat(std::string_view text, bool to_team);
    void ask(wire::PartyAction action, std::string_view name = {});
    void mute(const std::string& speaker, bool muted);
    // Gives up the slot and closes. Later updates repeat the notice until it is acknowledged.
    void leave(Time now);
    // The observer gets the answer, unless the connection is lost first.
    void request_art(std::string_view file, std::uint32_t offset, Time now);

    // Interpolated, and predicted where possible. Null until the first snapshot of a level, and
    // valid until the next call. A client that never asks does none of that work.
    [[nodiscard]] const Frame* frame(Time now);
    // The newest snapshot as it came, which is all that a bot needs. Empty before the first.
    [[nodiscard]] const Scene& latest_scene() const;
    [[nodiscard]] Tick latest_tick() const;  // Of that snapshot, or -1.

    [[nodiscard]] ClientState state() const;
    // Fit to show: why the client has closed or is trying again. Otherwise empty.
    [[nodiscard]] const std::string& reason() const;
    // Set when it was the server, or leave(), that closed the client.
    [[nodiscard]] std::optional<wire::CloseReason> close_reason() const;
    // Which option a refusal blames: "room", "name", "level", "password", "token", "data",
    // "settings", or nothing.
    [[nodiscard]] const std::string& close_field() const;
    // When the server that welcomed it was last heard, which a live one is every 200 ms. After half
    // a second of silence the state is `reconnecting`. Nothing before the first welcome.
    [[nodiscard]] std::optional<Time> last_heard() const;
    // The secret that holds the seat. Empty before the first welcome, and once it is void.
    [[nodiscard]] Bytes ticket() const;
    // The key that the server named in the options has shown, also if it was not the pinned one.
    [[nodiscard]] const std::optional<Fingerprint>& server_key() const;
    [[nodiscard]] const ClientRoom* session() const;               // Null until the first welcome.
    [[nodiscard]] const std::vector<RosterEntry>& roster() const;  // By ascending slot.
    [[nodiscard]] const RoomState& room_state() const;
    [[nodiscard]] const Level* level() const;  // Null unless it predicts.
    [[nodiscard]] const ClientStats& stats() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace tickline
