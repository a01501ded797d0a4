#include "tools/load/command.hpp"

#include <fmt/format.h>

#include <memory>

#include "base/paths/resources.hpp"
#include "net/host_port.hpp"
#include "net/http_client/http_client.hpp"
#include "tools/load/capacity.hpp"
#include "tools/load/delivery.hpp"
#include "tools/load/named_file.hpp"
#include "tools/load/report_json.hpp"
#include "tools/load/run.hpp"

namespace tickline::load {
namespace {

using Range = Option::Range;

struct LoadFlags {
    Plan plan;
    Delivery delivery;
    bool find_capacity = false;

    [[nodiscard]] std::vector<std::string> inputs() const {
        return {plan.script_file, plan.recording_file};
    }
};

std::vector<Option> with_delivery(std::vector<Option> options, Delivery& delivery) {
    options.push_back(
        {"--threshold", &delivery.thresholds,
         "Exit with 1 unless this holds, such as 'input_latency_ms.p99<100'; repeatable", "RULE"});
    options.push_back(
        {"--json", &delivery.json_file, "Write the report as JSON; - is stdout", "FILE"});
    options.push_back(
        {"--html", &delivery.html_file, "Write the report as one page with plots", "FILE"});
    return options;
}

std::vector<Option> load_options(LoadFlags& flags) {
    Plan& plan = flags.plan;
    constexpr Range seconds{0, 1e7};
    return {
        {"servers",
         &plan.servers,
         "Rooms are dealt out among these servers",
         "HOST:PORT",
         {},
         true},
        {"--clients", &plan.clients, "Bots that play, with a socket each", "N",
         Range{0, max_clients}},
        {"--spectators", &plan.spectators, "Further bots that only watch", "N",
         Range{0, max_clients}},
        {"--room-size", &plan.room_size, "Players in each room", "N", Range{1, max_players}},
        {"--room", &plan.room, "Put all bots in this room, not in new ones", "NAME"},
        {"--level", &plan.levels, "The level of new rooms; several take turns", "NAME"},
        {"--duration", &plan.duration_seconds,
         "Measure for this long once all have joined; 0 is until Ctrl-C", "SECONDS", seconds},
        {"--ramp", &plan.ramp_seconds, "Spread the joins over this long; 0 is 500 a second",
         "SECONDS", seconds},
        {"--warmup", &plan.warmup_seconds, "Play for this long before measuring", "SECONDS",
         seconds},
        {"--churn", &plan.churn_per_second, "Bots that leave and are replaced each second", "N",
         Range{0, 1e5}},
        {"--latency", &plan.latency_ms, "Add this to the round trip", "MS", Range{0, 5000}},
        {"--jitter", &plan.jitter_ms, "Vary each way's delay over this range", "MS",
         Range{0, 5000}},
        {"--loss", &plan.loss_percent, "Drop this share of datagrams each way", "PERCENT",
         Range{0, 100}},
        {"--seed", &plan.seed, "Seeds the bots' play and the link's faults", "N",
         Range{0, 0xFFFFFFFF}},
        {"--inputs", &plan.script_file, "Bots play this input script in a loop", "FILE"},
        {"--recording", &plan.recording_file, "Bots repeat the inputs of this recording's players",
         "FILE"},
        {"--predict", &plan.predict_percent, "The share of bots that run full prediction",
         "PERCENT", Range{0, 100}},
        {"--settings", &plan.settings, "For the rooms' game: NAME=VALUE, NAME=VALUE", "TEXT"},
        {"--join-data", &plan.join_data, "What each bot tells the game as it joins", "TEXT"},
        {"--gather", &plan.gather,
         "Rooms gather first, and each bot says at once that it is ready"},
        {"--key", &plan.keys, "Refuse a server with another key; give one, or one for each server",
         "FINGERPRINT"},
        {"--password", &plan.password, "The rooms' password", "TEXT"},
        {"--token", &plan.token, "A join token, for one bot", "JWT"},
        {"--token-secret", &plan.token_secret,
         "Make each bot a join token with this (default: TICKLINE_TOKEN_SECRET)", "SECRET"},
        {"--threads", &plan.threads, "Threads that run bots", "N", Range{1, 256}},
        {"--metrics", &plan.metrics_urls,
         "A server's /metrics, for its CPU and tick time; repeatable", "URL"},
        {"--find-capacity", &flags.find_capacity,
         "Search for the most clients that meet the thresholds, starting at --clients"},
    };
}

void check_flags(const LoadFlags& flags) {
    const Plan& plan = flags.plan;
    const auto refuse_if = [](bool wrong, const char* message) {
        if (wrong) throw UsageError(message);
    };
    refuse_if(
        plan.clients == 0 && (plan.spectators == 0 || plan.room.empty() || flags.find_capacity),
        "--clients must be at least 1, unless --spectators watch a --room");
    refuse_if(!plan.script_file.empty() && !plan.recording_file.empty(),
              "give --inputs or --recording, not both");
    refuse_if(!plan.token.empty() && !plan.token_secret.empty(),
              "give --token or --token-secret, not both");
    refuse_if(!plan.token.empty() && (plan.bots() > 1 || flags.find_capacity),
              "a --token is for one bot: give --clients 1, or --token-secret to make each its own");
    refuse_if(!plan.token.empty() && plan.room.empty(),
              "a --token is for one room: name it with --room");
    refuse_if(!plan.room.empty() && plan.levels.size() > 1, "one --room has one --level");
    refuse_if(flags.find_capacity && plan.duration_seconds == 0,
              "--find-capacity needs a --duration for each trial");
    refuse_if(plan.keys.size() > 1 && plan.keys.size() != plan.servers.size(),
              "give one --key, or one for each server");
    for (const std::string& key : plan.keys) {
        refuse_if(!parse_fingerprint(key),
                  "--key must be the fingerprint that the server prints at start");
    }
    for (const std::string& server : plan.servers) {
        try {
            parse_host_port(server);
        } catch (const std::exception& error) {
            throw UsageError(error.what());
        }
    }
    try {
        for (const std::string& url : plan.metrics_urls) parse_http_url(url);
    } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("--metrics: {}", error.what()));
    }
}

