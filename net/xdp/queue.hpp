#pragma once

#include <xdp/xsk.h>

#include <atomic>
#include <memory>
#include <vector>

#include "net/xdp/interface.hpp"

namespace tickline::xdp {

inline constexpr std::size_t frame_bytes = 2048;

// One queue of an interface: its frames, and a socket for each worker, since the card picks the
// queue and the connection id picks the worker.
//
// The kernel gives a queue one ring for free frames and one for sent frames, which the workers must
// share. A worker that finds one in use never waits for it, and tries again at its next turn.
class Queue {
public:
    // One worker's socket. Only that worker uses it.
    struct Tap {
        xsk_ring_cons received{};
        xsk_ring_prod to_send{};  // Only if it is a sender.
        std::unique_ptr<xsk_socket, void (*)(xsk_socket*)> socket{nullptr, xsk_socket__delete};
        std::uint64_t first_send_frame = 0;  // Of send_frames that are this worker's alone.

        [[nodiscard]] int handle() const { return xsk_socket__fd(socket.get()); }
    };

    static constexpr std::uint32_t send_frames = 512;

    // Where the worker sends.
    static std::uint32_t index_for(const Interface& interface, std::uint32_t worker);

    // Throws std::system_error.
    Queue(const Interface& interface, std::uint32_t index, std::uint32_t workers);

    Tap& tap(std::uint32_t worker) { return taps_[worker]; }
    std::uint8_t* at(std::uint64_t address) { return memory_.get() + address; }

    // Gives received frames back to the kernel. False if it has to be tried again.
    bool recycle(std::span<const std::uint64_t> addresses);

    void mark_in_flight(std::uint64_t address);
    // Whether a frame for sending may be written again.
    bool has_landed(std::uint64_t address);

private:
    struct Unmap {
        std::size_t bytes;
        void operator()(std::uint8_t* memory) const;
    };
    struct DeleteUmem {
        void operator()(xsk_umem* umem) const { xsk_umem__delete(umem); }
    };

    void register_memory(std::uint32_t receive_frames, std::uint32_t senders);
    void open(Tap& tap, const Interface& interface, std::uint32_t index, bool sends);
    void collect_sent();

    std::unique_ptr<std::uint8_t, Unmap> memory_{nullptr, Unmap{0}};
    xsk_ring_prod free_{};
    std::atomic_flag free_in_use_;
    xsk_ring_cons sent_{};
    std::atomic_flag sent_in_use_;
    std::vector<std::atomic<bool>> in_flight_;  // By frame.
    std::unique_ptr<xsk_umem, DeleteUmem> umem_;
    std::vector<Tap> taps_;
};

}  // namespace tickline::xdp
