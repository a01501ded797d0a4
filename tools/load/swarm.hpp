#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "tools/load/machine.hpp"
#include "tools/load/virtual_user.hpp"

namespace tickline::load {

// One thread and its share of the bots. It visits a sixteenth of them at each of sixteen moments in
// a tick and never waits on a socket: on one machine, the server would pay for waking it.
class Swarm {
public:
    struct Harvest {
        Tally tally;
        CpuUse cpu;
        std::string error;  // What ended the thread, if the test cannot go on.
    };

    // Takes every bot whose index leaves `thread` when divided by the plan's threads, and starts.
    Swarm(Shared& shared, std::int64_t thread);
    Swarm(const Swarm&) = delete;
    Swarm& operator=(const Swarm&) = delete;
    ~Swarm();

    // What has been counted since the last call, up to a tick ago.
    Harvest harvest();
    void start_churn() { churning_ = true; }
    void ask_to_stop() { stopping_ = true; }
    void wait();  // Until the bots have left. One more harvest then has all the rest.

private:
    static constexpr std::size_t slice_count = 16;
    static constexpr Duration slice_duration = tick_duration / Tick{slice_count};

    void run();
    void play();
    // Neighbours share a slice: room-mates decode much the same bits, which is cheaper in a row.
    [[nodiscard]] std::size_t first_in(std::size_t slice) const {
        return users_.size() * slice / slice_count;
    }
    void visit(std::size_t slice);
    void visit_those_due();
    void churn(Time now);
    void depart();
    void publish();

    Shared& shared_;
    Tally tally_;
    std::deque<VirtualUser> users_;
    std::size_t newcomer_ = 0;  // The first that has yet to try to join.
    Random random_;
    Time churned_;
    double churn_owed_ = 0;
    CpuMeter cpu_meter_;

    std::atomic<bool> churning_ = false;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;
    Harvest published_;
    std::thread thread_;
};

}  // namespace tickline::load
