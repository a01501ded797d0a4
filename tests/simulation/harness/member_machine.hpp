#pragma once

#include "server/cluster/member.hpp"
#include "tests/simulation/harness/etcd_model.hpp"
#include "tests/simulation/harness/machine.hpp"

namespace tickline::simulation {

// A machine that runs the real Member, wired as `serve --cluster` wires it.
class MemberMachine final : public Machine, private ClusterEnvironment {
public:
    MemberMachine(Fleet& fleet, Server& hosting, EtcdModel& etcd)
        : Machine(fleet, hosting), etcd_(etcd) {}
    ~MemberMachine() override;

    Outcome move(const std::string& room, const Machine& to) override;
    void drain();  // Spreads its rooms, and takes no more until undrain() or its next start.
    void undrain();
    void terminate();  // SIGTERM: it drains, leaves the cluster and stops.

    [[nodiscard]] const MemberId& id() const { return id_; }  // Of its latest process.
    [[nodiscard]] bool serving() const { return member_ && member_->ready() && !terminating_; }
    [[nodiscard]] bool could_take_over(const RoomRecord& record) const {
        return member_ && member_->could_take_over(record);
    }
    [[nodiscard]] const ClusterStats& stats() const { return *stats_; }  // Of that process too.

    EtcdPath etcd_path;
    std::function<void(Death death)> on_stop;  // Just before.

private:
    void start_process() override;
    void before_stop(Death death) override { on_stop(death); }
    void end_process() override;
    StreamProtocol& protocol() override { return *member_; }
    Journal& intake() override { return *batches_; }
    void after_call() override;

    void ask_registry(RegistryRequest request, OnReply then) override;
    MemberLoad load() override;
    void remember_cluster(const std::string& name) override;
    void answer(const std::string& topic, std::string question, OnAnswer then) override;
    void inform(const std::string& text) override { warn(text); }

    void post(std::function<void()> work);  // To the cluster's thread.
    void spread(std::set<std::string> tried, const std::function<void()>& then);
    void leave();

    EtcdModel& etcd_;
    MemberId id_;
    std::unique_ptr<ClusterStats> stats_;
    std::unique_ptr<JournalIntake> batches_;
    std::unique_ptr<Member> member_;
    Time timer_due_ = never;
    bool terminating_ = false;
};

}  // namespace tickline::simulation
