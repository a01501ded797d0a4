#include "server/workers/worker_loop.hpp"

#include <cstddef>
#include <memory_resource>
#include <utility>  // Before Asio, which forgets it in Boost 1.74.

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/bell.hpp"

namespace tickline {

class WorkerLoop::Reactor {
public:
    explicit Reactor(int socket) : socket_handle_(socket) {}
    ~Reactor() {
        socket_.release();
        bell_handle_.release();
    }
    Reactor(const Reactor&) = delete;
    Reactor& operator=(const Reactor&) = delete;

    void run(Turn turn) {
        turn_ = std::move(turn);
        await_bell();
        ring();
        context_.run();
    }

    void ring() { bell_.ring(); }

private:
    // Asio's own cache keeps too few operations for three kinds of wait, and would allocate.
    struct Wake {
        using allocator_type = std::pmr::polymorphic_allocator<std::byte>;

        Reactor* reactor;
        void (Reactor::*action)();

        [[nodiscard]] allocator_type get_allocator() const { return &reactor->operations_; }
        void operator()(const boost::system::error_code& error, std::size_t /*bytes*/ = 0) const {
            if (error != boost::asio::error::operation_aborted) (reactor->*action)();
        }
    };

    void await_bell() {
        bell_handle_.async_read_some(boost::asio::buffer(&rings_, sizeof rings_),
                                     Wake{this, &Reactor::on_bell});
    }

    void on_bell() {
        await_bell();
        take_turn();
    }

    void on_timer() {
        timer_set_for_ = never;
        take_turn();
    }

    void on_readable() {
        awaiting_socket_ = false;
        take_turn();
    }

    void take_turn() {
        const std::optional<Sleep> sleep = turn_();
        if (!sleep) return context_.stop();
        set_timer(sleep->until);
        watch_socket(sleep->watch_socket);
    }

    void set_timer(Time deadline) {
        if (std::exchange(timer_set_for_, deadline) == deadline) return;
        timer_.expires_at(deadline);
        if (deadline != never) timer_.async_wait(Wake{this, &Reactor::on_timer});
    }

    // Epoll reports every datagram on a descriptor that Asio holds, even with no wait pending, so
    // not watching means taking the descriptor away.
    void watch_socket(bool watch) {
        if (!watch) {
            if (socket_.is_open()) socket_.release();
            awaiting_socket_ = false;
            return;
        }
        if (!socket_.is_open()) socket_.assign(socket_handle_);
        if (std::exchange(awaiting_socket_, true)) return;
        socket_.async_wait(boost::asio::posix::descriptor_base::wait_read,
                           Wake{this, &Reactor::on_readable});
    }

    std::pmr::unsynchronized_pool_resource operations_;
    boost::asio::io_context context_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};  // One thread: no locks.
    boost::asio::steady_timer timer_{context_};
    boost::asio::posix::stream_descriptor socket_{context_};
    Bell bell_;
    boost::asio::posix::stream_descriptor bell_handle_{context_, bell_.native_handle()};
    std::uint64_t rings_ = 0;
    Turn turn_;
    int socket_handle_;
    Time timer_set_for_ = never;
    bool awaiting_socket_ = false;
};

WorkerLoop::WorkerLoop(int socket) : reactor_(std::make_unique<Reactor>(socket)) {}

WorkerLoop::~WorkerLoop() = default;

void WorkerLoop::run(Turn turn) {
    reactor_->run(std::move(turn));
}

void WorkerLoop::ring() {
    reactor_->ring();
}

}  // namespace tickline
