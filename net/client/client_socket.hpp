#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "net/descriptor.hpp"
#include "protocol/link.hpp"

namespace tickline {

// A connected, non-blocking UDP socket. It is a descriptor and little else, so that a load test can
// hold thousands.
class ClientSocket {
public:
    // Throws std::system_error, with std::errc::too_many_files_open at the descriptor limit.
    explicit ClientSocket(const Address& server);

    // A datagram that the system refuses is lost like any other.
    void send(Bytes datagram);
    // The next datagram, as a part of `buffer`, or nothing if none waits. One that does not fit is
    // cut short, and so fails decryption: give it max_datagram_bytes.
    std::optional<Bytes> receive(std::span<std::uint8_t> buffer);
    // Sleeps until there may be something to receive, for `limit` at most.
    void wait(Duration limit) const;

    // How often the server's host has said that nothing listens there. Anyone can forge that: it
    // may word a failure but should not cause one.
    [[nodiscard]] std::uint32_t refusals() const { return refusals_; }
    [[nodiscard]] Address local_address() const;
    [[nodiscard]] int native_handle() const { return descriptor_.get(); }

private:
    Descriptor descriptor_;
    std::uint32_t refusals_ = 0;
};

}  // namespace tickline
