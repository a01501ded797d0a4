#include "tools/load/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include "base/paths/resources.hpp"
#include "net/host_port.hpp"
#include "net/http_client/http_client.hpp"
#include "tools/load/capacity.hpp"
#include "tools/load/named_file.hpp"
#include "tools/load/report_html.hpp"
#include "tools/load/report_json.hpp"
#include "tools/load/run.hpp"
#include "tools/load/summary.hpp"

namespace tickline::load {
namespace {

using Range = Option::Range;

// How a report is judged and where it goes.
struct Delivery {
    std::vector<std::string> thresholds;
    std::string json_file;
    std::string html_file;
};

struct LoadFlags {
    Plan plan;
    Delivery delivery;
    bool find_capacity = false;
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

void write_report(const std::string& file, const std::string& text, std::ios::openmode mode = {}) {
    if (file == "-") {
        fmt::print("{}", text);
    } else if (std::ofstream out{file, std::ios::binary | mode}; !(out << text).flush()) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + file);
    }
}

// Finds a wrong flag or path before the test rather than after it.
std::vector<Threshold> prepare(const Delivery& delivery) {
    std::vector<Threshold> thresholds;
    thresholds.reserve(delivery.thresholds.size());
    for (const std::string& text : delivery.thresholds) thresholds.push_back(parse_threshold(text));
    add_defaults(thresholds, {"join_failures==0", "disconnects==0", "mismatches==0"});

    if (!delivery.json_file.empty() && delivery.json_file == delivery.html_file) {
        throw UsageError("--json and --html name the same file");
    }
    for (const std::string& file : {delivery.json_file, delivery.html_file}) {
        if (file.empty() || file == "-") continue;
        const auto status = std::filesystem::symlink_status(file);
        if (std::filesystem::is_fifo(status)) continue;  // Its reader would take this for the end.
        write_report(file, "", std::ios::app);
        if (!std::filesystem::exists(status)) std::filesystem::remove(file);
    }
    return thresholds;
}

int deliver(const Report& report, std::vector<Threshold> thresholds, const Delivery& delivery) {
    // A test that was stopped before it measured anything has not passed.
    if (figure_of(report, "duration_seconds") == 0)
        add_defaults(thresholds, {"duration_seconds>0"});
    const std::vector<Verdict> verdicts = judge(report, thresholds);
    const bool stdout_is_taken = delivery.json_file == "-" || delivery.html_file == "-";
    fmt::print(stdout_is_taken ? stderr : stdout, "{}\n", summary_of(report, verdicts));
    if (!delivery.json_file.empty())
        write_report(delivery.json_file, report_to_json(report, verdicts));
    if (!delivery.html_file.empty())
        write_report(delivery.html_file, report_to_html(report, verdicts));
    return all_met(verdicts) ? exit_done : exit_failed;
}

int run_load(LoadFlags& flags, const Games& games) {
    check_flags(flags);
    std::vector<Threshold> thresholds = prepare(flags.delivery);
    if (flags.plan.token.empty() && flags.plan.token_secret.empty()) {
        flags.plan.token_secret = from_environment("TICKLINE_TOKEN_SECRET");
    }

    const StopFlag signals;
    const auto test = [&](const Plan& plan) { return run_test(plan, games, StopFlag::flag()); };
    const Report report = flags.find_capacity
                              ? find_capacity(flags.plan, raise_socket_limit(), thresholds, test)
                              : test(flags.plan);
    return deliver(report, thresholds, flags.delivery);
}

int run_merge(const std::vector<std::string>& files, const Delivery& delivery) {
    const std::vector<Threshold> thresholds = prepare(delivery);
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
    return deliver(sum, thresholds, delivery);
}

}  // namespace
}  // namespace tickline::load

namespace tickline {

Command load_command(const Games& games) {
    const auto flags = std::make_shared<load::LoadFlags>();
    return {.name = "load",
            .help = "Load-test servers with bots, and report",
            .options = load::with_delivery(load::load_options(*flags), flags->delivery),
            .run = [flags, games] { return load::run_load(*flags, games); }};
}

Command merge_command() {
    const auto files = std::make_shared<std::vector<std::string>>();
    const auto delivery = std::make_shared<load::Delivery>();
    return {
        .name = "merge",
        .help = "Add up the JSON reports of load tests that ran side by side",
        .options = load::with_delivery(
            {{"reports", files.get(), "Written by `load --json`", "FILE", {}, true}}, *delivery),
        .run = [files, delivery] { return load::run_merge(*files, *delivery); }};
}

}  // namespace tickline
