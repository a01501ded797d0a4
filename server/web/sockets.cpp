#include "server/web/sockets.hpp"

#include <utility>  // Old Asio forgets it.

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <list>
#include <thread>

#include "protocol/channel/gate.hpp"
#include "server/rooms/join_request.hpp"
#include "server/web/web_channel.hpp"

namespace tickline {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using boost::system::error_code;

namespace {

constexpr Duration patrol_interval = std::chrono::milliseconds{50};
constexpr Duration ping_interval = std::chrono::milliseconds{100};
// A pong that is this much later than the quickest has waited behind a queue of snapshots.
constexpr Duration tolerated_backlog = std::chrono::milliseconds{200};

Time socket_clock() {
    return std::chrono::steady_clock::now();
}

}  // namespace

struct WebSockets::State {
    State(Server& served, const ServerOptions& options, SocketLimits allowed)
        : server(served),
          limits(allowed),
          channel(
              served,
              {.key = options.key, .limits = options.handshakes, .passes = options.service.passes},
              [this] { ring(); }) {}

    void admit(const std::shared_ptr<Socket>& socket, const HttpRequest& upgrade);
    void ring();
    void await_bell();
    void patrol();

    Server& server;
    SocketLimits limits;
    WebChannel channel;
    std::atomic<std::size_t> count{0};
    std::atomic<bool> ringing{false};
    asio::io_context io{1};
    asio::local::stream_protocol::socket bell{io};
    asio::local::stream_protocol::socket bell_pull{io};
    std::array<char, 16> rings{};
    asio::steady_timer patrol_timer{io};
    bool patrolling = false;
    Time stops_at = never;
    std::list<std::shared_ptr<Socket>> sockets;  // Oldest first.
    std::thread thread;
};

class WebSockets::Socket : public std::enable_shared_from_this<Socket> {
public:
    Socket(State& state, asio::ip::tcp::socket connection, Address client, bool sealed)
        : state_(state),
          stream_(std::move(connection)),
          expires_(socket_clock() + state.limits.join_timeout) {
        if (sealed) {
            link_ = std::make_shared<WebLink>(client, [this] { flush(); });
            in_channel_ = state.channel.attach(link_);
        } else {
            link_ = std::make_shared<WebLink>(client, [&state] { state.ring(); });
        }
    }

    void accept(const HttpRequest& upgrade) {
        beast::http::request<beast::http::empty_body> request{beast::http::verb::get, "/", 11};
        for (const char* name :
             {"host", "connection", "upgrade", "sec-websocket-key", "sec-websocket-version"}) {
            request.set(name, upgrade.header(name));
        }
        stream_.binary(true);
        stream_.auto_fragment(false);
        stream_.read_message_max(max_client_message_bytes);
        const char* protocol = in_channel_ ? sealed_web_protocol : plain_web_protocol;
        stream_.set_option(websocket::stream_base::decorator([=](websocket::response_type& reply) {
            reply.set(beast::http::field::server, "tickline");
            reply.set(beast::http::field::sec_websocket_protocol, protocol);
        }));
        stream_.control_callback([this](websocket::frame_type kind, beast::string_view payload) {
            if (within_rate() && kind == websocket::frame_type::pong) on_pong(payload);
        });
        stream_.async_accept(request, then(&Socket::read));
    }

    // Writes whatever the room or the channel has sent.
    void flush() {
        if (batch_ != nullptr || ended_) return;
        batch_ = link_->take();
        written_ = 0;
        if (batch_ == nullptr) return;
        if (batch_->last) {
            closing_ = true;
            expires_ = socket_clock() + closing_timeout;
        }
        write();
    }

    // The kernel, a proxy and the browser all have buffers that take what a slow link cannot carry.
    // A ping travels through all of them, so the wait for its pong measures the whole backlog.
    void patrol(Time now) {
        // The channel times its connections out by itself.
        if (in_channel_ && joined()) expires_ = now + state_.limits.join_timeout;
        const bool served = in_channel_ && state_.stops_at != never && state_.channel.idle();
        if (now >= expires_ || link_->overflowed() || (served && batch_ == nullptr)) return end();
        if (!joined() || closing_ || ended_) return;
        if (awaits_pong_) {
            link_->stalled = now - pinged_ > round_trip_ + tolerated_backlog;
        } else if (!pinging_ && now - pinged_ >= ping_interval) {
            awaits_pong_ = pinging_ = true;
            pinged_ = now;
            stream_.async_ping(websocket::ping_data{std::to_string(++pings_).c_str()},
                               then(&Socket::on_pinged));
        }
    }

    void end() {
        if (std::exchange(ended_, true)) return;
        --state_.count;
        error_code ignored;
        // NOLINTNEXTLINE(bugprone-unused-return-value): the same error again
        stream_.next_layer().close(ignored);
        if (in_channel_) state_.channel.detach(*in_channel_, socket_clock());
        if (thread_) state_.server.post(*thread_, link_->loss());
    }

    [[nodiscard]] bool joined() const {
        return in_channel_ ? state_.channel.has_joined(*in_channel_) : thread_.has_value();
    }
    [[nodiscard]] bool ended() const { return ended_; }

private:
    // One type of handler for all operations, because Beast compiles each of them anew for each
    // type.
    struct Step {
        std::shared_ptr<Socket> socket;
        void (Socket::*next)();

        void operator()(error_code error, std::size_t /*bytes*/ = 0) const {
            error || socket->ended_ ? socket->end() : (*socket.*next)();
        }
    };
    Step then(void (Socket::*next)()) { return {shared_from_this(), next}; }

