#pragma once

#include <filesystem>

#include "base/bell.hpp"
#include "server/admin/api.hpp"
#include "server/cluster/member.hpp"
#include "server/etcd/etcd_client.hpp"
#include "server/move/port.hpp"
#include "server/serve/answer_threads.hpp"

namespace tickline {

// The threads, clock and etcd around a Member, which runs on the thread of the port for moves.
class ClusterPort final : public Cluster, private ClusterEnvironment {
public:
    ClusterPort(EtcdOptions etcd, JournalStore& store);
    ~ClusterPort();
    ClusterPort(const ClusterPort&) = delete;
    ClusterPort& operator=(const ClusterPort&) = delete;

    // For the server's rooms, which may use both from the start.
    Journal& journal() { return batches_; }
    void locate(const std::string& room, bool create);

    struct Start {
        const Api& api;
        const ServerOptions& server;
        MoveCredentials credentials;
        MemberRecord self;
    };
    void start(MovePort& port, const Start& start, const Recovered& recovered);
    void stop_answering() { answer_threads_.stop(); }
    // Once the rooms have stopped. It hands their last steps on, leaves, and stops the port.
    void stop();

    std::vector<MemberInfo> members() override;
    [[nodiscard]] const ClusterStats& stats() const override { return stats_; }
    [[nodiscard]] std::string trouble() const override;
    Whereabouts find(const std::string& room, Wish wish) override;
    Redirect move(const std::string& room, const std::string& target) override;
    void answer(const std::string& topic, Answerer answerer) override;
    std::future<std::string> ask(const MemberId& member, const std::string& topic,
                                 std::string question) override;
    RegistryReply call(RegistryRequest request) override;

private:
    using Work = std::function<void(Member& member, Time now)>;

    void post(Work work);  // From any thread, without a lock.
    void ask_registry(RegistryRequest request, OnReply then) override;
    MemberLoad load() override;
    void remember_cluster(const std::string& name) override;
    void answer(const std::string& topic, std::string question, OnAnswer then) override;
    void inform(const std::string& text) override;

    JournalStore& store_;
    ClusterStats stats_;
    Mailbox<Work> work_;
    Bell bell_;
    JournalIntake batches_;
    std::map<std::string, Answerer> answerers_;
    const Server* server_ = nullptr;
    const ServerOptions* limits_ = nullptr;
    MovePort* port_ = nullptr;
    std::unique_ptr<Member> member_;
    AnswerThreads answer_threads_;  // These two post work until they are gone.
    EtcdClient etcd_;
};

}  // namespace tickline
