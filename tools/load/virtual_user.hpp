#pragma once

#include <atomic>
#include <optional>

#include "client/udp/udp_client.hpp"
#include "tools/load/latency_meter.hpp"
#include "tools/load/pilot.hpp"
#include "tools/load/plan.hpp"
#include "tools/load/tally.hpp"

namespace tickline::load {

// What all the bots of one test share.
struct Shared {
    const Plan& plan;
    const Games& games;
    Repertoire& repertoire;
    std::uint32_t run = 0;
    Time start;
    std::atomic<std::int64_t> settled = 0;  // Bots whose first join has succeeded or failed.
    // Those that are getting snapshots.
    std::atomic<std::uint64_t> served_players = 0;
    std::atomic<std::uint64_t> served_spectators = 0;
};

// One bot's life: it joins, plays, counts what it sees, and is replaced when churn picks it.
class VirtualUser final : ClientObserver {
public:
    VirtualUser(Shared& shared, std::int64_t index, Tally& tally);
    VirtualUser(const VirtualUser&) = delete;
    VirtualUser& operator=(const VirtualUser&) = delete;
    ~VirtualUser() = default;

    [[nodiscard]] bool wants_to_join(Time now) const;
    void join(Time now);
    // Once a tick, and when it is due. Throws if the test cannot go on.
    void poll(Time now);
    // A delayed datagram must not wait for the bot's turn, which would add up to a tick each way.
    [[nodiscard]] bool is_due(Time now) const { return due_ <= now; }
    // Leaves, to come back as a new player. False if it was not playing.
    bool churn(Time now);
    void retire(Time now);  // At the end of the test.
    [[nodiscard]] bool is_leaving() const { return phase_ == Phase::leaving; }

private:
    enum class Phase : std::uint8_t { waiting, joining, playing, leaving, lost, refused };

    void on_snapshot(const SnapshotSample& sample) override;
    void on_input_latency(Duration latency) override;

    void while_joining(Time now);
    void while_playing(Time now);
    void count_traffic();
    void set_served(bool served);
    void end_wait(bool answered);
    void note(Event::Kind kind, const std::string& reason);
    void fail_to_join(const std::string& reason);
    void lose(const std::string& reason, Time now);
    void stop_playing();
    void leave(Time now);
    void enter(Phase phase, Time now);

    // What a steady tick touches comes first.
    Tally& tally_;
    Phase phase_ = Phase::waiting;
    bool has_played_ = false;
    bool served_ = false;
    std::uint32_t session_serial_ = 0;
    Time due_ = never;
    Time polled_;
    Time heard_;
    Duration longest_unpolled_{};  // Since then.
    LatencyMeter latency_;
    std::optional<UdpClient> link_;
    Pilot pilot_;
    ClientStats counted_;

    Shared& shared_;
    Time phase_began_;
    std::int64_t index_;
    Seat seat_;
    Random seeds_;
};

}  // namespace tickline::load
