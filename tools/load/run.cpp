#include "tools/load/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <random>
#include <stdexcept>

#include "tools/load/live_view.hpp"
#include "tools/load/server_watch.hpp"
#include "tools/load/swarm.hpp"

namespace tickline::load {
namespace {

constexpr Duration harvest_interval = std::chrono::milliseconds{50};

double busiest_percent(const std::vector<CpuUse>& cpu_by_thread) {
    return std::ranges::max(cpu_by_thread, {}, &CpuUse::percent).percent();
}

// Leads the swarms through a test from the calling thread, and keeps the books.
class Conductor {
public:
    Conductor(const Plan& plan, const Games& games, const std::atomic<bool>& stop)
        : plan_(plan),
          stop_(stop),
          repertoire_(plan),
          watch_(plan),
          view_(plan),
          shared_{plan, games, repertoire_, std::random_device{}(), Time::clock::now()},
          sample_began_(shared_.start) {
        report_.timeline.start_unix = unix_seconds();
        for (std::int64_t thread = 0; thread < std::min(plan.threads, plan.bots()); ++thread) {
            swarms_.emplace_back(shared_, thread);
        }
        sample_cpu_.resize(swarms_.size());
        measured_cpu_.resize(swarms_.size());
    }

    Report run() {
        const Incidents& incidents = report_.incidents;
        pass(Stretch::joining, never, [&] {
            return std::cmp_greater_equal(incidents.connected + incidents.join_failures,
                                          plan_.bots());
        });
        if (!must_end()) {
            view_.say(fmt::format("{} of {} clients joined in {:.1f} s", incidents.connected,
                                  plan_.bots(), to_seconds(Time::clock::now() - shared_.start)));
        }
        for (Swarm& swarm : swarms_) swarm.start_churn();
        const auto all_lost = [&] { return incidents.disconnects >= incidents.connected; };
        pass(Stretch::warming_up, in_seconds(plan_.warmup_seconds), all_lost);

        Generator generator{.id = fmt::format("{:08x}", shared_.run),
                            .machine = this_machine(),
                            .settings = settings_of(plan_),
                            .clients = static_cast<std::uint64_t>(plan_.bots()),
                            .spectators = static_cast<std::uint64_t>(plan_.spectators),
                            .measured_from_unix = unix_seconds()};
        const bool endless = plan_.duration_seconds == 0;
        if (!must_end() && !all_lost()) {
            view_.say(endless ? "measuring until Ctrl-C"
                              : fmt::format("measuring for {} s", plan_.duration_seconds));
        }
        generator.measured_seconds = pass(
            Stretch::measuring, endless ? never : in_seconds(plan_.duration_seconds), all_lost);
        generator.interrupted = stop_ && (!endless || generator.measured_seconds == 0);
        generator.cpu_percent = busiest_percent(measured_cpu_);
        dismiss_bots();
        generator.lateness_p99_ms = report_.traffic.generator_lateness.quantile_ms(0.99);
        if (!error_.empty()) {
            generator.error =
                fmt::format("The test {}: {}",
                            generator.measured_seconds == 0
                                ? "could not start"
                                : fmt::format("broke off at {:.1f} s",
                                              to_seconds(sample_began_ - shared_.start)),
                            error_);
        }
        report_.generators = {generator};
        report_.servers = watch_.measured();
        report_.generators.front().figures = own_figures(report_);
        return std::move(report_);
    }

private:
    [[nodiscard]] bool must_end() const { return stop_ || !error_.empty(); }
    static Time in_seconds(double seconds) { return Time::clock::now() + from_seconds(seconds); }

