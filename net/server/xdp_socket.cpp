#include "net/server/xdp_socket.hpp"

#include <fmt/format.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>

#include "base/prefetch.hpp"
#include "net/posix.hpp"
#include "net/xdp/filter.hpp"
#include "net/xdp/frame.hpp"
#include "net/xdp/queue.hpp"

namespace tickline::udp {
namespace {

// The kernel closes them one at a time, and a stop must not take long.
constexpr std::uint32_t max_xdp_sockets = 256;

// The kernel frees a queue some time after its last user has ended, which a restart can outrun.
std::unique_ptr<xdp::Queue> open_queue_when_free(const xdp::Interface& interface,
                                                 std::uint32_t index, std::uint32_t workers) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds{20})) {
        try {
            return std::make_unique<xdp::Queue>(interface, index, workers);
        } catch (const std::system_error& error) {
            const bool busy = error.code() == std::errc::device_or_resource_busy;
            if (!busy || std::chrono::steady_clock::now() > deadline) throw;
        }
    }
}

// What the workers' sockets share.
struct Bypass {
    Bypass(xdp::Interface found, std::uint16_t port, std::uint32_t workers)
        : interface(std::move(found)),
          station{interface.mac, interface.index, port},
          filter(interface, port, workers) {
        for (std::uint32_t index = 0; index < interface.receive_queues; ++index) {
            xdp::Queue& queue =
                *queues.emplace_back(open_queue_when_free(interface, index, workers));
            for (std::uint32_t worker = 0; worker < workers; ++worker) {
                filter.deliver_to(queue.tap(worker).handle(), index, worker);
            }
        }
    }

    xdp::Interface interface;
    xdp::Station station;
    std::vector<std::unique_ptr<xdp::Queue>> queues;
    xdp::Filter filter;
};

class XdpSocket final : public ServerSocket {
public:
    XdpSocket(std::shared_ptr<Bypass> bypass, std::uint32_t worker,
              std::unique_ptr<ServerSocket> kernel)
        : bypass_(std::move(bypass)),
          kernel_(std::move(kernel)),
          readable_(::epoll_create1(EPOLL_CLOEXEC)),
          out_queue_(*bypass_->queues[xdp::Queue::index_for(bypass_->interface, worker)]),
          out_(out_queue_.tap(worker)) {
        watch(kernel_->native_handle());
        for (const auto& queue : bypass_->queues) {
            watch(inlets_.emplace_back(Inlet{queue.get(), &queue->tap(worker)}).tap->handle());
        }
        datagrams_.reserve(2 * batch_size);
    }

    Batch receive() override {
        const Batch by_kernel = kernel_->receive();
        datagrams_.assign(by_kernel.datagrams.begin(), by_kernel.datagrams.end());
        count_kernel_faults();
        // The queues take turns to be first, so that a flood on one starves no other.
        std::size_t room = batch_size;
        ++first_inlet_;
        for (std::size_t i = 0; i < inlets_.size(); ++i) {
            room -= read(inlets_[(first_inlet_ + i) % inlets_.size()], room);
        }
        return {datagrams_, by_kernel.more || room == 0};
    }

    // With every frame still on its way out, the kernel's socket takes over.
    DatagramBuffer buffer() override {
        has_frame_ = out_queue_.has_landed(next_frame());
        return has_frame_ ? next_payload() : kernel_->buffer();
    }

    void commit(std::size_t size, const Route& route) override {
        if (has_frame_ && route.next_hop != MacAddress{}) return send_frame(size, route);
        if (has_frame_) std::ranges::copy(next_payload().first(size), kernel_->buffer().begin());
        kernel_->commit(size, route);
    }

    void flush() override {
        kick();
        kernel_->flush();
        count_kernel_faults();
    }

    [[nodiscard]] int native_handle() const override { return readable_.get(); }
    [[nodiscard]] Address local_address() const override { return kernel_->local_address(); }

    // What a socket would need to hold as many small datagrams as the rings do.
    [[nodiscard]] std::size_t receive_buffer_bytes() const override {
        constexpr std::size_t bytes_charged = 1024;
        return inlets_.size() * out_.received.size * bytes_charged;
    }

    [[nodiscard]] std::uint64_t kernel_drops() const override {
        std::uint64_t drops = kernel_->kernel_drops();
        for (const Inlet& inlet : inlets_) {
            xdp_statistics figures{};
            socklen_t size = sizeof figures;
            ::getsockopt(inlet.tap->handle(), SOL_XDP, XDP_STATISTICS, &figures, &size);
            drops += figures.rx_dropped + figures.rx_ring_full;
        }
        return drops;
    }

private:
    static constexpr std::size_t payload_at = 64;  // In a frame for sending.
    static_assert(payload_at >= xdp::max_header_bytes);

    struct Inlet {
        xdp::Queue* queue;
        xdp::Queue::Tap* tap;
        std::array<std::uint64_t, 2 * batch_size> held{};  // Frames that are not given back yet.
        std::size_t held_count = 0;
    };

    void watch(int handle) {
        epoll_event event{.events = EPOLLIN, .data = {}};
        if (::epoll_ctl(readable_.get(), EPOLL_CTL_ADD, handle, &event) != 0) {
            throw_errno("cannot watch its sockets");
        }
    }

