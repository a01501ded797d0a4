#pragma once

// The server's end of the secure channel (docs/channel.md): datagrams on one side, Links on the
// other. It does no I/O and belongs to one thread. One turn of its owner's loop is
//
//     acceptor.receive(datagram, now);  // For each that has arrived.
//     acceptor.advance(now);
//     ...                               // Step the rooms, which send on their links.
//     sleep_until(acceptor.deadline());

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "protocol/channel/datagram.hpp"
#include "protocol/channel/keys.hpp"
#include "protocol/channel/settings.hpp"
#include "protocol/channel/stats.hpp"
#include "protocol/link.hpp"

namespace tickline {

// A connection, with its join, on the way from one worker's acceptor to another's.
struct Handover;

struct JoinDestination {
    std::size_t worker = 0;
    std::shared_ptr<const void> held{};  // Kept until that worker's on_open has returned.
};

struct AcceptorOptions {
    KeyPair key;
    HandshakeLimits limits{};
    bool offer_aes = true;  // Where the processor has it.
    CounterStart counters{};
    PassSettings passes{};

    // For several acceptors behind one port. `hand_over` must get its argument to adopt() of the
    // worker that `worker_for` named. The join is aligned but not verified.
    std::size_t worker = 0;
    std::function<JoinDestination(Bytes join)> worker_for{};
    std::function<void(std::size_t worker, std::shared_ptr<Handover>)> hand_over{};
};

class Acceptor {
public:
    // The handler and the sink must outlive it. Its end calls neither, and ends every Link.
    Acceptor(AcceptorOptions options, Entropy entropy, LinkHandler& handler, DatagramSink& sink);
    ~Acceptor();
    Acceptor(const Acceptor&) = delete;
    Acceptor& operator=(const Acceptor&) = delete;

    void receive(const Datagram& datagram, Time now);
    void receive(std::span<const Datagram> batch, Time now);  // Overlaps their cache misses.
    void adopt(Handover& handover, Time now);

    // Answers handshakes, acknowledges, resends and times out. Cheap when nothing is due.
    void advance(Time now);
    // When advance() is next needed, which sending on a link can bring forward. `never` once
    // nobody is connected.
    [[nodiscard]] Time deadline() const;

    // Forgets the half-open connections and ignores handshakes from now on. Links carry on.
    void stop_accepting();

    [[nodiscard]] const ChannelStats& stats() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace tickline