    // Runs one stretch to its end, and returns how long that took.
    double pass(Stretch stretch, Time end, const auto& is_over) {
        const Time began = Time::clock::now();
        Time now = began;
        const auto goes_on = [&] { return now < end && !must_end() && !is_over(); };
        while (goes_on()) {
            std::this_thread::sleep_until(std::min(now + harvest_interval, end));
            harvest(stretch);
            now = Time::clock::now();
            const auto second_of = [&](Time time) {
                return (time - shared_.start) / std::chrono::seconds{1};
            };
            if (second_of(now) == second_of(sample_began_) && goes_on()) continue;

            const Sample sample = close_sample(stretch, now);
            if (sample.seconds < 0.5) continue;
            view_.show({stretch, to_seconds(now - began), sample, report_.incidents});
        }
        return to_seconds(now - began);
    }

    void harvest(Stretch stretch) {
        for (std::size_t thread = 0; thread < swarms_.size(); ++thread) {
            const auto [tally, cpu, error] = swarms_[thread].harvest();
            if (error_.empty()) error_ = error;
            for (const auto& [reason, count] : tally.incidents.reasons) {
                const auto& known = report_.incidents.reasons;
                if (error_.empty() && !known.contains(reason) &&
                    known.size() < Incidents::max_reasons) {
                    view_.say("a client failed: " + reason);
                }
            }
            report_.incidents.add(tally.incidents);
            sample_.traffic.add(tally.traffic);
            sample_cpu_[thread] += cpu;
            if (stretch != Stretch::measuring) continue;
            report_.traffic.add(tally.traffic);
            measured_cpu_[thread] += cpu;
        }
    }

    Sample close_sample(Stretch stretch, Time now) {
        Sample sample = std::exchange(sample_, {});
        sample.seconds = to_seconds(now - sample_began_);
        sample.clients = shared_.served_players;
        sample.spectators = shared_.served_spectators;
        sample.generator_cpu_percent = busiest_percent(sample_cpu_);
        watch_.read(sample, stretch == Stretch::measuring);
        if (sample.seconds < Sample::min_seconds) {
            sample.generator_cpu_percent = sample.server_cpu_percent = 0;
        }
        report_.timeline.record(to_seconds(sample_began_ - shared_.start), sample);
        std::ranges::fill(sample_cpu_, CpuUse{});
        sample_began_ = now;
        return sample;
    }

    void dismiss_bots() {
        for (Swarm& swarm : swarms_) swarm.ask_to_stop();
        for (Swarm& swarm : swarms_) {
            swarm.wait();
            const Tally rest = swarm.harvest().tally;
            report_.incidents.add(rest.incidents);
            // The waits that never ended.
            const auto add_waits = [&](Traffic& traffic) {
                traffic.gap.add(rest.traffic.gap);
                traffic.input_latency.add(rest.traffic.input_latency);
            };
            add_waits(report_.traffic);
            std::vector<Sample>& samples = report_.timeline.samples;
            const auto shown =
                std::find_if(samples.rbegin(), samples.rend(),
                             [](const Sample& one) { return one.seconds >= Sample::min_seconds; });
            if (shown != samples.rend()) add_waits(shown->traffic);
        }
    }

    const Plan& plan_;
    const std::atomic<bool>& stop_;
    Repertoire repertoire_;
    ServerWatch watch_;
    LiveView view_;
    Shared shared_;
    std::deque<Swarm> swarms_;

    Report report_;
    std::string error_;
    Sample sample_;
    Time sample_began_;
    std::vector<CpuUse> sample_cpu_;
    std::vector<CpuUse> measured_cpu_;
};

}  // namespace

Report run_test(const Plan& plan, const Games& games, const std::atomic<bool>& stop) {
    if (const std::int64_t sockets = raise_socket_limit(); plan.bots() > sockets) {
        throw std::runtime_error(fmt::format(
            "{} clients need a socket each, but this process may open only {}. Raise the hard "
            "limit (as root `ulimit -n {}`; in Docker `--ulimit nofile={}`), or run several "
            "generators "
            "and merge their reports",
            plan.bots(), sockets, plan.bots() + 64, plan.bots() + 64));
    }
    return Conductor{plan, games, stop}.run();
}

}  // namespace tickline::load
