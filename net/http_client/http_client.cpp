#include "net/http_client/http_client.hpp"

#include <utility>  // Before Asio, which forgets it.

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <charconv>
#include <stdexcept>

namespace tickline {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

bool is_one_word(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7F; });
}

bool is_port(std::string_view text) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    return error == std::errc{} && end == text.data() + text.size() && port != 0;
}

std::string authority_of(const HttpUrl& url) {
    const bool is_v6 = url.host.find(':') != std::string::npos;
    return (is_v6 ? '[' + url.host + ']' : url.host) + ':' + url.port;
}

std::string request_text(const HttpCall& call, const HttpUrl& url) {
    if (!is_one_word(call.method) || !is_one_word(call.bearer_token)) {
        throw std::invalid_argument("a bearer token holds only ASCII letters, digits and signs");
    }
    std::string text = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n",
                                   call.method, url.target, authority_of(url));
    if (!call.bearer_token.empty()) text += "Authorization: Bearer " + call.bearer_token + "\r\n";
    if (!call.body.empty()) text += "Content-Type: application/json\r\n";
    return text + fmt::format("Content-Length: {}\r\n\r\n{}", call.body.size(), call.body);
}

// A socket whose operations block, but never past one deadline. They throw system_error.
class TimedSocket {
public:
    TimedSocket(const HttpUrl& url, const HttpCall& call) : stop_(call.stop) {
        const auto endpoints = asio::ip::tcp::resolver{io_}.resolve(url.host, url.port);
        deadline_ = std::chrono::steady_clock::now() + call.timeout;
        asio::async_connect(socket_, endpoints,
                            [this](error_code error, const auto&) { result_ = error; });
        wait();
    }

    void write(const std::string& text) {
        asio::async_write(socket_, asio::buffer(text),
                          [this](error_code error, std::size_t) { result_ = error; });
        wait();
    }

    void lift_deadline() { deadline_ = std::chrono::steady_clock::time_point::max(); }

    // Appends what has arrived. False at the end of the stream.
    bool read(std::string& text) {
        socket_.async_read_some(asio::buffer(chunk_), [&](error_code error, std::size_t count) {
            result_ = error;
            text.append(chunk_.data(), count);
        });
        return wait();
    }

private:
    bool wait() {
        result_ = asio::error::timed_out;
        io_.restart();
        const std::stop_callback interrupt{stop_, [this] { io_.stop(); }};
        io_.run_until(deadline_);
        if (result_ && result_ != asio::error::eof) throw boost::system::system_error(result_);
        return !result_;
    }

    std::stop_token stop_;
    asio::io_context io_{1};
    asio::ip::tcp::socket socket_{io_};
    std::chrono::steady_clock::time_point deadline_;
    error_code result_;
    std::array<char, 16384> chunk_{};
};

void pass_on_lines(std::string& body, const HttpCall& call) {
    std::size_t start = 0;
    for (std::size_t end = 0; (end = body.find('\n', start)) != std::string::npos;
         start = end + 1) {
        call.on_line(std::string_view{body}.substr(start, end - start));
    }
    body.erase(0, start);
    if (body.size() > max_http_reply_bytes) {
        throw boost::system::system_error(boost::beast::http::error::body_limit);
    }
}

HttpReply read_reply(TimedSocket& socket, const HttpCall& call) {
    namespace http = boost::beast::http;
    http::response_parser<http::string_body> parser;
    parser.body_limit(call.on_line ? UINT64_MAX : max_http_reply_bytes);
    parser.skip(call.method == "HEAD");
    std::string unparsed;
    while (!parser.is_done()) {
        error_code error = http::error::need_more;
        if (!unparsed.empty()) unparsed.erase(0, parser.put(asio::buffer(unparsed), error));
        if (call.on_line) pass_on_lines(parser.get().body(), call);
        if (error == http::error::need_more) {
            error = {};
            if (!socket.read(unparsed)) {
                error = http::error::end_of_stream;
                if (parser.got_some()) {
                    error = {};
                    parser.put_eof(error);
                }
            }
        }
        if (error) throw boost::system::system_error(error);
    }
    return {static_cast<int>(parser.get().result_int()), std::move(parser.get().body())};
}

}  // namespace

HttpUrl parse_http_url(std::string_view url) {
    if (!is_one_word(url)) {
        throw std::invalid_argument("a URL cannot hold spaces, control or non-ASCII characters");
    }
    const auto wrong = [url](std::string_view cause) {
        return std::invalid_argument(fmt::format("the URL '{}' {}", url, cause));
    };
    std::string_view rest = url;
    if (rest.starts_with("http://")) rest.remove_prefix(7);
    const std::size_t path = std::min(rest.find('/'), rest.size());
    if (rest.substr(path).starts_with("//") && rest.substr(0, path).ends_with(':')) {
        throw wrong("must start with http://");
    }

    HttpUrl parts{.host = {}, .port = "80", .target = "/"};
    if (path < rest.size()) parts.target = rest.substr(path);
    std::string_view host = rest.substr(0, path);
    if (const std::size_t colon = host.rfind(':'); colon < host.size() && !host.ends_with(']')) {
        parts.port = host.substr(colon + 1);
        host = host.substr(0, colon);
    }
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    parts.host = host;
    if (parts.host.empty()) throw wrong("names no host");
    if (!is_port(parts.port)) throw wrong("needs a port from 1 to 65535");
    return parts;
}

HttpReply http_call(const HttpCall& call) {
    const HttpUrl url = parse_http_url(call.url);
    const std::string request = request_text(call, url);
    try {
        TimedSocket socket{url, call};
        socket.write(request);
        if (call.on_line) socket.lift_deadline();
        return read_reply(socket, call);
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error(
            fmt::format("no HTTP answer from {}: {}", authority_of(url), error.code().message()));
    }
}

}  // namespace tickline
