#pragma once

// What the channel's fuzz targets share. An input is a list of steps, each an action byte, a length
// byte and that many bytes.

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "protocol/channel/acceptor.hpp"
#include "protocol/channel/connector.hpp"
#include "protocol/channel/pass.hpp"

namespace tickline::channel_fuzz {

using Buffer = std::vector<std::uint8_t>;

inline constexpr Address home{Ip::v4(192, 0, 2, 1), 1};
inline constexpr Address elsewhere{Ip::v4(192, 0, 2, 2), 2};
inline constexpr CounterStart near_wrap{0xFFFF'FFFC, 0xFFFF};

inline void require(bool holds) {
    if (!holds) std::abort();
}

inline void check_message(Bytes message, std::size_t limit) {
    require(message.size() <= limit && reinterpret_cast<std::uintptr_t>(message.data()) % 8 == 0);
}

struct Step {
    Duration pause;
    bool inject;  // Otherwise the end under test sends the bytes itself.
    bool variant;
    Buffer bytes;
};

inline std::vector<Step> read_steps(Bytes input) {
    std::vector<Step> steps;
    while (input.size() >= 2) {
        const unsigned action = input[0];
        const Bytes bytes = input.subspan(2, std::min<std::size_t>(input[1], input.size() - 2));
        input = input.subspan(2 + bytes.size());
        const unsigned pause = action & 15U;
        Step& step = steps.emplace_back(Step{std::chrono::milliseconds{pause * pause * pause},
                                             (action & 16U) == 0, (action & 32U) != 0,
                                             Buffer(bytes.begin(), bytes.end())});
        // Lengths around the limit of a datagram, from a short input.
        if ((action & 64U) != 0) step.bytes.resize(step.bytes.size() + 1100);
    }
    return steps;
}

// The reverse, for seeds. `pause` is the cube root of its milliseconds.
inline void write_step(Buffer& input, unsigned pause, bool inject, bool variant, Bytes bytes) {
    const bool padded = bytes.size() >= 1100;
    bytes = bytes.first(std::min<std::size_t>(bytes.size() - (padded ? 1100 : 0), 255));
    input.push_back(pause | (inject ? 0 : 16U) | (variant ? 32U : 0) | (padded ? 64U : 0));
    input.push_back(bytes.size());
    input.insert(input.end(), bytes.begin(), bytes.end());
}

inline const KeyPair& server_key() {
    static const KeyPair key = KeyPair::from_secret({1});
    return key;
}

inline PassSettings shared_passes() {
    return {"the move secret", [] { return std::int64_t{0}; }};
}

inline const Pass& pass_to_server() {
    static const Pass pass = channel::PassIssuer{shared_passes(), Entropy::from_seed(3)}
                                 .issue(server_key().public_key)
                                 .value();
    return pass;
}

// An acceptor with one link at most, and what it has sent.
struct Server final : LinkHandler, DatagramSink {
    void on_open(Link& opened, Bytes join, Time /*now*/) override {
        require(std::exchange(link, &opened) == nullptr);
        check_message(join, max_client_message_bytes);
    }
    void on_reliable(Link& from, Bytes message, Time /*now*/) override {
        hear(from, message, max_client_message_bytes);
        from.send_reliable(message);
    }
    void on_unreliable(Link& from, Bytes message, Time /*now*/) override {
        hear(from, message, max_datagram_bytes);
    }
    void on_lost(Link& lost, Time /*now*/) override {
        require(std::exchange(link, nullptr) == &lost);
    }
    DatagramBuffer buffer() override { return out; }
    void commit(std::size_t size, const Route& /*route*/) override {
        require(size <= out.size());
        sent.emplace_back(out.data(), out.data() + size);
    }

    void hear(const Link& from, Bytes message, std::size_t limit) {
        require(&from == link);
        check_message(message, limit);
        ++heard;
    }

    Link* link = nullptr;
    int heard = 0;
    std::array<std::uint8_t, max_datagram_bytes> out{};
    std::vector<Buffer> sent;
    Acceptor acceptor{{.key = server_key(), .counters = near_wrap, .passes = shared_passes()},
                      Entropy::from_seed(1),
                      *this,
                      *this};
};

// A connector that has been given its join, and what it has sent.
struct Client {
    explicit Client(std::uint64_t seed = 2, const std::optional<Pass>& pass = {})
        : connector(
              {.counters = near_wrap, .pass = pass}, Entropy::from_seed(seed),
              [this](Bytes bytes) { sent.emplace_back(bytes.begin(), bytes.end()); }, Time{}) {
        connector.send_reliable(Buffer{1}, Time{});
    }

    // Returns how many messages came of it.
    int receive(Bytes datagram, Time now) {
        connector.receive(datagram, now);
        int count = 0;
        for (; const auto message = connector.next_message(); ++count) {
            check_message(message->bytes, max_server_message_bytes);
        }
        return count;
    }

    std::vector<Buffer> sent;
    Connector connector;
};

// One round trip between honest ends.
inline void exchange(Client& client, Server& server, Time now) {
    client.connector.advance(now);
    for (const Buffer& bytes : std::exchange(client.sent, {}))
        server.acceptor.receive({bytes, {home}}, now);
    server.acceptor.advance(now);
    for (const Buffer& bytes : std::exchange(server.sent, {})) client.receive(bytes, now);
}

// Plays the server's part of the handshake, and so learns the keys.
inline const channel::NoiseResponse& answer_by_hand(Client& client) {
    using namespace channel;
    const Time now{};
    const Hello hello = read_as<Hello>(client.sent.at(0)).value();
    const Prologue prologue{.client_ciphers = hello.ciphers, .server_ciphers = cipher_offer(false)};
    static const NoiseResponse response =
        noise_respond({Cipher::chacha, bytes_of(prologue), hello.ephemeral}, server_key(),
                      KeyPair::from_secret({2}), bytes_of(ConnectionId{}))
            .value();
    Answer answer{.echo = echo_of(hello.ephemeral)};
    std::ranges::copy(response.message, answer.noise.begin());
    client.receive(bytes_of(CookieReply{.echo = answer.echo, .ciphers = prologue.server_ciphers}),
                   now);
    client.receive(bytes_of(answer), now);
    require(client.connector.state() == Connector::State::connected);
    return response;
}

// An end that has the keys, and seals any plaintext at all.
class Rogue {
public:
    Rogue(const channel::CipherKey& key, Bytes id)
        : sealer_(channel::Cipher::chacha, key), id_(id.begin(), id.end()) {}

    Buffer seal(Bytes plain) {
        // Pairs are swapped, so that half of all datagrams are not the newest.
        const std::uint64_t counter = (near_wrap.datagram + sealed_++) ^ 1U;
        Buffer header = id_;
        header.push_back(static_cast<std::uint8_t>(sealed_bit | (counter >> 8U)));
        header.push_back(static_cast<std::uint8_t>(counter));
        Buffer datagram = header;
        datagram.resize(header.size() + plain.size() + channel::tag_bytes);
        sealer_.seal(counter, header, plain, &datagram[header.size()]);
        return datagram;
    }

private:
    channel::Aead sealer_;
    Buffer id_;
    std::uint64_t sealed_ = 0;
};

}  // namespace tickline::channel_fuzz
