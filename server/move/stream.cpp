#include "server/move/stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <utility>

namespace tickline {
namespace {

constexpr std::array<std::uint8_t, 4> link_preamble{'T', 'L', 'M', 1};
constexpr std::size_t frame_size_bytes = 4;

std::unique_ptr<channel::Aead> bound_to_secret(const channel::CipherKey& noise_key,
                                               const std::string& secret) {
    channel::CipherKey key{};
    crypto_generichash(key.data(), key.size(), reinterpret_cast<const std::uint8_t*>(secret.data()),
                       secret.size(), noise_key.data(), noise_key.size());
    auto aead = std::make_unique<channel::Aead>(channel::Cipher::chacha, key);
    sodium_memzero(key.data(), key.size());
    return aead;
}

MoveStream::Fault not_a_move_port() {
    return MoveStream::Fault{"does not speak Tickline's move protocol"};
}

}  // namespace

MoveStream::MoveStream(End end, const MoveCredentials& credentials, Entropy& entropy)
    : end_(end), credentials_(credentials), ephemeral_(KeyPair::generate(entropy)) {
    if (end_ == End::source) put_greeting(ephemeral_.public_key);
}

void MoveStream::receive(Bytes bytes) {
    input_.insert(input_.end(), bytes.begin(), bytes.end());
}

std::optional<std::vector<std::uint8_t>> MoveStream::next() {
    while (input_.size() >= frame_size_bytes) {
        const std::size_t size = boost::endian::load_little_u32(input_.data());
        if (size > (trusted() ? max_frame_bytes : max_stranger_frame_bytes)) {
            throw not_a_move_port();
        }
        if (input_.size() < frame_size_bytes + size) break;

        const auto start = input_.begin() + frame_size_bytes;
        const auto end = start + static_cast<std::ptrdiff_t>(size);
        std::vector<std::uint8_t> frame(start, end);
        input_.erase(input_.begin(), end);
        if (!keyed()) {
            shake_hands(frame);
            continue;
        }
        if (size < channel::tag_bytes || !opener_->open(received_, {}, frame, frame.data())) {
            throw Fault{trusted() ? "has sent a damaged message" : "has another move secret"};
        }
        ++received_;
        frame.resize(size - channel::tag_bytes);
        return frame;
    }
    return std::nullopt;
}

void MoveStream::send(Bytes message) {
    if (!keyed()) return first_message_.assign(message.begin(), message.end());
    std::vector<std::uint8_t> sealed(message.size() + channel::tag_bytes);
    sealer_->seal(sent_++, {}, message, sealed.data());
    put_frame(sealed);
}

std::vector<std::uint8_t> MoveStream::take_output() {
    return std::exchange(output_, {});
}

void MoveStream::put_frame(Bytes frame) {
    std::array<std::uint8_t, frame_size_bytes> size{};
    boost::endian::store_little_u32(size.data(), static_cast<std::uint32_t>(frame.size()));
    output_.insert(output_.end(), size.begin(), size.end());
    output_.insert(output_.end(), frame.begin(), frame.end());
}

void MoveStream::put_greeting(Bytes noise) {
    std::vector<std::uint8_t> frame(link_preamble.begin(), link_preamble.end());
    frame.insert(frame.end(), noise.begin(), noise.end());
    put_frame(frame);
}

void MoveStream::shake_hands(Bytes frame) {
    constexpr std::size_t version_at = link_preamble.size() - 1;
    if (frame.size() < link_preamble.size() ||
        !std::ranges::equal(frame.first(version_at), Bytes{link_preamble}.first(version_at))) {
        throw not_a_move_port();
    }
    if (frame[version_at] != link_preamble.back()) {
        if (end_ == End::target) put_greeting({});
        throw Fault{fmt::format("speaks version {} of the move protocol, and this server {}",
                                frame[version_at], link_preamble.back())};
    }

    const Bytes noise = frame.subspan(link_preamble.size());
    channel::NoiseOpening opening{channel::Cipher::chacha, link_preamble, ephemeral_.public_key};
    if (end_ == End::source) {
        const auto outcome = channel::noise_finish(opening, ephemeral_.secret_key, noise);
        if (!outcome) throw not_a_move_port();
        target_key_ = outcome->server_key;
        set_keys(outcome->keys.to_server, outcome->keys.to_client);
        send(first_message_);
    } else {
        if (noise.size() != sizeof(PublicKey)) throw not_a_move_port();
        std::ranges::copy(noise, opening.client_ephemeral.begin());
        const auto response = channel::noise_respond(opening, credentials_.key, ephemeral_, {});
        if (!response) throw not_a_move_port();
        put_greeting(response->message);
        set_keys(response->keys.to_client, response->keys.to_server);
    }
}

void MoveStream::set_keys(const channel::CipherKey& out, const channel::CipherKey& in) {
    sealer_ = bound_to_secret(out, credentials_.secret);
    opener_ = bound_to_secret(in, credentials_.secret);
    sodium_memzero(ephemeral_.secret_key.data(), ephemeral_.secret_key.size());
}

}  // namespace tickline
