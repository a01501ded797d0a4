#pragma once

// The client's end of the secure channel (docs/channel.md), for one attempt at one connection. It
// does no I/O. One turn of its owner's loop is
//
//     connector.receive(datagram, now);  // For each that has arrived, and after each:
//     while (const auto message = connector.next_message()) ...
//     connector.advance(now);

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "protocol/channel/keys.hpp"
#include "protocol/channel/settings.hpp"
#include "protocol/channel/stats.hpp"
#include "protocol/link.hpp"

namespace tickline {

struct ConnectorOptions {
    std::optional<Fingerprint> pin{};  // To insist on a key, pin fingerprint_of(key).
    bool offer_aes = true;             // Where the processor has it.
    CounterStart counters{};
    std::optional<Pass> pass{};  // If the server refuses it, the whole handshake follows.
};

class Connector {
public:
    enum class State : std::uint8_t { connecting, connected, closing, ended };
    enum class Ending : std::uint8_t {
        none,
        closed,            // By close().
        no_answer,         // The handshake was not done within handshake_timeout.
        wrong_version,     // The server speaks another version.
        wrong_key,         // The server's key is not the pinned one. Nothing was sent to it.
        timed_out,         // Silent for silence_timeout, or no longer acknowledging.
        closed_by_server,  // Any reason came before, as a reliable message.
        overflowed,        // Reliable messages passed their limit.
    };
    struct Message {
        Bytes bytes;  // Aligned to 8, and valid until the next receive() or next_message().
        bool reliable = false;
    };
    // Puts a datagram on the network. It must not call the connector.
    using Send = std::function<void(Bytes datagram)>;

    // Sends the first datagram at once, and repeats it every 100 ms until it is answered.
    Connector(const ConnectorOptions& options, Entropy entropy, Send send, Time now);
    ~Connector();
    Connector(Connector&& other) noexcept;
    Connector& operator=(Connector&& other) noexcept;

    // False if the datagram is not for this connector, so that several can share a socket.
    bool receive(Bytes datagram, Time now);
    std::optional<Message> next_message();

    // The first is the join. It may be given while connecting, and waits for the handshake.
    void send_reliable(Bytes message, Time now);
    void send_unreliable(Bytes message, Time now);  // Dropped unless connected.
    // Delivers what was sent reliably, for a second at most, then tells the server and ends.
    void close(Time now);

    // Acknowledges, resends, keeps alive and times out. Cheap when nothing is due.
    void advance(Time now);
    [[nodiscard]] Time deadline() const;  // When advance() is next needed; `never` once ended.

    [[nodiscard]] State state() const;
    [[nodiscard]] Ending ending() const;
    [[nodiscard]] std::string ending_text() const;  // Fit to show to a player.
    [[nodiscard]] const std::optional<PublicKey>& server_key() const;
    [[nodiscard]] bool answered() const;  // Whether the server has got as far as a cookie.
    // Of the newest authentic datagram; before any, when the attempt began. A live server is heard
    // at least every 200 ms.
    [[nodiscard]] Time last_heard() const;
    // The quickest exchange of the handshake or, if less, of the reliable messages sent. Nothing
    // else is timed, so it is a starting value and does not follow the link.
    [[nodiscard]] Duration round_trip() const;
    [[nodiscard]] float loss() const;  // The share of the server's last hundred or so datagrams.
    [[nodiscard]] const ChannelStats& stats() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace tickline
