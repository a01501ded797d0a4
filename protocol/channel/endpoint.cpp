#include "protocol/channel/endpoint.hpp"

#include <algorithm>

#include "tickline/expect.hpp"

namespace tickline::channel {
namespace {

std::uint8_t* append(std::uint8_t* at, Bytes bytes) {
    return std::copy(bytes.begin(), bytes.end(), at);
}

// Moves the last bytes of `body` into `value`.
template <class T>
bool take_trailer(Bytes& body, T& value) {
    if (body.size() < sizeof(T)) return false;
    std::memcpy(&value, body.last(sizeof(T)).data(), sizeof(T));
    body = body.first(body.size() - sizeof(T));
    return true;
}

}  // namespace

Endpoint::Endpoint(Side side, const SessionKeys& keys, ConnectionId id, CounterStart counters,
                   Time now)
    : side_(side),
      id_(id),
      counter_(counters.datagram),
      window_(counters.datagram),
      last_heard_(now),
      last_sent_(now),
      outbox_(side == Side::server ? to_client_limits : to_server_limits, counters.fragment),
      inbox_(side == Side::server ? to_server_limits : to_client_limits, counters.fragment),
      opener_(keys.cipher, side == Side::server ? keys.to_server : keys.to_client),
      sealer_(keys.cipher, side == Side::server ? keys.to_client : keys.to_server) {}

std::size_t Endpoint::seal(Kind kind, Bytes body, DatagramBuffer out, Time now) {
    expect(body.size() <= max_unreliable_bytes, "a message fits its datagram");
    std::uint8_t* at = out.data();
    if (side_ == Side::client) at = append(at, bytes_of(id_));
    *at++ = static_cast<std::uint8_t>(sealed_bit | (counter_ >> 8U));
    *at++ = static_cast<std::uint8_t>(counter_);

    std::uint8_t* const plain = at;
    const Ack ack = inbox_.ack();
    *at++ = static_cast<std::uint8_t>(static_cast<std::uint8_t>(kind) |
                                      (ack.held != 0 ? has_held_fragments : 0) |
                                      (announces_id_ ? has_new_id : 0));
    *at++ = ack.next;
    at = append(at, body);
    if (ack.held != 0) at = append(at, bytes_of(ack.held));
    if (announces_id_) at = append(at, bytes_of(id_));

    sealer_.seal(counter_++, {out.data(), plain}, {plain, at}, plain);
    owes_ack_ = false;
    last_sent_ = now;
    return static_cast<std::size_t>(at - out.data()) + tag_bytes;
}

Opened Endpoint::open(Bytes datagram, Plaintext& plaintext, Time now) {
    const std::size_t counter_at = side_ == Side::server ? sizeof(ConnectionId) : 0;
    if (datagram.size() < counter_at + min_overhead_bytes || datagram.size() > max_datagram_bytes) {
        return {.drop = Drop::malformed};
    }
    const auto counter =
        window_.expand((std::uint64_t{datagram[counter_at]} << 8U) | datagram[counter_at + 1]);
    if (!counter) return {.drop = Drop::replayed};

    const Bytes header = datagram.first(counter_at + counter_bytes);
    const Bytes sealed = datagram.subspan(header.size());
    if (!opener_.open(*counter, header, sealed, plaintext.bytes.data())) {
        return {.drop = Drop::forged};
    }
    last_heard_ = now;
    announces_id_ = false;
    const Bytes plain{plaintext.bytes.data(), sealed.size() - tag_bytes};
    return read_frame(plain, window_.accept(*counter), now);
}

Opened Endpoint::read_frame(Bytes plain, bool newest, Time now) {
    constexpr Opened bad{.drop = Drop::bad_frame};
    const std::uint8_t flags = plain[0];
    const auto kind = static_cast<Kind>(flags & kind_mask);
    Ack ack{.next = plain[1]};
    Bytes body = plain.subspan(control_bytes);
    if (kind > Kind::close) return bad;
    if ((flags & has_new_id) != 0 && (side_ == Side::server || !take_trailer(body, id_)))
        return bad;
    if ((flags & has_held_fragments) != 0 && !take_trailer(body, ack.held)) return bad;

    // An older datagram's ack says nothing new, and one byte could not show how old it is.
    if (newest && !outbox_.acknowledge(ack, now)) return bad;

    if (kind == Kind::fragment || kind == Kind::last_fragment) {
        const auto number = read_as<std::uint16_t>(body);
        if (!number) return bad;
        owes_ack_ = true;
        if (!inbox_.accept(*number, body.subspan(sizeof *number), kind == Kind::last_fragment)) {
            return {.drop = Drop::overflowed};
        }
    }
    return {.kind = kind, .newest = newest, .body = body};
}

void Endpoint::reassign(ConnectionId id) {
    id_ = id;
    announces_id_ = true;
}

}  // namespace tickline::channel