int run_load(LoadFlags& flags, const Games& games) {
    Plan& plan = flags.plan;
    const StopFlag signals;
    const auto test = [&](const Plan& trial) { return run_test(trial, games, StopFlag::flag()); };
    const auto make = [&](std::vector<Threshold>& thresholds) {
        check_flags(flags);
        if (plan.token.empty() && plan.token_secret.empty()) {
            plan.token_secret = from_environment("TICKLINE_TOKEN_SECRET");
        }
        return flags.find_capacity ? find_capacity(plan, raise_socket_limit(), thresholds, test)
                                   : test(plan);
    };
    return deliver(flags.delivery, flags.inputs(), make);
}

Report sum_of(const std::vector<std::string>& files) {
    Report sum;
    for (const std::string& file : files) {
        const std::string text = read_named_file(file, max_report_bytes);
        try {
            if (sum.generators.empty()) {
                sum = report_from_json(text);
            } else {
                sum.merge(report_from_json(text));
            }
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}", file, error.what()));
        }
    }
    return sum;
}

int run_merge(const std::vector<std::string>& files, const Delivery& delivery) {
    return deliver(delivery, files, [&](std::vector<Threshold>&) { return sum_of(files); });
}

}  // namespace
}  // namespace tickline::load

namespace tickline {

Command load_command(const Games& games) {
    const auto flags = std::make_shared<load::LoadFlags>();
    return {.name = "load",
            .help = "Load-test servers with bots, and report",
            .options = load::with_delivery(load::load_options(*flags), flags->delivery),
            .run = [flags, games] { return load::run_load(*flags, games); },
            .on_wrong_usage =
                [flags](std::string_view mistake) {
                    load::replace_old_reports(flags->delivery, flags->inputs(), mistake);
                }};
}

Command merge_command() {
    const auto files = std::make_shared<std::vector<std::string>>();
    const auto delivery = std::make_shared<load::Delivery>();
    return {
        .name = "merge",
        .help = "Add up the JSON reports of load tests that ran side by side",
        .options = load::with_delivery(
            {{"reports", files.get(), "Written by `load --json`", "FILE", {}, true}}, *delivery),
        .run = [files, delivery] { return load::run_merge(*files, *delivery); },
        .on_wrong_usage =
            [files, delivery](std::string_view mistake) {
                // With no report named, the file of --json may have been meant as one.
                if (!files->empty()) load::replace_old_reports(*delivery, *files, mistake);
            }};
}

}  // namespace tickline
