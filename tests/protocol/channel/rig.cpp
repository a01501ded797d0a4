#include "tests/protocol/channel/rig.hpp"

#include <algorithm>
#include <utility>

#include "tickline/expect.hpp"

namespace tickline::test {
namespace {

std::string aligned_text(Bytes message) {
    expect(reinterpret_cast<std::uintptr_t>(message.data()) % 8 == 0, "a message is aligned");
    return as_text(message);
}

}  // namespace

Bytes as_bytes(const std::string& text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string as_text(Bytes bytes) {
    return bytes.empty() ? ""
                         : std::string{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string pattern(std::size_t size, unsigned seed) {
    std::string text(size, '\0');
    Entropy::from_seed(seed).fill({reinterpret_cast<std::uint8_t*>(text.data()), size});
    return text;
}

Address nth_address(std::size_t n) {
    const auto byte = [n](unsigned shift) { return static_cast<std::uint8_t>(n >> shift); };
    return {Ip::v4(10, byte(16), byte(8), byte(0)), 5000};
}

void RecordingHandler::on_open(Link& link, Bytes join, Time /*now*/) {
    link.session = static_cast<std::uint32_t>(links.size());
    links.push_back(&link);
    joins.push_back(aligned_text(join));
    if (when_opened) when_opened(link);
}

void RecordingHandler::on_reliable(Link& /*link*/, Bytes message, Time /*now*/) {
    reliable.push_back(aligned_text(message));
}

void RecordingHandler::on_unreliable(Link& /*link*/, Bytes message, Time /*now*/) {
    unreliable.push_back(aligned_text(message));
}

void RecordingHandler::on_lost(Link& link, Time /*now*/) {
    expect(std::exchange(links.at(link.session), nullptr) == &link, "a link is lost once");
    ++lost;
}

Rig::Rig(const Options& options)
    : counters_(options.counters),
      entropy_(Entropy::from_seed(options.seed)),
      random_(options.seed) {
    key = KeyPair::generate(entropy_);
    AcceptorOptions settings{key, options.limits, options.offer_aes, options.counters,
                             options.passes};
    if (options.workers > 1) {
        settings.worker_for = [](Bytes join) {
            return JoinDestination{static_cast<std::size_t>(join[0] - '0')};
        };
        settings.hand_over = [this](std::size_t worker, std::shared_ptr<Handover> handover) {
            handovers_.emplace_back(worker, std::move(handover));
        };
    }
    for (; settings.worker < options.workers; ++settings.worker) {
        acceptors_.emplace_back(settings, entropy_.fork(), handlers_.emplace_back(), *this);
    }
}

RigClient& Rig::connect(const std::string& join, ConnectorOptions options,
                        std::optional<Address> address) {
    RigClient& client =
        clients_.emplace_back(RigClient{address.value_or(nth_address(clients_.size()))});
    options.counters = counters_;
    const auto send = [this, &client](Bytes bytes) {
        carry({true, client.address, as_text(bytes)});
    };
    client.connector.emplace(options, entropy_.fork(), send, now);
    client.connector->send_reliable(as_bytes(join), now);
    return client;
}

RigClient& Rig::join() {
    RigClient& client = connect();
    const std::size_t before = handler().links.size();
    expect(run_until([&] { return handler().links.size() > before; }, 5s), "the client joins");
    run_for(3 * latency);
    return client;
}

void Rig::run_for(Duration duration) {
    run_until([] { return false; }, duration);
}

bool Rig::run_until(const std::function<bool()>& done, Duration limit) {
    const Time end = now + limit;
    while (!done()) {
        const Time next = next_event();
        now = std::clamp(next, now, end);
        if (next > end) {
            // Nothing is due, but a Link goes by the time that its acceptor was last told.
            for (Acceptor& acceptor : acceptors_)
                acceptor.receive(std::span<const Datagram>{}, now);
            return false;
        }
        step();
    }
    return true;
}

std::vector<Packet> Rig::inject(Bytes datagram, Address from) {
    captured_.emplace();
    acceptor().receive({datagram, {from}}, now);
    acceptor().advance(now);
    return *std::exchange(captured_, std::nullopt);
}

channel::Hello Rig::proven_hello(const PublicKey& ephemeral, Address from) {
    channel::Hello hello{.ephemeral = ephemeral, .ciphers = 1};
    const std::vector<Packet> replies = inject(channel::bytes_of(hello), from);
    hello.cookie = channel::read_as<channel::CookieReply>(as_bytes(replies.at(0).bytes))->cookie;
    return hello;
}

void Rig::commit(std::size_t size, const Route& route) {
    Packet packet{false, route.remote, as_text({buffer_.data(), size})};
    if (captured_) return captured_->push_back(std::move(packet));
    carry(std::move(packet));
}

void Rig::carry(Packet packet) {
    expect(packet.bytes.size() <= max_datagram_bytes, "a datagram fits");
    if ((pass && !pass(packet)) || random_() % 100 < loss_percent) return;
    for (int copies = random_() % 100 < duplicate_percent ? 2 : 1; copies > 0; --copies) {
        const Duration extra{random_() % static_cast<std::uint64_t>(jitter.count() + 1)};
        in_flight_.emplace(now + latency + extra, packet);
    }
}

void Rig::deliver(const Packet& packet) {
    const Bytes bytes = as_bytes(packet.bytes);
    if (packet.to_server) {
        const std::size_t worker = (bytes[0] & sealed_bit) != 0 ? bytes[0] ^ sealed_bit : 0;
        return acceptors_.at(worker).receive({bytes, {packet.client}}, now);
    }
    for (RigClient& client : clients_) {
        if (client.address.port != packet.client.port || client.address != packet.client) continue;
        if (client.frozen || !client.connector->receive(bytes, now)) continue;
        while (const auto message = client.connector->next_message()) {
            (message->reliable ? client.reliable : client.unreliable)
                .push_back(aligned_text(message->bytes));
        }
    }
}

void Rig::step() {
    while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
        deliver(in_flight_.extract(in_flight_.begin()).mapped());
    }
    for (const auto& [worker, handover] : std::exchange(handovers_, {})) {
        acceptors_.at(worker).adopt(*handover, now);
    }
    for (Acceptor& acceptor : acceptors_) acceptor.advance(now);
    for (RigClient& client : clients_) {
        if (!client.frozen) client.connector->advance(now);
    }
}

Time Rig::next_event() const {
    Time next = in_flight_.empty() ? never : in_flight_.begin()->first;
    for (const Acceptor& acceptor : acceptors_) next = std::min(next, acceptor.deadline());
    for (const RigClient& client : clients_) {
        if (!client.frozen) next = std::min(next, client.connector->deadline());
    }
    return next;
}

}  // namespace tickline::test
