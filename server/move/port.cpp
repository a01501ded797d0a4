#include "server/move/port.hpp"

#include <utility>  // Old Asio forgets it.

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <thread>

#include "base/plain_text.hpp"
#include "net/host_port.hpp"

namespace tickline {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

class MovePort::Sockets final : public MoveEnvironment {
public:
    Sockets(const Address& address, Options options) : options_(std::move(options)) {
        const tcp::endpoint endpoint{asio::ip::make_address(to_string(address.ip)), address.port};
        acceptor_.open(endpoint.protocol());
        acceptor_.set_option(tcp::acceptor::reuse_address{true});
        if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only{false});
        acceptor_.bind(endpoint);
        acceptor_.listen();
        address_ = {address.ip, acceptor_.local_endpoint().port()};
    }

    void listen_to(const Bell& bell, std::function<void(Time now)> work) {
        bell_.assign(::fcntl(bell.native_handle(), F_DUPFD_CLOEXEC, 0));
        on_bell_ = std::move(work);
        await_bell();
    }

    void start(StreamProtocol& protocol) {
        protocol_ = &protocol;
        accept();
        post([](Time /*now*/) {});
        thread_ = std::thread([this] { run(); });
    }

    void stop() {
        io_->stop();
        if (thread_.joinable()) thread_.join();
    }

    void post(std::function<void(Time now)> work) {
        asio::post(*io_, [this, work = std::move(work)] {
            work(now());
            advance();
        });
    }

    [[nodiscard]] const Address& address() const { return address_; }

private:
    struct Stream {
        explicit Stream(tcp::socket opened) : socket(std::move(opened)) {}

        StreamId id = 0;
        tcp::socket socket;
        bool busy = false;  // Connecting or writing.
        std::vector<std::uint8_t> waiting;
        std::vector<std::uint8_t> writing;
        std::array<std::uint8_t, 16384> read{};
    };
    using StreamPtr = std::shared_ptr<Stream>;

    static Time now() { return std::chrono::steady_clock::now(); }

    // A fault in one move must not end the process, and with it every other room.
    void run() {
        while (!io_->stopped()) {
            try {
                io_->run();
            } catch (const std::exception& error) {
                warn("moves: " + printable(error.what()));
                timer_due_ = never;
                post([](Time /*now*/) {});
            }
        }
    }

    StreamId connect(const std::string& address) override {
        const StreamPtr stream = add(tcp::socket{*io_});
        stream->busy = true;
        HostPort where;
        try {
            where = parse_host_port(address);
        } catch (const std::invalid_argument&) {
            asio::post(*io_, [this, stream] { end(*stream, asio::error::invalid_argument); });
            return stream->id;
        }
        const auto connected = [this, stream](error_code error, const tcp::endpoint& /*peer*/) {
            stream->busy = false;
            error ? end(*stream, error) : open(stream);
        };
        resolver_.async_resolve(
            where.host, std::to_string(where.port), tcp::resolver::numeric_service,
            [=, this](error_code error, const tcp::resolver::results_type& endpoints) {
                if (error || !streams_.contains(stream->id)) return end(*stream, error);
                asio::async_connect(stream->socket, endpoints, connected);
            });
        return stream->id;
    }

    void write(StreamId id, std::vector<std::uint8_t> bytes) override {
        const auto found = streams_.find(id);
        if (found == streams_.end() || bytes.empty()) return;
        const StreamPtr& stream = found->second;
        stream->waiting.insert(stream->waiting.end(), bytes.begin(), bytes.end());
        flush(stream);
    }

    // Asio tries a write at once, so a short last word is with the system by now.
    void close(StreamId id) override {
        const auto closed = streams_.extract(id);
        error_code ignored;
        // NOLINTNEXTLINE(bugprone-unused-return-value): the same error again
        if (closed) closed.mapped()->socket.close(ignored);
    }

    void in_room(const std::string& room, RoomWork work, Then then) override {
        options_.post_to_room(room, [work = std::move(work), done = back_here(std::move(then))](
                                        RoomService& host, Time at) {
            try {
                work(host, at);
            } catch (const std::exception& error) {
                return done(error.what());
            }
            done({});
        });
    }

    void in_journal(JournalStep step, Then then) override {
        JournalWriter::Done done = back_here(std::move(then));
        options_.writer != nullptr ? step(*options_.writer, std::move(done)) : done({});
    }

    void warn(const std::string& text) override { options_.warn(text); }

