#include "server/workers/worker_pool.hpp"

#include <optional>
#include <thread>
#include <utility>

#include "base/mailbox.hpp"
#include "server/workers/drain_pace.hpp"
#include "server/workers/thread_cpu_time.hpp"
#include "server/workers/worker_loop.hpp"
#include "tickline/expect.hpp"

namespace tickline {

class WorkerPool::Worker {
public:
    using Work = std::function<void(Time now)>;

    explicit Worker(std::unique_ptr<ServerSocket> socket)
        : socket_(std::move(socket)),
          pace_(socket_->receive_buffer_bytes()),
          loop_(socket_->native_handle()) {}

    void start(AcceptorOptions options, Service& service) {
        expect(service_ == nullptr, "a pool starts once");
        service_ = &service;
        acceptor_ = std::make_unique<Acceptor>(std::move(options), Entropy::from_system(), service,
                                               *socket_);
        thread_ = std::thread{[this] { loop_.run([this] { return turn(); }); }};
    }

    void post(Work work) {
        if (mailbox_.push(std::move(work))) loop_.ring();
    }

    void post_handover(std::shared_ptr<Handover> handover) {
        post(
            [this, handover = std::move(handover)](Time now) { acceptor_->adopt(*handover, now); });
    }

    void ask_to_stop() {
        if (!thread_.joinable()) return;
        post([this](Time now) {
            stops_at_ = now + closing_timeout;
            acceptor_->stop_accepting();
            service_->stop(now);
        });
    }

    void join() {
        if (thread_.joinable()) thread_.join();
    }

    [[nodiscard]] const ServerSocket& socket() const { return *socket_; }
    [[nodiscard]] const ChannelStats& channel_stats() const {
        expect(acceptor_ != nullptr, "the pool has started");
        return acceptor_->stats();
    }
    [[nodiscard]] std::uint64_t wake_ups() const { return wake_ups_.get(); }
    [[nodiscard]] const Counter& handshake_ns() const { return handshake_ns_; }

private:
    // About a millisecond's work. A flood can delay a tick by no more.
    static constexpr int max_batches_per_turn = 4;

    static Time clock() { return std::chrono::steady_clock::now(); }

    std::optional<WorkerLoop::Sleep> turn() {
        wake_ups_.add();
        const bool drained = drain();
        const Time now = clock();
        advance_acceptor(now);
        mailbox_.take_all([now](const Work& work) { work(now); });
        const Time service_deadline = service_->advance(now);
        socket_->flush();

        if (stops_at_ != never && (now >= stops_at_ || channel_stats().connections.get() == 0)) {
            return std::nullopt;
        }
        const Time deadline = std::min({service_deadline, acceptor_->deadline(), stops_at_});
        return WorkerLoop::Sleep{.until = drained ? pace_.next_wake(deadline, now) : now,
                                 .watch_socket = !pace_.polling()};
    }

    void advance_acceptor(Time now) {
        // Reading the CPU's clock is a system call, and in most turns nothing is due.
        if (now < acceptor_->deadline()) return acceptor_->advance(now);
        const std::uint64_t handshakes = channel_stats().handshakes.get();
        const Duration before = thread_cpu_time();
        acceptor_->advance(now);
        if (channel_stats().handshakes.get() == handshakes) return;
        handshake_ns_.add(static_cast<std::uint64_t>((thread_cpu_time() - before).count()));
    }

    // False if it had to leave datagrams waiting.
    bool drain() {
        std::size_t count = 0;
        bool more = true;
        Time now;
        for (int i = 0; more && i < max_batches_per_turn; ++i) {
            const ServerSocket::Batch batch = socket_->receive();
            now = clock();
            acceptor_->receive(batch.datagrams, now);
            count += batch.datagrams.size();
            more = batch.more;
        }
        // A flood of datagrams that are too long must not wake us one by one either.
        const std::uint64_t oversized = socket_->stats().oversized.get();
        pace_.observe(count + (oversized - std::exchange(oversized_seen_, oversized)), now);
        return !more;
    }

    std::unique_ptr<ServerSocket> socket_;
    DrainPace pace_;
    WorkerLoop loop_;
    Mailbox<Work> mailbox_;
    Service* service_ = nullptr;
    std::unique_ptr<Acceptor> acceptor_;
    Time stops_at_ = never;
    std::uint64_t oversized_seen_ = 0;
    Counter wake_ups_;
    Counter handshake_ns_;
    std::thread thread_;
};

WorkerPool::WorkerPool(WorkerPoolOptions options) : options_(std::move(options)) {
    for (auto& socket : listen_udp(options_.listen)) {
        workers_.push_back(std::make_unique<Worker>(std::move(socket)));
    }
}

WorkerPool::~WorkerPool() {
    stop();
}

void WorkerPool::start(const std::vector<Service*>& services) {
    expect(services.size() == workers(), "each worker has one service");
    AcceptorOptions options{
        .key = options_.key, .limits = options_.limits, .passes = options_.passes};
    if (workers() > 1 && options_.worker_for) {
        options.worker_for = [this](Bytes join) {
            JoinDestination destination = options_.worker_for(join);
            destination.worker %= workers();
            return destination;
        };
        options.hand_over = [this](std::size_t worker, std::shared_ptr<Handover> handover) {
            workers_[worker]->post_handover(std::move(handover));
        };
    }
    for (; options.worker < workers(); ++options.worker) {
        workers_[options.worker]->start(options, *services[options.worker]);
    }
}

void WorkerPool::stop() {
    for (const auto& worker : workers_) worker->ask_to_stop();
    for (const auto& worker : workers_) worker->join();
}

void WorkerPool::post(std::size_t worker, std::function<void(Time now)> work) {
    workers_.at(worker)->post(std::move(work));
}

const ServerSocket& WorkerPool::socket(std::size_t worker) const {
    return workers_.at(worker)->socket();
}

const ChannelStats& WorkerPool::channel_stats(std::size_t worker) const {
    return workers_.at(worker)->channel_stats();
}

const Counter& WorkerPool::handshake_ns(std::size_t worker) const {
    return workers_.at(worker)->handshake_ns();
}

std::uint64_t WorkerPool::wake_ups(std::size_t worker) const {
    return workers_.at(worker)->wake_ups();
}

}  // namespace tickline
