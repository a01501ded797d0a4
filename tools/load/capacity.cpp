#include "tools/load/capacity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/plain_text.hpp"
#include "tools/load/cause.hpp"
#include "tools/load/summary.hpp"

namespace tickline::load {
namespace {

std::optional<std::int64_t> next_trial(const std::vector<Trial>& trials, std::int64_t step,
                                       std::int64_t most) {
    std::int64_t held = 0;
    std::int64_t failed = most + 1;
    for (const Trial& trial : trials) {
        if (trial.failure.empty()) {
            held = std::max(held, trial.clients);
        } else {
            failed = std::min(failed, trial.clients);
        }
    }
    const bool doubling = failed > most;
    if (!doubling && failed - held <= held / 20) return std::nullopt;

    const std::int64_t wanted = doubling ? std::min(2 * held, most) : (held + failed) / 2;
    const std::int64_t clients = std::max(wanted / step, (held / step) + 1) * step;
    if (clients >= failed) return std::nullopt;
    return clients;
}

// Just enough to tell whether every server still takes a player.
Plan probe_of(Plan plan) {
    plan.clients = std::ssize(plan.servers);
    plan.room_size = 1;
    plan.spectators = 0;
    plan.ramp_seconds = plan.warmup_seconds = plan.churn_per_second = 0;
    plan.duration_seconds = 0.1;
    return plan;
}

Report outcome_of(const std::function<Report(const Plan&)>& test, const Plan& plan) try {
    return test(plan);
} catch (const std::runtime_error& error) {
    Report report;
    report.generators.emplace_back().error = error.what();
    return report;
}

// `last` is the report of the last trial that ran, which shows what became of the server.
Report broken_off(Report last, std::vector<Trial> trials, const std::string& error) {
    const Trial& trial = trials.back();
    last.generators.front().error = fmt::format(
        "No capacity was found, since no bot could play after the trial of {} clients. {}{}{}",
        trial.clients, trial.failure, trial.failure.empty() ? "" : " ", error);
    last.trials = std::move(trials);
    return last;
}

}  // namespace

Report find_capacity(Plan plan, std::int64_t max_sockets, std::vector<Threshold>& thresholds,
                     const std::function<Report(const Plan&)>& test) {
    const std::int64_t step = plan.room.empty() ? plan.room_size : 1;
    const std::int64_t most = std::min(max_clients, max_sockets - plan.spectators);
    add_defaults(thresholds, {"snapshots_received_ratio>=0.99"});
    std::vector<Trial> trials;
    Report best;
    Report last;
    bool any_held = false;
    for (std::optional clients = plan.clients; clients; clients = next_trial(trials, step, most)) {
        plan.clients = *clients;
        Report report = trials.empty() ? test(plan) : outcome_of(test, plan);
        const Generator& generator = report.generators.front();
        if (trials.empty() && (generator.interrupted || !generator.error.empty())) return report;
        if (!generator.error.empty()) return broken_off(last, trials, generator.error);
        if (generator.interrupted) {
            best.search_interrupted = true;
            break;
        }
        if (!report.servers.empty()) add_defaults(thresholds, {"server.tick_lateness_ms.p99<16.7"});
        const std::optional<Cause> cause = cause_of_failure(report, judge(report, thresholds));
        trials.push_back({plan.clients, cause ? cause->sentence : "", report.generator_limited()});
        fmt::print(stderr, "{} clients {}\n", plan.clients, printable(describe(trials.back())));
        if (!cause || !any_held) best = report;
        any_held = any_held || !cause;
        last = std::move(report);
    }
    // A server that died under the last trial fails it just as one that is merely too slow.
    if (!best.search_interrupted && !trials.back().failure.empty()) {
        const std::string error = outcome_of(test, probe_of(plan)).generators.front().error;
        if (!error.empty()) return broken_off(last, trials, error);
    }
    best.trials = std::move(trials);
    return best;
}

}  // namespace tickline::load