    // Returns the number of frames taken.
    std::size_t read(Inlet& inlet, std::size_t most) {
        if (inlet.held_count > 0 && inlet.queue->recycle({inlet.held.data(), inlet.held_count})) {
            inlet.held_count = 0;
        }
        xsk_ring_cons& ring = inlet.tap->received;
        const auto wanted =
            static_cast<std::uint32_t>(std::min(most, inlet.held.size() - inlet.held_count));
        std::uint32_t count = 0;
        // A peek looks for new frames only once it has given all those that it knew of.
        for (std::uint32_t slot = 0; count < wanted && xsk_ring_cons__peek(&ring, 1, &slot) == 1;) {
            const xdp_desc& frame = *xsk_ring_cons__rx_desc(&ring, slot);
            prefetch(inlet.queue->at(frame.addr), std::min(frame.len, 128U));
            inlet.held[inlet.held_count++] = frame.addr;
            frames_[count++] = {inlet.queue->at(frame.addr), frame.len};
        }
        if (count > 0) xsk_ring_cons__release(&ring, count);
        for (const Bytes frame : std::span{frames_}.first(count)) accept(frame);
        return count;
    }

    void accept(Bytes frame) {
        const std::optional<Datagram> datagram = xdp::read_frame(frame, bypass_->station);
        if (!datagram) {
            counters().receive_errors.add();
        } else if (datagram->bytes.size() > max_datagram_bytes) {
            counters().oversized.add();
        } else {
            datagrams_.push_back(*datagram);
        }
    }

    [[nodiscard]] std::uint64_t next_frame() const {
        return out_.first_send_frame + (frames_sent_ % xdp::Queue::send_frames * xdp::frame_bytes);
    }

    DatagramBuffer next_payload() {
        return DatagramBuffer{out_queue_.at(next_frame() + payload_at), max_datagram_bytes};
    }

    void send_frame(std::size_t size, const Route& route) {
        std::uint32_t slot = 0;
        if (xsk_ring_prod__reserve(&out_.to_send, 1, &slot) == 0) {
            return counters().send_errors.add();
        }
        const Bytes frame = xdp::write_frame(next_payload().first(size), route, bypass_->station);
        *xsk_ring_prod__tx_desc(&out_.to_send, slot) = {
            static_cast<std::uint64_t>(frame.data() - out_queue_.at(0)),
            static_cast<std::uint32_t>(frame.size()), 0};
        out_queue_.mark_in_flight(next_frame());
        xsk_ring_prod__submit(&out_.to_send, 1);
        if (++frames_sent_ % batch_size == 0) kick();
    }

    // A call sends only some. What a busy card will not take now stays for the next flush.
    void kick() {
        const auto waiting = [&ring = out_.to_send] {
            return ring.size - xsk_prod_nb_free(&ring, ring.size);
        };
        for (std::uint32_t before = waiting(); before > 0;) {
            const bool failed = ::sendto(out_.handle(), nullptr, 0, MSG_DONTWAIT, nullptr, 0) < 0;
            if (failed && errno != EAGAIN) counters().send_errors.add();
            const std::uint32_t after = waiting();
            if (std::exchange(before, after) == after) break;
        }
    }

    void count_kernel_faults() {
        for (const auto fault :
             {&SocketStats::oversized, &SocketStats::receive_errors, &SocketStats::send_errors}) {
            const std::uint64_t total = (kernel_->stats().*fault).get();
            (counters().*fault).add(total - (kernel_faults_.*fault).get());
            (kernel_faults_.*fault).set(total);
        }
    }

    std::shared_ptr<Bypass> bypass_;
    std::unique_ptr<ServerSocket> kernel_;
    SocketStats kernel_faults_;  // As far as they are in our own counters.
    Descriptor readable_;

    std::vector<Inlet> inlets_;
    std::size_t first_inlet_ = 0;
    std::array<Bytes, batch_size> frames_{};
    std::vector<Datagram> datagrams_;

    xdp::Queue& out_queue_;
    xdp::Queue::Tap& out_;
    std::uint64_t frames_sent_ = 0;
    bool has_frame_ = false;
};

}  // namespace

std::vector<std::unique_ptr<ServerSocket>> bypass_kernel(
    const std::string& interface, std::vector<std::unique_ptr<ServerSocket>> sockets) {
    const Address bound = sockets.front()->local_address();
    const auto workers = static_cast<std::uint32_t>(sockets.size());
    xdp::Interface found = xdp::find_interface(interface, bound.ip);
    if (found.receive_queues * workers > max_xdp_sockets) {
        throw std::runtime_error(fmt::format(
            "its {} queues times {} threads are more than {} sockets; lower --threads, or the "
            "queues with `ethtool -L`",
            found.receive_queues, workers, max_xdp_sockets));
    }
    const auto bypass = std::make_shared<Bypass>(std::move(found), bound.port, workers);
    for (std::uint32_t worker = 0; worker < workers; ++worker) {
        sockets[worker] = std::make_unique<XdpSocket>(bypass, worker, std::move(sockets[worker]));
    }
    return sockets;
}

}  // namespace tickline::udp
