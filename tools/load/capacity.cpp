#include "tools/load/capacity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/plain_text.hpp"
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

std::string first_failure(const std::vector<Verdict>& verdicts) {
    const auto failed = std::ranges::find(verdicts, false, &Verdict::met);
    if (failed == verdicts.end()) return {};
    return fmt::format("{} ({})", failed->threshold.text(), failed->value_text());
}

}  // namespace

Report find_capacity(Plan plan, std::int64_t max_sockets, std::vector<Threshold>& thresholds,
                     const std::function<Report(const Plan&)>& test) {
    const std::int64_t step = plan.room.empty() ? plan.room_size : 1;
    const std::int64_t most = std::min(max_clients, max_sockets - plan.spectators);
    add_defaults(thresholds, {"snapshots_received_ratio>=0.99"});
    std::vector<Trial> trials;
    Report best;
    bool any_held = false;
    for (std::optional clients = plan.clients; clients; clients = next_trial(trials, step, most)) {
        plan.clients = *clients;
        Trial trial{.clients = plan.clients};
        try {
            Report report = test(plan);
            if (report.generators.front().interrupted) {
                if (trials.empty()) return report;
                break;
            }
            if (!report.servers.empty())
                add_defaults(thresholds, {"server.tick_lateness_ms.p99<16.7"});
            trial.failure = first_failure(judge(report, thresholds));
            trial.generator_limited = report.generator_limited();
            if (trial.failure.empty() || !any_held) best = std::move(report);
            any_held = any_held || trial.failure.empty();
        } catch (const std::runtime_error& error) {
            if (trials.empty()) throw;
            trial.failure = error.what();
        }
        fmt::print(stderr, "{} clients {}\n", trial.clients, printable(describe(trial)));
        trials.push_back(std::move(trial));
    }
    best.trials = std::move(trials);
    return best;
}

}  // namespace tickline::load
