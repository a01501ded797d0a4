#pragma once

// What a load test is to do, and the part that each bot has in it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "protocol/channel/keys.hpp"

namespace tickline::load {

inline constexpr std::int64_t max_clients = 1'000'000;

// The flags of `tickline load`, whose help says what each means.
struct Plan {
    std::vector<std::string> servers;
    std::int64_t clients = 16;
    std::int64_t spectators = 0;
    std::int64_t room_size = 16;
    std::string room;
    std::vector<std::string> levels;

    double duration_seconds = 10;
    double ramp_seconds = 0;
    double warmup_seconds = 0;
    double churn_per_second = 0;

    double latency_ms = 0;
    double jitter_ms = 0;
    double loss_percent = 0;

    std::int64_t seed = 1;
    std::string script_file;
    std::string recording_file;
    double predict_percent = 0;

    std::string settings;
    std::string join_data;
    bool gather = false;

    std::vector<std::string> keys;
    std::string password;
    std::string token;
    std::string token_secret;

    std::int64_t threads = 1;
    std::vector<std::string> metrics_urls;

    [[nodiscard]] std::int64_t bots() const { return clients + spectators; }
    [[nodiscard]] bool delays() const { return latency_ms > 0 || jitter_ms > 0; }
};

// By flag name, for the report: those that shape the result, and no secret.
std::map<std::string, std::string> settings_of(const Plan& plan);

struct Seat {
    std::string server;
    std::optional<Fingerprint> pin;
    std::string room;
    std::string level;
    std::string name;
    bool spectator = false;
    bool predicts = false;
    // The first bot on its server and level. If it cannot join, the test is pointless and ends.
    bool scout = false;
    std::uint32_t seed = 0;
    Duration join_after{};
};

// Players come first, then spectators. `run` sets this test's rooms apart from any other's.
Seat seat_of(const Plan& plan, std::int64_t index, std::uint32_t run);

}  // namespace tickline::load
