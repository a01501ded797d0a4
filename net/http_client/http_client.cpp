#include "net/http_client/http_client.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <exception>
#include <system_error>
#include <utility>

namespace tickline {
namespace {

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

CURLM* new_connection_pool() {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    CURLM* const pool = started == CURLE_OK ? curl_multi_init() : nullptr;
    if (pool == nullptr) throw std::runtime_error("libcurl cannot start");
    curl_multi_setopt(pool, CURLMOPT_MAXCONNECTS, 8L);
    return pool;
}

class Transfer {
public:
    Transfer(CURLM* pool, const HttpCall& call, const TlsFiles& tls)
        : pool_(pool), call_(call), url_(parse_http_url(call.url)) {
        choose_route(tls);
        compose_request();
        set(CURLOPT_ERRORBUFFER, cause_.data());
        set(CURLOPT_PREREQFUNCTION, &before_sending);
        set(CURLOPT_PREREQDATA, this);
        set(CURLOPT_WRITEFUNCTION, &on_body);
        set(CURLOPT_WRITEDATA, this);
        curl_multi_add_handle(pool_, easy_.get());
    }
    ~Transfer() { curl_multi_remove_handle(pool_, easy_.get()); }
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    HttpReply run() {
        const CURLcode result = wait();
        if (thrown_) std::rethrow_exception(thrown_);
        if (result == CURLE_ABORTED_BY_CALLBACK) throw failure("the connection was closed");
        if (result != CURLE_OK) throw failure(cause_of(result));
        long status = 0;
        curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
        return {static_cast<int>(status), std::move(body_)};
    }

private:
    void set(CURLoption option, auto value) {
        if (const CURLcode error = curl_easy_setopt(easy_.get(), option, value)) {
            throw failure(curl_easy_strerror(error));
        }
    }

    void choose_route(const TlsFiles& tls) {
        const std::string url = (url_.tls ? "https://" : "http://") + authority_of(url_);
        set(CURLOPT_URL, (url + url_.target).c_str());
        set(CURLOPT_PATH_AS_IS, 1L);
        set(CURLOPT_PROXY, "");
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_QUICK_EXIT, 1L);  // Or a time-out would wait for the name's look-up.
        set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
        if (!tls.authorities.empty()) {
            set(CURLOPT_CAINFO, tls.authorities.c_str());
            set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
        }
        if (!tls.certificate.empty()) set(CURLOPT_SSLCERT, tls.certificate.c_str());
        if (!tls.key.empty()) set(CURLOPT_SSLKEY, tls.key.c_str());
        set(CURLOPT_KEYPASSWD, "");  // Never ask at the terminal.
    }

