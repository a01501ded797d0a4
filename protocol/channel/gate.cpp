#include "protocol/channel/gate.hpp"

#include <algorithm>
#include <bit>

namespace tickline::channel {
namespace {

// A cookie is good in the period that it was made in and in the next.
constexpr Duration cookie_period = handshake_timeout / 2;

constexpr std::int64_t reply_burst = 2048;
constexpr std::int64_t agreement_burst = 8;  // The most that one advance() can delay a tick by.
constexpr std::int64_t source_burst_seconds = 4;
constexpr std::size_t source_buckets = 4096;

bool same_cookie(const Cookie& a, const Cookie& b) {
    return crypto_verify_16(a.data(), b.data()) == 0;
}

}  // namespace

bool Budget::take(Time now, std::uint32_t per_second, std::int64_t burst) {
    if (now < next_token_) return false;
    const Duration cost =
        per_second == 0 ? Duration{} : Duration{std::chrono::seconds{1}} / per_second;
    next_token_ = std::max(next_token_, now - (burst - 1) * cost) + cost;
    return true;
}

Gate::Gate(const AcceptorOptions& options, Entropy entropy, Outlet& outlet)
    : key_(options.key),
      limits_(options.limits),
      ciphers_(cipher_offer(options.offer_aes)),
      entropy_(entropy),
      outlet_(outlet),
      sources_(source_buckets) {
    entropy_.fill(cookie_key_);
    entropy_.fill(source_key_);
}

void Gate::receive(const Datagram& datagram) {
    const auto start = read_as<HelloStart>(datagram.bytes);
    if (!start || start->type != Clear::hello || start->magic != protocol_magic) {
        return outlet_.stats.count(Drop::malformed);
    }
    if (shut_) return outlet_.stats.count(Drop::not_accepting);
    if (start->version != protocol_version) {
        outlet_.stats.count(Drop::wrong_version);
        return reply(bytes_of(VersionsReply{.echo = start->echo}), datagram.route);
    }
    const auto hello = read_as<Hello>(datagram.bytes);
    if (!hello || datagram.bytes.size() != sizeof(Hello)) {
        return outlet_.stats.count(Drop::malformed);
    }

    const Address from = datagram.route.remote;
    const std::int64_t period = outlet_.now.time_since_epoch() / cookie_period;
    const Cookie cookie = cookie_for(*hello, from, period);
    if (hello->cookie != Cookie{}) {
        if (same_cookie(hello->cookie, cookie) ||
            same_cookie(hello->cookie, cookie_for(*hello, from, period - 1))) {
            return receive_proven(*hello, datagram.route);
        }
        outlet_.stats.count(Drop::bad_cookie);
    }
    reply(bytes_of(CookieReply{.echo = start->echo, .ciphers = ciphers_, .cookie = cookie}),
          datagram.route);
}

void Gate::receive_proven(const Hello& hello, const Route& route) {
    const std::pair name{route.remote, hello.ephemeral};
    if (const auto known = handshakes_.find(name); known != handshakes_.end()) {
        if (const auto& answer = known->second.answer) reply(bytes_of(*answer), route);
        return;
    }
    if (waiting_.size() >= limits_.max_waiting) return outlet_.stats.count(Drop::handshake_budget);
    if (!source_may_handshake(route.remote.ip)) return outlet_.stats.count(Drop::source_budget);
    waiting_.push_back(handshakes_.emplace(name, Handshake{route, hello.ciphers}).first);
}

bool Gate::take_turn() {
    return !waiting_.empty() && agreements_.take(outlet_.now, limits_.per_second, agreement_burst);
}

std::optional<Gate::Admitted> Gate::admit_next(std::optional<ConnectionId> id) {
    const Handshakes::iterator entry = waiting_.front();
    waiting_.pop_front();
    const PublicKey& ephemeral = entry->first.second;
    Handshake& handshake = entry->second;

    const Prologue prologue{.client_ciphers = handshake.ciphers, .server_ciphers = ciphers_};
    const NoiseOpening opening{choose_cipher(handshake.ciphers, ciphers_), bytes_of(prologue),
                               ephemeral};
    const auto response =
        id ? noise_respond(opening, key_, KeyPair::generate(entropy_), bytes_of(*id))
           : std::nullopt;
    if (!response) {
        outlet_.stats.count(id ? Drop::bad_key : Drop::not_accepting);
        handshakes_.erase(entry);
        return std::nullopt;
    }

    Answer& answer = handshake.answer.emplace(Answer{.echo = echo_of(ephemeral)});
    std::copy_n(response->message.begin(), answer.noise.size(), answer.noise.begin());
    answered_.emplace_back(outlet_.now + 2 * cookie_period, entry);
    outlet_.send(bytes_of(answer), handshake.route);
    outlet_.stats.handshakes.add();
    return Admitted{handshake.route, response->keys};
}

void Gate::forget_expired() {
    for (; !answered_.empty() && answered_.front().first <= outlet_.now; answered_.pop_front()) {
        handshakes_.erase(answered_.front().second);
    }
}

void Gate::shut() {
    shut_ = true;
    waiting_.clear();
    answered_.clear();
    handshakes_.clear();
}

Time Gate::deadline() const {
    if (!waiting_.empty()) return std::max(agreements_.next_token(), outlet_.now);
    return answered_.empty() ? never : answered_.back().first;
}

// No limit per source here: the address may be forged, and its real owner would be locked out.
void Gate::reply(Bytes bytes, const Route& route) {
    if (!replies_.take(outlet_.now, limits_.cookies_per_second, reply_burst)) {
        return outlet_.stats.count(Drop::reply_budget);
    }
    outlet_.send(bytes, route);
}

Cookie Gate::cookie_for(const Hello& hello, Address from, std::int64_t period) const {
    const struct {
        std::int64_t period;
        std::uint64_t port;
        Ip ip;
        PublicKey ephemeral;
    } subject{period, from.port, from.ip, hello.ephemeral};
    Cookie cookie{};
    crypto_shorthash_siphashx24(cookie.data(), bytes_of(subject).data(), sizeof subject,
                                cookie_key_.data());
    return cookie;
}

bool Gate::source_may_handshake(const Ip& ip) {
    if (limits_.exempt_loopback && ip.is_loopback()) return true;
    const Ip source = ip.source();
    std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
    crypto_shorthash(hash.data(), source.bytes.data(), source.bytes.size(), source_key_.data());
    const std::uint32_t rate = limits_.per_source_per_second;
    return sources_[std::bit_cast<std::uint64_t>(hash) % sources_.size()].take(
        outlet_.now, rate, source_burst_seconds * rate);
}

}  // namespace tickline::channel
