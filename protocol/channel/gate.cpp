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
constexpr std::size_t modest_backlog = 4;
constexpr std::uint32_t new_issuers_per_second = 200;
constexpr std::uint32_t passes_per_agreement = 4;  // In a source's budget.

auto draw_cookie_key(Entropy& entropy) {
    std::array<std::uint8_t, crypto_shorthash_siphashx24_KEYBYTES> key{};
    entropy.fill(key);
    return key;
}

}  // namespace

bool Budget::take(Time now, std::uint32_t per_second, std::int64_t burst) {
    if (now < next_token_) return false;
    const Duration cost =
        per_second == 0 ? Duration{} : Duration{std::chrono::seconds{1}} / per_second;
    next_token_ = std::max(next_token_, now - (burst - 1) * cost) + cost;
    return true;
}

SourceBudgets::SourceBudgets(Entropy& entropy) : buckets_(source_buckets) {
    entropy.fill(key_);
}

bool SourceBudgets::take(const Ip& ip, Time now, std::uint32_t per_second) {
    const Ip source = ip.source();
    std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
    crypto_shorthash(hash.data(), source.bytes.data(), source.bytes.size(), key_.data());
    const auto indices = std::bit_cast<std::array<std::uint16_t, 4>>(hash);
    const auto bucket = [&](std::uint16_t index) -> Budget& {
        return buckets_[index % source_buckets];
    };
    const auto spent_until = [&](std::uint16_t index) { return bucket(index).next_token(); };

    Budget fullest = bucket(std::ranges::min(indices, {}, spent_until));
    if (!fullest.take(now, per_second, source_burst_seconds * per_second)) return false;
    for (const std::uint16_t index : indices) {
        if (spent_until(index) < fullest.next_token()) bucket(index) = fullest;
    }
    return true;
}

Gate::Gate(const AcceptorOptions& options, Entropy entropy, Outlet& outlet)
    : key_(options.key),
      limits_(options.limits),
      ciphers_(cipher_offer(options.offer_aes)),
      entropy_(entropy),
      outlet_(outlet),
      cookie_key_(draw_cookie_key(entropy_)),
      replies_by_source_(entropy_),
      agreements_by_source_(replies_by_source_),
      passes_by_source_(replies_by_source_),
      passes_(options.passes, options.key) {}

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
        if (same_proof(hello->cookie, cookie) ||
            same_proof(hello->cookie, cookie_for(*hello, from, period - 1))) {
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
    const Ip& ip = route.remote.ip;
    if (!has_place_for(ip.source())) return outlet_.stats.count(Drop::handshake_budget);
    if (!(limits_.exempt_loopback && ip.is_loopback()) &&
        !agreements_by_source_.take(ip, outlet_.now, limits_.per_source_per_second)) {
        return outlet_.stats.count(Drop::source_budget);
    }
    Backlog& backlog = backlogs_[ip.source()];
    ++backlog.size;
    backlog.last_round = std::max(backlog.last_round, round_) + 1;
    waiting_.emplace(backlog.last_round,
                     handshakes_.emplace(name, Handshake{route, hello.ciphers}).first);
}

// The second half of the queue is kept for sources that have few in it.
bool Gate::has_place_for(const Ip& source) const {
    if (waiting_.size() < limits_.max_waiting / 2) return true;
    const auto backlog = backlogs_.find(source);
    return waiting_.size() < limits_.max_waiting &&
           (backlog == backlogs_.end() || backlog->second.size < modest_backlog);
}

bool Gate::take_turn() {
    return !waiting_.empty() && agreements_.take(outlet_.now, limits_.per_second, agreement_burst);
}

std::optional<Gate::Admitted> Gate::admit_next(std::optional<ConnectionId> id) {
    const Handshakes::iterator entry = waiting_.begin()->second;
    round_ = waiting_.extract(waiting_.begin()).key();
    const auto backlog = backlogs_.find(entry->first.first.ip.source());
    if (--backlog->second.size == 0) backlogs_.erase(backlog);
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

bool Gate::shows_pass(Bytes datagram) {
    const auto start =
        datagram.size() == sizeof(PassHello) ? read_as<HelloStart>(datagram) : std::nullopt;
    return start && start->type == Clear::pass_hello && start->magic == protocol_magic &&
           start->version == protocol_version;
}

// The address is not proven yet. The join proves it, since its keys depend on the answer.
std::optional<Gate::Admitted> Gate::admit_by_pass(const Datagram& datagram,
                                                  std::optional<ConnectionId> id) {
    if (shut_ || !id) {
        outlet_.stats.count(Drop::not_accepting);
        return std::nullopt;
    }
    const PassHello hello = read_as<PassHello>(datagram.bytes).value_or(PassHello{});
    const Route& route = datagram.route;
    const Echo echo = echo_of(hello.nonce);
    const PassChecker::Spent* spent = passes_.find_spent(hello);
    if (spent != nullptr && spent->by == route.remote && spent->answer.echo == echo) {
        reply(bytes_of(spent->answer), route);
        return std::nullopt;
    }
    const auto secret = spent == nullptr ? check_pass(hello, route.remote.ip) : std::nullopt;
    if (!secret) {
        outlet_.stats.count(Drop::bad_pass);
        reply(bytes_of(PassRefusal{.echo = echo}), route);
        return std::nullopt;
    }

    PassAnswer answer{
        .echo = echo, .ciphers = ciphers_, .id = std::bit_cast<decltype(PassAnswer::id)>(*id)};
    entropy_.fill(answer.nonce);
    answer.proof = proof_of(*secret, hello, answer);
    passes_.spend(hello, {route.remote, answer}, outlet_.now);
    outlet_.send(bytes_of(answer), route);
    outlet_.stats.passes.add();
    return Admitted{route, keys_of(*secret, hello, answer)};
}

std::optional<PassSecret> Gate::check_pass(const PassHello& hello, const Ip& ip) {
    const Time now = outlet_.now;
    const bool affordable =
        passes_.can_spend(now) && (passes_.knows_issuer(hello) ||
                                   new_issuers_.take(now, new_issuers_per_second, agreement_burst));
    const auto secret = affordable ? passes_.secret_of(hello) : std::nullopt;
    if (!secret || (limits_.exempt_loopback && ip.is_loopback())) return secret;
    const std::uint32_t rate = passes_per_agreement * limits_.per_source_per_second;
    return passes_by_source_.take(ip, now, rate) ? secret : std::nullopt;
}

void Gate::forget_expired() {
    for (; !answered_.empty() && answered_.front().first <= outlet_.now; answered_.pop_front()) {
        handshakes_.erase(answered_.front().second);
    }
}

void Gate::shut() {
    shut_ = true;
    waiting_.clear();
    backlogs_.clear();
    answered_.clear();
    handshakes_.clear();
}

Time Gate::deadline() const {
    if (!waiting_.empty()) return std::max(agreements_.next_token(), outlet_.now);
    return answered_.empty() ? never : answered_.back().first;
}

// A source past its share is not refused: the address may be forged, and its real owner would be
// locked out.
void Gate::reply(Bytes bytes, const Route& route) {
    const bool modest =
        replies_by_source_.take(route.remote.ip, outlet_.now, limits_.per_source_per_second);
    Budget& budget = modest ? modest_replies_ : other_replies_;
    if (!budget.take(outlet_.now, (limits_.cookies_per_second + 1) / 2, reply_burst)) {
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

}  // namespace tickline::channel
