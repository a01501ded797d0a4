#pragma once

#include "client/client.hpp"
#include "tests/simulation/harness/oracle.hpp"
#include "tests/simulation/harness/wire.hpp"

namespace tickline::simulation {

class Match;

enum class Play : std::uint8_t {
    randomly,
    like_a_bot,  // The game's own, which gets further into a level.
    by_hand,     // Through Client::hold() or ClientOptions::input.
};

struct ActorOptions {
    // Server, room and name are filled in where they are empty.
    ClientOptions client = {.server = {}};
    bool predicts = true;
    bool draws = true;
    Play play = Play::randomly;
    Impairment link = {};
    Duration frame_time = tick_duration;  // By its own clock.
    double drift = 0;                     // How much faster its clock runs: 0.001 is 0.1%.
};

// A real client on a machine of its own, with its own clock, address and link. It wakes once a
// frame, and holds all that it decodes and draws against the oracle.
class Actor final : private ClientNetwork, private ClientObserver {
public:
    Actor(Match& match, std::uint32_t number, ActorOptions options, std::uint32_t seed);

    void rebind(bool new_ip = false);  // As a NAT does: the client is not told.
    void suspend(Duration duration);
    void cut(Duration duration);  // Both ways.
    void impair(const Impairment& link);
    void heal();  // Ends every fault but the drift and the frame time.
    void send(Bytes datagram, Time now) override;  // As if from its client.

    [[nodiscard]] Client& client() { return *client_; }
    [[nodiscard]] const ClientStats& stats() const { return client_->stats(); }
    [[nodiscard]] const std::string& name() const { return options_.client.name; }
    [[nodiscard]] const std::string& room() const { return options_.client.room; }
    [[nodiscard]] Time clock() const;
    [[nodiscard]] const Frame* frame() const { return frame_; }  // The last one drawn.
    [[nodiscard]] const Entity* own_entity() const;              // In that frame.
    [[nodiscard]] Tick stalest_entity() const {
        return stalest_entity_;
    }  // In the newest snapshot.

    Wire up;
    Wire down;
    Duration frame_time;
    std::function<void(const Frame&)> on_frame;
    std::function<void(const SnapshotDecoder&)> on_decoded;
    std::uint64_t own_cues_played = 0;
    std::vector<Duration> input_latencies;

private:
    friend Match;

    std::string aim(const std::string& server) override;
    void on_snapshot(const SnapshotSample& sample) override;
    void on_input_latency(Duration latency) override { input_latencies.push_back(latency); }

    [[nodiscard]] Address address(std::uint32_t binding) const;
    [[nodiscard]] static std::uint32_t number_at(const Address& address);
    void accept(Bytes datagram, const Address& to, std::uint32_t server);
    [[nodiscard]] Time next_event() const { return std::min(next_frame_, up.next_due()); }
    void advance();
    void run_frame();
    void check_session();
    Input play(Tick tick);

    struct Stamped {
        std::uint32_t session = 0;
        Tick tick = -1;
        Input input;
    };

    Match& match_;
    std::uint32_t number_;
    ActorOptions options_;
    Bot bot_;
    Duration clock_offset_;
    Time next_frame_;
    std::uint32_t binding_ = 1024;  // The last byte of the IP address, and the port.
    std::uint32_t server_ = 0;
    Slot slot_ = no_slot;
    bool played_ = false;
    Tick stalest_entity_ = 0;
    std::array<Stamped, 256> stamped_{};
    const Frame* frame_ = nullptr;
    std::unique_ptr<Client> client_;
};

}  // namespace tickline::simulation
