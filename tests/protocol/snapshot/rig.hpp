#pragma once

#include <deque>
#include <functional>
#include <map>

#include "protocol/snapshot/decoder.hpp"
#include "protocol/snapshot/stream.hpp"
#include "tests/protocol/snapshot/crowd.hpp"

namespace tickline::test {

using Message = std::vector<std::uint8_t>;

// Keeps what is sent.
class Outbox final : public Link {
public:
    void send_reliable(Bytes /*message*/) override {}
    void send_unreliable(Bytes message) override {
        messages.emplace_back(message.begin(), message.end());
    }
    void close() override {}
    [[nodiscard]] Address peer() const override { return {}; }
    [[nodiscard]] bool backed_up() const override { return is_backed_up; }

    std::vector<Message> messages;
    bool is_backed_up = false;
};

// One direction of a link.
struct Path {
    Duration delay = {};
    Duration jitter = {};
    float loss = 0;
    float duplicates = 0;
    std::int64_t bytes_per_second = 0;  // 0 for no limit.
    Duration buffer = std::chrono::hours{1};
};

// Of the entities shown under subsets, in ticks.
struct Staleness {
    Tick worst = 0;
    Tick sum = 0;
    Tick count = 0;

    void add(Tick ticks) { *this = {std::max(worst, ticks), sum + ticks, count + 1}; }
    [[nodiscard]] Tick mean() const { return sum / count; }
};

// What a client has seen.
struct Tally {
    std::map<SnapshotKind, int> sent;
    std::map<Decoded, int> outcomes;
    std::size_t bytes = 0;  // With the channel's overhead.
    std::size_t entities_deferred = 0;
    std::size_t cues_dropped = 0;
    Duration longest_queue = {};
    Staleness all;
    Staleness near;  // Within 100 px of the watched player.
};

// A room with one client, on simulated time. Each snapshot decoded is checked against what the
// server meant.
class Rig {
public:
    static constexpr std::uint32_t epoch = 0xFFFFFFFF;

    explicit Rig(const CrowdSettings& settings, Tick first_tick = 1, std::uint32_t budget = 0,
                 std::uint8_t format = delta_format);

    void set_round_trip(Duration time) { down.delay = up.delay = time / 2; }
    Tally run(int ticks);
    [[nodiscard]] bool is_up_to_date() const;
    [[nodiscard]] std::vector<TimedCue> cues_meant_until(Tick last) const;

    Crowd crowd;
    Path down;
    Path up;
    Outbox link;
    Slot watched = 0;
    bool frozen = false;  // The crowd stands still.
    int ticks_per_ack = 1;
    std::function<SnapshotAcks(SnapshotAcks)> tamper;
    std::function<void(const Message&, Decoded)> on_decoded;

    Tick tick;
    SnapshotDecoder decoder;
    Scene shown;
    std::vector<TimedCue> cues_heard;

private:
    struct Meant {
        Scene scene;  // Quantised.
        Slot watched = no_slot;
        InputReport report;
    };

    void step_server();
    void step_client();
    void check_snapshot();
    void check_subset(const Meant& meant, const std::vector<Tick>& ticks);
    std::vector<Time> arrivals(const Path& path, Time sent);

    Random random_;
    Time now_;
    Time link_free_at_;
    SnapshotSource source_;
    SnapshotStream stream_;
    std::multimap<Time, Message> snapshots_;
    std::multimap<Time, SnapshotAcks> acks_;
    std::map<Tick, Meant> meant_;
    std::vector<TimedCue> cues_meant_;
    Tally tally_;
};

}  // namespace tickline::test