    void read() { stream_.async_read(inbox_, then(&Socket::on_message)); }

    void on_message() {
        if (!stream_.got_binary() || !within_rate()) return end();
        std::vector<std::uint8_t> message(inbox_.size());
        inbox_.consume(asio::buffer_copy(asio::buffer(message), inbox_.data()));
        if (in_channel_) {
            state_.channel.receive(*in_channel_, message, socket_clock());
        } else if (thread_) {
            state_.server.post(*thread_, link_->delivery(message));
        } else {
            thread_ = state_.server.post_join(message, link_->opening(message));
            expires_ = socket_clock() + state_.limits.silence_timeout;
        }
        read();
    }

    bool within_rate() {
        const std::uint32_t rate = state_.limits.messages_per_second;
        if (!budget_.take(socket_clock(), rate, 4 * std::int64_t{rate})) end();
        return !ended_;
    }

    void on_pinged() { pinging_ = false; }

    void on_pong(beast::string_view payload) {
        if (!awaits_pong_ || closing_ || payload != std::to_string(pings_)) return;
        const Time now = socket_clock();
        // It creeps up, so that a path that has become longer is not taken for a queue for good.
        const Duration sample = now - pinged_;
        round_trip_ = pings_ == 1 ? sample : std::min(sample, round_trip_ + (ping_interval / 50));
        awaits_pong_ = false;
        link_->stalled = false;
        expires_ = now + state_.limits.silence_timeout;
    }

    void write() {
        if (written_ < batch_->entries.size()) {
            const Bytes message = batch_->message(written_++);
            stream_.async_write(asio::const_buffer{message.data(), message.size()},
                                then(&Socket::write));
        } else if (batch_->last) {
            stream_.async_close(websocket::close_code::normal, then(&Socket::end));
        } else {
            batch_ = nullptr;
            flush();
        }
    }

    State& state_;
    websocket::stream<asio::ip::tcp::socket, false> stream_;
    beast::flat_buffer inbox_;
    channel::Budget budget_;
    std::shared_ptr<WebLink> link_;
    std::optional<WebChannel::SocketId> in_channel_;  // Of a sealed socket.
    std::optional<std::size_t> thread_;  // A plain socket's room's, once the join has come.
    Time expires_;
    bool closing_ = false;
    bool ended_ = false;

    const WebLink::Batch* batch_ = nullptr;  // While it is being written.
    std::size_t written_ = 0;

    std::uint64_t pings_ = 0;
    Time pinged_{};
    Duration round_trip_ = tolerated_backlog;
    bool pinging_ = false;
    bool awaits_pong_ = false;
};

void WebSockets::State::admit(const std::shared_ptr<Socket>& socket, const HttpRequest& upgrade) {
    const auto unjoined = [](const auto& other) { return !other->joined() && !other->ended(); };
    if (std::cmp_greater_equal(std::ranges::count_if(sockets, unjoined), limits.unjoined)) {
        (*std::ranges::find_if(sockets, unjoined))->end();
    }
    sockets.push_back(socket);
    socket->accept(upgrade);
    if (!patrolling) patrol();
}

// From the rooms' threads, and so past Asio, which would take a lock.
void WebSockets::State::ring() {
    if (!ringing.exchange(true)) ::send(bell_pull.native_handle(), "!", 1, 0);
}

void WebSockets::State::await_bell() {
    bell.async_read_some(asio::buffer(rings), [this](error_code, std::size_t) {
        ringing = false;
        channel.forward(socket_clock());
        for (const auto& socket : sockets) socket->flush();
        await_bell();
    });
}

void WebSockets::State::patrol() {
    const Time now = socket_clock();
    for (const auto& socket : sockets) socket->patrol(now);
    channel.advance(now);
    sockets.remove_if([](const auto& socket) { return socket->ended(); });
    patrolling = !(sockets.empty() && channel.idle()) && now < stops_at;
    if (!patrolling) {
        if (stops_at != never) io.stop();
        return;
    }
    patrol_timer.expires_after(patrol_interval);
    patrol_timer.async_wait([this](error_code) { patrol(); });
}

WebSockets::WebSockets(Server& server, const ServerOptions& server_options, SocketLimits limits)
    : state_(std::make_unique<State>(server, server_options, limits)) {
    asio::local::connect_pair(state_->bell, state_->bell_pull);
    state_->await_bell();
    state_->thread = std::thread([this] { state_->io.run(); });
}

WebSockets::~WebSockets() {
    asio::post(state_->io, [&state = *state_] {
        state.stops_at = socket_clock() + closing_timeout;
        state.channel.stop_accepting();
        if (!state.patrolling) state.patrol();
    });
    state_->thread.join();
}

void WebSockets::adopt(int socket, const HttpRequest& upgrade, Address client, bool sealed) {
    ++state_->count;
    asio::post(state_->io, [&state = *state_, socket, upgrade, client, sealed] {
        // The family counts only for calls that name an address, and none follows.
        asio::ip::tcp::socket connection{state.io};
        try {
            connection.assign(asio::ip::tcp::v6(), socket);
            connection.set_option(asio::ip::tcp::no_delay{true});
        } catch (const boost::system::system_error&) {
            if (!connection.is_open()) ::close(socket);
            --state.count;
            return;
        }
        state.admit(std::make_shared<Socket>(state, std::move(connection), client, sealed),
                    upgrade);
    });
}

bool WebSockets::full() const {
    return state_->count >= std::min(state_->limits.sockets, WebChannel::max_sockets);
}

}  // namespace tickline
