#pragma once

// The channel's bytes, as docs/channel.md describes them. The structs hold bytes alone, so each is
// its own wire form.

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

#include "protocol/channel/datagram.hpp"
#include "protocol/channel/noise.hpp"
#include "protocol/channel/settings.hpp"

namespace tickline::channel {

// The first bytes of `bytes`, if there are enough.
template <class T>
std::optional<T> read_as(Bytes bytes) {
    static_assert(std::has_unique_object_representations_v<T>);
    if (bytes.size() < sizeof(T)) return std::nullopt;
    T value{};
    std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
}

template <class T>
Bytes bytes_of(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof(T)};
}

struct ConnectionId {
    std::uint8_t worker = sealed_bit;  // With sealed_bit set.
    std::uint8_t generation = 0;       // Tells a slot's owners apart without decrypting.
    std::uint16_t slot = 0;

    bool operator==(const ConnectionId&) const = default;
};

enum class Clear : std::uint8_t {
    hello = 1,
    versions = 2,
    cookie = 3,
    answer = 4,
    pass_hello = 5,
    pass_answer = 6,
    pass_refusal = 7,
};

using Magic = std::array<std::uint8_t, 4>;
inline constexpr Magic protocol_magic{'T', 'K', 'L', 'N'};

using Cookie = std::array<std::uint8_t, 16>;
// The start of the client's ephemeral key or nonce. Only one who saw a hello can reply to it.
using Echo = std::array<std::uint8_t, 8>;

// A hello of any version starts like this, and VersionsReply never changes.
struct HelloStart {
    Clear type = Clear::hello;
    Magic magic = protocol_magic;
    std::uint8_t version = protocol_version;
    Echo echo{};
};

struct VersionsReply {
    Clear type = Clear::versions;
    Echo echo{};
    std::uint8_t lowest = protocol_version;
    std::uint8_t highest = protocol_version;
};

struct Hello {
    Clear type = Clear::hello;
    Magic magic = protocol_magic;
    std::uint8_t version = protocol_version;
    PublicKey ephemeral{};
    std::uint8_t ciphers = 0;
    Cookie cookie{};  // Zeros until the server has given one.
};

struct CookieReply {
    Clear type = Clear::cookie;
    Echo echo{};
    std::uint8_t ciphers = 0;
    Cookie cookie{};
};

struct Answer {
    Clear type = Clear::answer;
    Echo echo{};
    std::array<std::uint8_t, noise_response_bytes + sizeof(ConnectionId)> noise{};
};

using Nonce = std::array<std::uint8_t, 16>;
using Proof = std::array<std::uint8_t, 16>;

// Only servers look inside.
struct PassFields {
    PublicKey issuer{};
    Nonce serial{};
    std::array<std::uint8_t, 8> issued{};  // In Unix seconds.
};

struct PassHello {
    Clear type = Clear::pass_hello;
    Magic magic = protocol_magic;
    std::uint8_t version = protocol_version;
    Nonce nonce{};
    std::uint8_t ciphers = 0;
    PassFields pass{};
    Proof proof{};
};

struct PassAnswer {
    Clear type = Clear::pass_answer;
    Echo echo{};
    Nonce nonce{};
    std::uint8_t ciphers = 0;
    std::array<std::uint8_t, sizeof(ConnectionId)> id{};
    Proof proof{};
};

struct PassRefusal {
    Clear type = Clear::pass_refusal;
    Echo echo{};
};

static_assert(sizeof(VersionsReply) <= sizeof(HelloStart) && sizeof(CookieReply) <= sizeof(Hello) &&
                  sizeof(PassAnswer) <= sizeof(PassHello),
              "an address that is not proven gets no more than it sent");

struct Prologue {
    Magic magic = protocol_magic;
    std::uint8_t version = protocol_version;
    std::uint8_t client_ciphers = 0;
    std::uint8_t server_ciphers = 0;
};

inline Echo echo_of(Bytes key_or_nonce) {
    Echo echo{};
    std::memcpy(echo.data(), key_or_nonce.data(), echo.size());
    return echo;
}

// A sealed datagram:
//
//     clear    connection id (4, only towards the server) | counter (2)
//     sealed   kind and flags (1) | ack (1) | body | held fragments (8)? | new id (4)?
//     tag      (16)
enum class Kind : std::uint8_t { unreliable, fragment, last_fragment, challenge, response, close };

inline constexpr std::uint8_t kind_mask = 0x3F;
inline constexpr std::uint8_t has_held_fragments = 0x40;
inline constexpr std::uint8_t has_new_id = 0x80;

inline constexpr std::size_t counter_bytes = 2;
inline constexpr std::size_t control_bytes = 2;
inline constexpr std::size_t min_overhead_bytes = counter_bytes + control_bytes + tag_bytes;
// The id is in the header one way and in the trailer the other, never in both.
inline constexpr std::size_t max_overhead_bytes =
    min_overhead_bytes + sizeof(ConnectionId) + sizeof(std::uint64_t);
static_assert(max_unreliable_bytes + max_overhead_bytes <= max_datagram_bytes);

using PathToken = std::array<std::uint8_t, 8>;

}  // namespace tickline::channel
