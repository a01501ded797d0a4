#include "tools/load/swarm.hpp"

#include <algorithm>
#include <exception>
#include <utility>

namespace tickline::load {
namespace {

// A handshake costs as much as fifty polls, so a backlog of joins must not hold up those who play.
constexpr int max_joins_per_slice = 2;

}  // namespace

Swarm::Swarm(Shared& shared, std::int64_t thread)
    : shared_(shared), random_(seat_of(shared.plan, thread, shared.run).seed) {
    for (std::int64_t index = thread; index < shared.plan.bots(); index += shared.plan.threads) {
        users_.emplace_back(shared, index, tally_);
    }
    thread_ = std::thread{[this] { run(); }};
}

Swarm::~Swarm() {
    ask_to_stop();
    wait();
}

void Swarm::wait() {
    if (thread_.joinable()) thread_.join();
}

Swarm::Harvest Swarm::harvest() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(published_, {});
}

void Swarm::run() {
    cpu_meter_.take();
    try {
        play();
        depart();
    } catch (const std::exception& error) {
        users_.clear();
        publish();
        const std::scoped_lock lock{mutex_};
        published_.error = error.what();
    }
}

void Swarm::play() {
    const bool delays = shared_.plan.delays();
    for (Tick tick = 0; !stopping_; ++tick) {
        std::uint64_t visits = 0;
        for (std::size_t slice = 0; slice < slice_count; ++slice) {
            if (first_in(slice) == first_in(slice + 1) && !delays) continue;
            ++visits;
            const Time due =
                shared_.start + duration_of(tick) + (slice_duration * static_cast<Tick>(slice));
            std::this_thread::sleep_until(due);
            tally_.traffic.generator_lateness.record(Time::clock::now() - due);
            visit(slice);
            // When behind, catching up comes first. That visits everyone soon enough.
            if (delays && Time::clock::now() < due + slice_duration) visit_those_due();
        }
        const Time now = Time::clock::now();
        churn(now);
        publish();
        // Missed rounds are not made up, but they count: one long stall is many late visits.
        while (shared_.start + duration_of(tick + 2) < now) {
            const Duration late = now - (shared_.start + duration_of(++tick));
            tally_.traffic.generator_lateness.record(late, visits);
        }
    }
}

void Swarm::visit(std::size_t slice) {
    int joins = 0;
    const auto admit = [&](VirtualUser& user, Time now) {
        if (joins == max_joins_per_slice || !user.wants_to_join(now)) return false;
        user.join(now);
        ++joins;
        return true;
    };
    while (newcomer_ < users_.size() && admit(users_[newcomer_], Time::clock::now())) ++newcomer_;
    for (std::size_t i = first_in(slice); i < std::min(first_in(slice + 1), newcomer_); ++i) {
        const Time now = Time::clock::now();
        admit(users_[i], now);
        users_[i].poll(now);
    }
}

void Swarm::visit_those_due() {
    Time now = Time::clock::now();
    for (VirtualUser& user : users_) {
        if (!user.is_due(now)) continue;
        user.poll(now);
        now = Time::clock::now();
    }
}

void Swarm::churn(Time now) {
    const Duration passed = now - std::exchange(churned_, now);
    if (!churning_) return;
    const Plan& plan = shared_.plan;
    const auto bots = static_cast<double>(users_.size());
    const double rate = plan.churn_per_second * bots / static_cast<double>(plan.bots());
    churn_owed_ = std::min(churn_owed_ + (rate * to_seconds(passed)), bots);
    for (std::size_t tries = 0; churn_owed_ >= 1 && tries < users_.size(); ++tries) {
        const std::uint32_t bot = random_.below(static_cast<std::uint32_t>(users_.size()));
        if (users_[bot].churn(now)) --churn_owed_;
    }
}

// Slice by slice, since a thousand notices at once could overflow the server's socket.
void Swarm::depart() {
    for (bool first = true, leaving = true; leaving; first = false) {
        leaving = false;
        for (std::size_t slice = 0; slice < slice_count; ++slice) {
            const Time now = Time::clock::now();
            for (std::size_t i = first_in(slice); i < first_in(slice + 1); ++i) {
                VirtualUser& user = users_[i];
                if (first) user.retire(now);
                if (!user.is_leaving()) continue;
                user.poll(now);
                leaving = true;
            }
            std::this_thread::sleep_until(now + slice_duration);
        }
    }
    publish();
}

void Swarm::publish() {
    const CpuUse cpu = cpu_meter_.take();
    const std::scoped_lock lock{mutex_};
    published_.tally.add(tally_);
    published_.cpu += cpu;
    tally_ = {};
}

}  // namespace tickline::load
