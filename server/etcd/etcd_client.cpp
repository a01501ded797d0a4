#include "server/etcd/etcd_client.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

#include "server/etcd/nodes.hpp"

namespace tickline {
namespace {

// A queue of requests, and the threads that put them to etcd.
class EtcdLane {
public:
    EtcdLane(etcd::Nodes& nodes, int threads) : nodes_(nodes) {
        for (int i = 0; i < threads; ++i) {
            threads_.emplace_back([this, http = HttpClient{nodes.tls_files()}](
                                      const std::stop_token& stop) mutable { work(http, stop); });
        }
    }

    void stop() {
        {
            const std::scoped_lock lock{mutex_};
            stopped_ = true;
        }
        for (std::jthread& thread : threads_) thread.request_stop();
    }

    void join() { threads_.clear(); }

    void send(RegistryRequest request, EtcdClient::Done done) {
        std::unique_lock lock{mutex_};
        if (stopped_ || queue_.size() >= max_waiting) {
            const char* const cause = stopped_ ? stopping : "too many requests wait for etcd";
            lock.unlock();
            done({.error = cause});
            return;
        }
        queue_.push_back({std::move(request), std::move(done), Clock::now()});
        wake_.notify_one();
    }

private:
    using Clock = std::chrono::steady_clock;
    struct Waiting {
        RegistryRequest request;
        EtcdClient::Done done;
        Clock::time_point since;
    };
    static constexpr std::size_t max_waiting = 4096;
    static constexpr std::chrono::seconds max_silence{1};
    static constexpr const char* stopping = "the server is stopping";

    void work(HttpClient& http, const std::stop_token& stop) {
        std::unique_lock lock{mutex_};
        while (wake_.wait(lock, stop, [this] { return !queue_.empty(); })) {
            const Waiting next = std::move(queue_.front());
            queue_.pop_front();
            RegistryReply reply{.error = reason_not_to_ask(next)};
            if (reply.error.empty()) {
                lock.unlock();
                etcd::Nodes::Outcome outcome = nodes_.ask(http, next.request, stop);
                lock.lock();
                reply = std::move(outcome.reply);
                outage_ = outcome.answered ? "" : reply.error;
                if (outcome.answered) last_answer_ = Clock::now();
            }
            lock.unlock();
            next.done(std::move(reply));
            lock.lock();
        }
    }

    // A long queue is worked off while etcd answers, and fails as one when it does not.
    [[nodiscard]] std::string reason_not_to_ask(const Waiting& waiting) const {
        if (stopped_) return stopping;
        return Clock::now() - std::max(waiting.since, last_answer_) >= max_silence ? outage_ : "";
    }

    etcd::Nodes& nodes_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<Waiting> queue_;
    bool stopped_ = false;
    Clock::time_point last_answer_;
    std::string outage_;  // Why the last request had no answer.
    std::vector<std::jthread> threads_;
};

}  // namespace

class EtcdClient::Lanes {
public:
    explicit Lanes(EtcdOptions options) : nodes_(std::move(options)) {}

    // Both stop before either goes, since a `done` may send to the other.
    void close() {
        leases_.stop();
        transactions_.stop();
        leases_.join();
        transactions_.join();
    }

    EtcdLane& of(const RegistryRequest& request) {
        return request.kind == RegistryRequest::Kind::transact ? transactions_ : leases_;
    }

private:
    etcd::Nodes nodes_;
    EtcdLane leases_{nodes_, 2};
    EtcdLane transactions_{nodes_, 4};
};

EtcdClient::EtcdClient(EtcdOptions options) : lanes_(std::make_unique<Lanes>(std::move(options))) {}

EtcdClient::~EtcdClient() {
    lanes_->close();
}

void EtcdClient::send(RegistryRequest request, Done done) {
    EtcdLane& lane = lanes_->of(request);
    lane.send(std::move(request), std::move(done));
}

}  // namespace tickline
