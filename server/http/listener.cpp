#include "server/http/listener.hpp"

#include <utility>  // Old Asio forgets it.

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <set>
#include <thread>

#include "net/host_port.hpp"
#include "net/socket_address.hpp"

namespace tickline {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;

struct HttpListener::State {
    void accept();
    void make_way();

    HttpLimits limits;
    Address address;
    Handler handler;
    std::set<Connection*> connections;
    asio::io_context io{1};
    asio::ip::tcp::acceptor acceptor{io};
    asio::steady_timer retry{io};
    asio::thread_pool pool{4};
    std::thread thread;
};

class HttpListener::Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(State& state, asio::ip::tcp::socket socket)
        : state_(state), socket_(std::move(socket)), deadline_(state.io) {
        state_.connections.insert(this);
    }
    ~Connection() { state_.connections.erase(this); }
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void read() {
        parser_.emplace();
        parser_->header_limit(state_.limits.header_bytes);
        parser_->body_limit(state_.limits.body_bytes);
        allow(state_.limits.timeout);
        http::async_read(socket_, buffer_, *parser_,
                         [self = shared_from_this()](error_code error, std::size_t) {
                             error ? self->refuse(error) : self->dispatch();
                         });
    }

    void close() {
        error_code ignored;
        socket_.close(ignored);  // NOLINT(bugprone-unused-return-value): the same error again
        state_.connections.erase(this);
    }

    [[nodiscard]] auto deadline() const { return deadline_.expiry(); }

private:
    void allow(std::chrono::milliseconds time) {
        deadline_.expires_after(time);
        deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
            if (const auto self = weak.lock(); self && !cancelled) self->close();
        });
    }

    void refuse(error_code error) {
        if (error == http::error::body_limit) {
            write({413, R"({"error":"The body is too large."})"}, false);
        } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
            write({431, R"({"error":"The header is too large."})"}, false);
        } else if (error != http::error::end_of_stream && socket_.is_open()) {
            write({400, R"({"error":"That is not an HTTP request."})"}, false);
        }
    }

    Address peer() {
        udp::SocketAddress address{};
        socklen_t size = sizeof address;
        ::getpeername(socket_.native_handle(), reinterpret_cast<sockaddr*>(&address), &size);
        return udp::to_address(address);
    }

    void dispatch() {
        auto& message = parser_->get();
        const bool keep_alive = message.keep_alive();
        head_only_ = message.method() == http::verb::head;
        HttpRequest request{head_only_ ? "GET" : std::string{message.method_string()},
                            std::string{message.target()},
                            std::string{message[http::field::authorization]},
                            std::move(message.body()), peer()};
        for (const auto& field : message) {
            std::string& value =
                request.headers[boost::to_lower_copy(std::string{field.name_string()})];
            value += (value.empty() ? "" : ",") + std::string{field.value()};
        }
        if (!state_.handler.may_wait(request)) {
            return write(state_.handler.answer(request), keep_alive);
        }
        deadline_.expires_at(asio::steady_timer::time_point::max());
        asio::post(state_.pool, [self = shared_from_this(), request, keep_alive]() mutable {
            State& state = self->state_;
            const HttpResponse response = state.handler.answer(request);
            // Moved, so that the connection always ends on the thread that owns it.
            asio::post(state.io, [self = std::move(self), response, keep_alive] {
                self->write(response, keep_alive);
            });
        });
    }

    void write(const HttpResponse& response, bool keep_alive) {
        if (response.take_over) {
            if (socket_.is_open()) response.take_over(socket_.release());
            return;
        }
        reply_ = {};
        reply_.result(response.status);
        reply_.keep_alive(keep_alive);
        reply_.set(http::field::content_type, response.content_type);
        reply_.set("X-Content-Type-Options", "nosniff");
        for (const auto& [name, value] : response.headers) reply_.set(name, value);
        reply_.content_length(response.body.size());
        if (!std::exchange(head_only_, false)) reply_.body() = response.body;
        allow(state_.limits.timeout);
        http::async_write(socket_, reply_,
                          [self = shared_from_this(), keep_alive](error_code error, std::size_t) {
                              if (!error) keep_alive ? self->read() : self->say_goodbye();
                          });
    }

    // Closing with bytes unread resets the connection, and the client may lose the answer.
    void say_goodbye() {
        error_code ignored;
        // NOLINTNEXTLINE(bugprone-unused-return-value): the same error again
        socket_.shutdown(asio::socket_base::shutdown_send, ignored);
        allow(std::chrono::seconds{1});
        buffer_.clear();
        discard();
    }

    void discard() {
        socket_.async_read_some(buffer_.prepare(4096),
                                [self = shared_from_this()](error_code error, std::size_t) {
                                    if (!error) self->discard();
                                });
    }

    State& state_;
    asio::ip::tcp::socket socket_;
    asio::steady_timer deadline_;
    boost::beast::flat_buffer buffer_{64 << 10};
    std::optional<http::request_parser<http::string_body>> parser_;
    http::response<http::string_body> reply_;
    bool head_only_ = false;
};

void HttpListener::State::accept() {
    acceptor.async_accept([this](error_code error, asio::ip::tcp::socket socket) {
        if (error) {
            // Most likely out of descriptors, which trying again at once would not mend.
            retry.expires_after(std::chrono::milliseconds{100});
            return retry.async_wait([this](error_code) { accept(); });
        }
        if (connections.size() >= limits.connections) make_way();
        std::make_shared<Connection>(*this, std::move(socket))->read();
        accept();
    });
}

void HttpListener::State::make_way() {
    (*std::ranges::min_element(connections, {}, &Connection::deadline))->close();
}

HttpListener::HttpListener(const Address& address, HttpLimits limits)
    : state_(std::make_unique<State>()) {
    state_->limits = limits;
    try {
        const asio::ip::tcp::endpoint endpoint{asio::ip::make_address(to_string(address.ip)),
                                               address.port};
        state_->acceptor = asio::ip::tcp::acceptor{state_->io, endpoint};
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error("cannot serve HTTP on " + to_string(address) + ": " +
                                 error.code().message());
    }
    state_->address = {address.ip, state_->acceptor.local_endpoint().port()};
}

HttpListener::~HttpListener() {
    state_->io.stop();
    if (state_->thread.joinable()) state_->thread.join();
    state_->pool.stop();
    state_->pool.join();
}

void HttpListener::start(Handler handler) {
    state_->handler = std::move(handler);
    state_->accept();
    state_->thread = std::thread([this] { state_->io.run(); });
}

Address HttpListener::address() const {
    return state_->address;
}

}  // namespace tickline
