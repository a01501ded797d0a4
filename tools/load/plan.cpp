#include "tools/load/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/load/tally.hpp"

namespace tickline::load {
namespace {

// Without a ramp. Faster joins would only be turned away by a server's handshake budget.
constexpr double joins_per_second_and_server = 500;

std::string comma_list(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += (text.empty() ? "" : ",") + item;
    return text;
}

// Xorshift streams from neighbouring seeds start alike, so each seed is scrambled first.
std::uint32_t scrambled_seed(std::int64_t seed, std::int64_t index) {
    auto bits = static_cast<std::uint64_t>((seed * (2 * max_clients)) + index + 1);
    for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 31)) * 0x9E3779B97F4A7C15;
    return static_cast<std::uint32_t>(bits >> 32);
}

}  // namespace

std::map<std::string, std::string> settings_of(const Plan& plan) {
    std::map<std::string, std::string> settings;
    const auto state = [&](const char* flag, const auto& value) {
        std::string text = fmt::format("{}", value);
        if (!text.empty() && text != "0") settings[flag] = std::move(text);
    };
    state("servers", comma_list(plan.servers));
    state("clients", plan.clients);
    state("spectators", plan.spectators);
    state("room-size", plan.room.empty() ? plan.room_size : 0);
    state("room", plan.room);
    state("level", comma_list(plan.levels));
    state("duration", plan.duration_seconds);
    state("ramp", plan.ramp_seconds);
    state("warmup", plan.warmup_seconds);
    state("churn", plan.churn_per_second);
    state("latency", plan.latency_ms);
    state("jitter", plan.jitter_ms);
    state("loss", plan.loss_percent);
    state("seed", plan.seed);
    state("inputs", plan.script_file);
    state("recording", plan.recording_file);
    state("predict", plan.predict_percent);
    state("settings", plan.settings);
    state("join-data", plan.join_data);
    state("gather", plan.gather ? "yes" : "");
    state("threads", plan.threads);
    state("password", plan.password.empty() ? "" : "given");
    state("token", plan.token.empty() ? "" : "given");
    state("token-secret", plan.token_secret.empty() ? "" : "given");
    return settings;
}

Seat seat_of(const Plan& plan, std::int64_t index, std::uint32_t run) {
    const bool spectator = index >= plan.clients;
    const std::int64_t servers = std::ssize(plan.servers);
    const std::int64_t levels = std::max<std::int64_t>(std::ssize(plan.levels), 1);
    const std::int64_t room_size =
        plan.room.empty() ? plan.room_size
                          : std::max<std::int64_t>((plan.clients + servers - 1) / servers, 1);
    const std::int64_t rooms =
        std::max<std::int64_t>((plan.clients + room_size - 1) / room_size, 1);
    const std::int64_t room = spectator ? (index - plan.clients) % rooms : index / room_size;
    const std::int64_t number = spectator ? index - plan.clients : index;

    const auto predicting_among = [&](std::int64_t players) {
        return std::ceil(static_cast<double>(players) * plan.predict_percent / 100);
    };
    const double join_interval =
        plan.ramp_seconds > 0 ? plan.ramp_seconds / static_cast<double>(plan.bots())
                              : 1 / (joins_per_second_and_server * static_cast<double>(servers));
    const auto server = static_cast<std::size_t>(room % servers);
    return {
        .server = plan.servers[server],
        .pin = plan.keys.empty() ? std::nullopt
                                 : parse_fingerprint(plan.keys[server % plan.keys.size()]),
        .room = plan.room.empty() ? fmt::format("load-{:08x}-{}", run, room + 1) : plan.room,
        .level = plan.levels.empty()
                     ? ""
                     : plan.levels[static_cast<std::size_t>(room / servers % levels)],
        .name = fmt::format("{}-{}", spectator ? "watcher" : "bot", number + 1),
        .spectator = spectator,
        .predicts = !spectator && predicting_among(index + 1) > predicting_among(index),
        .scout = index == 0 || (!spectator && index % room_size == 0 && room < servers * levels),
        .seed = scrambled_seed(plan.seed, index),
        .join_after = from_seconds(join_interval * static_cast<double>(index)),
    };
}

}  // namespace tickline::load