    // For another thread to call, even after the port has gone.
    JournalWriter::Done back_here(Then then) {
        return [this, weak = std::weak_ptr{io_}, then = std::move(then)](const std::string& error) {
            const auto io = weak.lock();
            if (!io) return;
            asio::post(*io, [this, then, error] {
                then(error, now());
                advance();
            });
        };
    }

    // A timer that is due sooner is left alone, since setting one costs a system call.
    void advance() {
        const Time next = protocol_->advance(now());
        if (next >= timer_due_) return;
        timer_due_ = next;
        timer_.expires_at(next);
        timer_.async_wait([this](error_code cancelled) {
            if (cancelled) return;
            timer_due_ = never;
            advance();
        });
    }

    void await_bell() {
        bell_.async_read_some(asio::buffer(&rings_, sizeof rings_),
                              [this](error_code error, std::size_t /*count*/) {
                                  if (error) return;
                                  await_bell();
                                  on_bell_(now());
                                  advance();
                              });
    }

    void accept() {
        acceptor_.async_accept([this](error_code error, tcp::socket socket) {
            if (error) {
                // Most likely out of descriptors, which trying again at once would not mend.
                accept_timer_.expires_after(std::chrono::milliseconds{100});
                return accept_timer_.async_wait([this](error_code) { accept(); });
            }
            const StreamPtr stream = add(std::move(socket));
            open(stream);
            protocol_->on_accepted(stream->id, now());
            advance();
            accept();
        });
    }

    StreamPtr add(tcp::socket socket) {
        auto stream = std::make_shared<Stream>(std::move(socket));
        stream->id = ++newest_stream_;
        return streams_[stream->id] = stream;
    }

    void open(const StreamPtr& stream) {
        error_code ignored;
        // NOLINTNEXTLINE(bugprone-unused-return-value): the same error again
        stream->socket.set_option(tcp::no_delay{true}, ignored);
        flush(stream);
        read(stream);
    }

    void read(const StreamPtr& stream) {
        stream->socket.async_read_some(
            asio::buffer(stream->read), [this, stream](error_code error, std::size_t count) {
                if (error || !streams_.contains(stream->id)) return end(*stream, error);
                protocol_->on_bytes(stream->id, Bytes{stream->read}.first(count), now());
                advance();
                read(stream);
            });
    }

    void flush(const StreamPtr& stream) {
        if (stream->busy || stream->waiting.empty()) return;
        stream->busy = true;
        stream->writing = std::exchange(stream->waiting, {});
        asio::async_write(stream->socket, asio::buffer(stream->writing),
                          [this, stream](error_code error, std::size_t /*count*/) {
                              stream->busy = false;
                              error ? end(*stream, error) : flush(stream);
                          });
    }

    void end(const Stream& stream, error_code error) {
        if (!streams_.contains(stream.id)) return;
        close(stream.id);
        protocol_->on_closed(stream.id,
                             error == asio::error::eof ? "it was closed" : error.message(), now());
        advance();
    }

    std::shared_ptr<asio::io_context> io_ = std::make_shared<asio::io_context>();
    tcp::acceptor acceptor_{*io_};
    tcp::resolver resolver_{*io_};
    asio::steady_timer timer_{*io_};
    asio::steady_timer accept_timer_{*io_};
    Time timer_due_ = never;
    asio::posix::stream_descriptor bell_{*io_};
    std::uint64_t rings_ = 0;
    std::function<void(Time now)> on_bell_;
    Address address_;
    Options options_;
    StreamProtocol* protocol_ = nullptr;
    std::map<StreamId, StreamPtr> streams_;
    StreamId newest_stream_ = 0;
    std::thread thread_;
};

MovePort::MovePort(const Address& address, Options options) {
    try {
        environment_ = std::make_unique<Sockets>(address, std::move(options));
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error("cannot take moves on TCP " + to_string(address) + ": " +
                                 error.code().message());
    }
}

MovePort::~MovePort() {
    stop();
}

MoveEnvironment& MovePort::environment() {
    return *environment_;
}

void MovePort::listen_to(const Bell& bell, std::function<void(Time now)> work) {
    environment_->listen_to(bell, std::move(work));
}

void MovePort::start(StreamProtocol& protocol) {
    environment_->start(protocol);
}

void MovePort::stop() {
    environment_->stop();
}

Address MovePort::address() const {
    return environment_->address();
}

void MovePort::post(std::function<void(Time now)> work) {
    environment_->post(std::move(work));
}

}  // namespace tickline
