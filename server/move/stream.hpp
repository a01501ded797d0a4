#pragma once

// The encrypted stream between two servers. Each frame follows its size, a little-endian u32:
//
//     source -> target   "TLM", version, Noise NX message 1
//     target -> source   "TLM", version, Noise NX message 2
//     either way         a message, sealed with ChaCha20-Poly1305 under its number
//
// The sealing keys are Noise's, hashed with the shared secret. So a message that opens proves that
// its sender knows the secret, and is of no use on another link or at another place in this one.

#include <memory>
#include <stdexcept>

#include "protocol/channel/noise.hpp"

namespace tickline {

struct MoveCredentials {
    KeyPair key;
    std::string secret;
};

class MoveStream {
public:
    // What the other end has done wrong, as the rest of a sentence about it.
    using Fault = std::runtime_error;
    enum class End : std::uint8_t { source, target };

    static constexpr std::size_t max_stranger_frame_bytes = 1024;
    static constexpr std::size_t max_frame_bytes = std::size_t{32} << 20;

    // The credentials outlive the link.
    MoveStream(End end, const MoveCredentials& credentials, Entropy& entropy);

    void receive(Bytes bytes);
    // The next whole message. After a Fault, send what output there is and close the stream.
    std::optional<std::vector<std::uint8_t>> next();
    // The source's first one waits for the handshake. The target only ever answers.
    void send(Bytes message);
    std::vector<std::uint8_t> take_output();

    [[nodiscard]] bool keyed() const { return sealer_ != nullptr; }
    [[nodiscard]] bool trusted() const { return received_ != 0; }
    [[nodiscard]] const PublicKey& target_key() const { return target_key_; }

private:
    void put_frame(Bytes frame);
    void put_greeting(Bytes noise);
    void shake_hands(Bytes frame);
    void set_keys(const channel::CipherKey& out, const channel::CipherKey& in);

    End end_;
    const MoveCredentials& credentials_;
    KeyPair ephemeral_;
    PublicKey target_key_{};
    std::unique_ptr<channel::Aead> sealer_;
    std::unique_ptr<channel::Aead> opener_;
    std::uint64_t sent_ = 0;
    std::uint64_t received_ = 0;
    std::vector<std::uint8_t> first_message_;
    std::vector<std::uint8_t> input_;
    std::vector<std::uint8_t> output_;
};

}  // namespace tickline