    void compose_request() {
        if (!is_one_word(call_.method) || !is_one_word(call_.bearer_token)) {
            throw std::invalid_argument(
                "a bearer token holds only ASCII letters, digits and signs");
        }
        set(CURLOPT_CUSTOMREQUEST, call_.method.c_str());
        if (call_.method == "HEAD") {
            set(CURLOPT_NOBODY, 1L);
        } else if (call_.method != "GET" || !call_.body.empty()) {
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call_.body.size()));
            set(CURLOPT_POSTFIELDS, call_.body.data());
        }
        add_header("Expect:");
        add_header(call_.body.empty() ? "Content-Type:" : "Content-Type: application/json");
        if (!call_.bearer_token.empty()) add_header("Authorization: Bearer " + call_.bearer_token);
        for (const std::string& header : call_.headers) add_header(header);
        set(CURLOPT_HTTPHEADER, headers_.get());
    }

    void add_header(const std::string& header) {
        if (header.find_first_of("\r\n") != std::string::npos) {
            throw std::invalid_argument("a header cannot hold a line break");
        }
        headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
    }

    CURLcode wait() {
        using namespace std::chrono;
        const std::stop_callback interrupt{call_.stop, [this] { curl_multi_wakeup(pool_); }};
        const auto deadline = steady_clock::now() + call_.timeout;
        while (!call_.stop.stop_requested()) {
            int count = 0;
            if (const CURLMcode error = curl_multi_perform(pool_, &count)) {
                throw failure(curl_multi_strerror(error));
            }
            if (const CURLMsg* end = curl_multi_info_read(pool_, &count)) return end->data.result;
            milliseconds left = ceil<milliseconds>(deadline - steady_clock::now());
            if (call_.on_line && sent_) left = minutes{1};
            if (left <= milliseconds{0}) throw failure("timed out");
            curl_multi_poll(pool_, nullptr, 0, static_cast<int>(left.count()), nullptr);
        }
        throw failure("the call was stopped");
    }

    static int before_sending(void* self, char*, char*, int, int) {
        auto& transfer = *static_cast<Transfer*>(self);
        const bool again = std::exchange(transfer.sent_, true);
        return again && !transfer.call_.repeatable ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
    }

    static std::size_t on_body(char* bytes, std::size_t, std::size_t count, void* self) {
        auto& transfer = *static_cast<Transfer*>(self);
        try {
            transfer.take({bytes, count});
            return count;
        } catch (...) {  // It may not pass through C.
            transfer.thrown_ = std::current_exception();
            return CURL_WRITEFUNC_ERROR;
        }
    }

    void take(std::string_view bytes) {
        body_ += bytes;
        if (call_.on_line) {
            std::size_t start = 0;
            for (std::size_t end = 0; (end = body_.find('\n', start)) != std::string::npos;
                 start = end + 1) {
                call_.on_line(std::string_view{body_}.substr(start, end - start));
            }
            body_.erase(0, start);
        }
        if (body_.size() > max_http_reply_bytes) throw failure("the reply is too long");
    }

    [[nodiscard]] std::string cause_of(CURLcode result) const {
        long number = 0;
        curl_easy_getinfo(easy_.get(), CURLINFO_OS_ERRNO, &number);
        if (result == CURLE_COULDNT_CONNECT && number != 0) {
            return std::generic_category().message(static_cast<int>(number));
        }
        return cause_[0] != '\0' ? cause_.data() : curl_easy_strerror(result);
    }

    [[nodiscard]] NoHttpReply failure(std::string_view cause) const {
        return {fmt::format("no HTTP answer from {}: {}", authority_of(url_), cause), sent_};
    }

    CURLM* pool_;
    const HttpCall& call_;
    HttpUrl url_;
    std::array<char, CURL_ERROR_SIZE> cause_{};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
    std::unique_ptr<CURL, void (*)(CURL*)> easy_{curl_easy_init(), curl_easy_cleanup};
    bool sent_ = false;
    std::string body_;
    std::exception_ptr thrown_;
};

}  // namespace

HttpUrl parse_http_url(std::string_view url) {
    if (!is_one_word(url)) {
        throw std::invalid_argument("a URL cannot hold spaces, control or non-ASCII characters");
    }
    if (url.substr(0, url.find('/', url.find("//") + 2)).find('@') != std::string_view::npos) {
        throw std::invalid_argument("a URL cannot hold a user or a password");
    }
    const auto wrong = [url](std::string_view cause) {
        return std::invalid_argument(fmt::format("the URL '{}' {}", url, cause));
    };
    std::string_view rest = url;
    const bool tls = rest.starts_with("https://");
    if (tls || rest.starts_with("http://")) rest.remove_prefix(tls ? 8 : 7);
    const std::size_t path = std::min(rest.find('/'), rest.size());
    if (rest.substr(path).starts_with("//") && rest.substr(0, path).ends_with(':')) {
        throw wrong("must start with http:// or https://");
    }

    HttpUrl parts{.host = {}, .port = tls ? "443" : "80", .target = "/", .tls = tls};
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

HttpClient::HttpClient(TlsFiles tls)
    : tls_(std::move(tls)), connections_(new_connection_pool(), curl_multi_cleanup) {}

HttpReply HttpClient::call(const HttpCall& call) {
    return Transfer{connections_.get(), call, tls_}.run();
}

HttpReply http_call(const HttpCall& call) {
    return HttpClient{}.call(call);
}

}  // namespace tickline
