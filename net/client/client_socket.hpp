#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "net/descriptor.hpp"
#include "protocol/link.hpp"

namespace tickline {

// A non-blocking UDP socket for one server. It is a descriptor and little else, so that a load test
// can hold thousands. It is not connected, since that would tie it to the address that this machine
// has now.
class ClientSocket {
public:
    // Throws std::system_error, with std::errc::too_many_files_open at the descriptor limit.
    explicit ClientSocket(const Address& server);

    // A datagram that the system refuses is lost like any other.
    void send(Bytes datagram);
    // The next datagram, as a part of `buffer`, or nothing if none waits. One that does not fit is
    // cut short, and so fails decryption: give it max_datagram_bytes.
    std::optional<Bytes> receive(std::span<std::uint8_t> buffer);

    [[nodiscard]] const Address& server() const { return server_; }
    [[nodiscard]] std::uint16_t local_port() const;  // Once it has sent.

private:
    Descriptor descriptor_;
    Address server_;
};

}  // namespace tickline
