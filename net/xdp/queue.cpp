#include "net/xdp/queue.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <bit>
#include <system_error>

#include "net/posix.hpp"

namespace tickline::xdp {
namespace {

// Over all of its queues a worker has room for as many datagrams as in a socket of 4 MiB.
constexpr std::uint32_t datagrams_per_worker = 4096;
constexpr std::uint32_t min_ring_size = 512;
constexpr std::uint32_t min_receive_frames = 2048;
constexpr std::uint32_t max_receive_frames = 16384;

std::uint32_t ring_size_on(const Interface& interface) {
    return std::max(datagrams_per_worker / std::bit_ceil(interface.receive_queues), min_ring_size);
}

void require_xsk(int result, const char* failure) {
    if (result != 0) throw std::system_error(-result, std::generic_category(), failure);
}

}  // namespace

void Queue::Unmap::operator()(std::uint8_t* memory) const {
    ::munmap(memory, bytes);
}

std::uint32_t Queue::index_for(const Interface& interface, std::uint32_t worker) {
    return worker % std::min(interface.receive_queues, interface.send_queues);
}

Queue::Queue(const Interface& interface, std::uint32_t index, std::uint32_t workers)
    : taps_(workers) {
    const std::uint32_t receive_frames = std::clamp(
        std::bit_ceil(ring_size_on(interface) * workers), min_receive_frames, max_receive_frames);
    std::uint32_t senders = 0;
    for (std::uint32_t worker = 0; worker < workers; ++worker) {
        if (index_for(interface, worker) != index) continue;
        taps_[worker].first_send_frame = (receive_frames + (senders++ * send_frames)) * frame_bytes;
    }
    register_memory(receive_frames, senders);
    for (std::uint32_t worker = 0; worker < workers; ++worker) {
        open(taps_[worker], interface, index, index_for(interface, worker) == index);
    }
    std::vector<std::uint64_t> all(receive_frames);
    for (std::size_t frame = 0; frame < all.size(); ++frame) all[frame] = frame * frame_bytes;
    recycle(all);
}

void Queue::register_memory(std::uint32_t receive_frames, std::uint32_t senders) {
    in_flight_ = std::vector<std::atomic<bool>>(receive_frames + (senders * send_frames));
    const std::size_t bytes = in_flight_.size() * frame_bytes;
    void* pages =
        ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) udp::throw_errno("no memory for its frames");
    memory_ = {static_cast<std::uint8_t*>(pages), Unmap{bytes}};

    // Each ring holds every frame that could be put on it.
    xsk_umem_config config{};
    config.fill_size = receive_frames;
    config.comp_size = std::bit_ceil(senders * send_frames);
    config.frame_size = frame_bytes;
    xsk_umem* umem = nullptr;
    const int result = xsk_umem__create(&umem, pages, bytes, &free_, &sent_, &config);
    require_xsk(result, result == -ENOBUFS ? "cannot lock its frames without CAP_IPC_LOCK"
                        : result == -EPERM ? "an AF_XDP socket takes CAP_NET_RAW"
                                           : "cannot open an AF_XDP socket");
    umem_.reset(umem);
}

void Queue::open(Tap& tap, const Interface& interface, std::uint32_t index, bool sends) {
    xsk_socket_config config{};
    config.rx_size = ring_size_on(interface);
    config.tx_size = send_frames;
    config.libxdp_flags = XSK_LIBXDP_FLAGS__INHIBIT_PROG_LOAD;
    // Without the copy, all the machine's traffic on this queue would depend on our free frames.
    config.bind_flags = XDP_COPY;
    xsk_socket* socket = nullptr;
    require_xsk(xsk_socket__create(&socket, interface.name.c_str(), index, umem_.get(),
                                   &tap.received, sends ? &tap.to_send : nullptr, &config),
                "cannot bind an AF_XDP socket to it");
    tap.socket.reset(socket);
    ::fcntl(tap.handle(), F_SETFD, FD_CLOEXEC);  // A server that hangs executes itself anew.
    constexpr int send_buffer_bytes = send_frames * frame_bytes;
    ::setsockopt(tap.handle(), SOL_SOCKET, SO_SNDBUFFORCE, &send_buffer_bytes, sizeof(int));
}

bool Queue::recycle(std::span<const std::uint64_t> addresses) {
    if (free_in_use_.test_and_set(std::memory_order_acquire)) return false;
    const auto count = static_cast<std::uint32_t>(addresses.size());
    std::uint32_t slot = 0;
    const bool fits = xsk_ring_prod__reserve(&free_, count, &slot) == count;
    if (fits) {
        for (const std::uint64_t address : addresses) {
            *xsk_ring_prod__fill_addr(&free_, slot++) = address;
        }
        xsk_ring_prod__submit(&free_, count);
    }
    free_in_use_.clear(std::memory_order_release);
    return fits;
}

void Queue::mark_in_flight(std::uint64_t address) {
    in_flight_[address / frame_bytes].store(true, std::memory_order_release);
}

bool Queue::has_landed(std::uint64_t address) {
    const std::atomic<bool>& in_flight = in_flight_[address / frame_bytes];
    if (in_flight.load(std::memory_order_acquire)) collect_sent();
    return !in_flight.load(std::memory_order_acquire);
}

void Queue::collect_sent() {
    if (sent_in_use_.test_and_set(std::memory_order_acquire)) return;
    std::uint32_t first = 0;
    const std::uint32_t count = xsk_ring_cons__peek(&sent_, sent_.size, &first);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint64_t address = *xsk_ring_cons__comp_addr(&sent_, first + i);
        in_flight_[address / frame_bytes].store(false, std::memory_order_release);
    }
    xsk_ring_cons__release(&sent_, count);
    sent_in_use_.clear(std::memory_order_release);
}

}  // namespace tickline::xdp
