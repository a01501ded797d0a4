#include "server/etcd/nodes.hpp"

#include <fmt/format.h>

#include <fstream>

namespace tickline::etcd {
namespace {

constexpr std::size_t max_urls = 16;
constexpr std::chrono::milliseconds request_timeout{1000};
constexpr std::chrono::milliseconds renewal_timeout{500};  // A lease outlasts three dead nodes.
constexpr std::chrono::milliseconds login_timeout{3000};

void check_file(const std::filesystem::path& file) {
    if (!file.empty() && std::ifstream{file}.peek() == std::ifstream::traits_type::eof()) {
        throw std::invalid_argument(fmt::format("{} is empty or cannot be read", file.string()));
    }
}

void check_options(const EtcdOptions& options) {
    if (options.urls.empty() || options.urls.size() > max_urls) {
        throw std::invalid_argument(fmt::format("etcd needs from 1 to {} URLs", max_urls));
    }
    const bool has_files = !options.ca_file.empty() || !options.certificate_file.empty();
    for (const std::string& url : options.urls) {
        if (!parse_http_url(url).tls && has_files) {
            throw std::invalid_argument(
                fmt::format("the URL '{}' must start with https:// to use certificates", url));
        }
    }
    if (options.user.empty() != options.password.empty()) {
        throw std::invalid_argument("etcd's user and password go together");
    }
    if (options.certificate_file.empty() != options.key_file.empty()) {
        throw std::invalid_argument("a certificate for etcd and its key go together");
    }
    for (const auto& file : {options.ca_file, options.certificate_file, options.key_file}) {
        check_file(file);
    }
}

HttpCall post(const std::string& url, GatewayCall call, const std::stop_token& stop) {
    return {.method = "POST",
            .url = url + call.path,
            .body = std::move(call.body),
            // A node that is cut off from the others then says so at once.
            .headers = {"Grpc-Metadata-Hasleader: true"},
            .timeout = request_timeout,
            .stop = stop};
}

}  // namespace

Nodes::Nodes(EtcdOptions options)
    : options_(std::move(options)), login_(encode_login(options_.user, options_.password)) {
    check_options(options_);
    for (std::string& url : options_.urls) {
        if (url.ends_with('/')) url.pop_back();
    }
}

TlsFiles Nodes::tls_files() const {
    return {options_.ca_file, options_.certificate_file, options_.key_file};
}

Nodes::Outcome Nodes::ask(HttpClient& http, const RegistryRequest& request,
                          const std::stop_token& stop) {
    const std::size_t count = options_.urls.size();
    const std::size_t first = current_;
    std::string errors;
    for (std::size_t tried = 0; tried < count; ++tried) {
        std::size_t node = (first + tried) % count;
        const std::string& url = options_.urls[node];
        bool maybe_done = false;
        errors += errors.empty() ? "" : "; ";
        try {
            return {ask_node(http, url, request, stop), true};
        } catch (const NoHttpReply& error) {
            errors += error.what();
            maybe_done = error.sent;
            // An etcd that has lost its data leaves a request with an old token unanswered.
            if (error.sent && request.kind != RegistryRequest::Kind::renew) set_token({});
        } catch (const GatewayError& error) {
            errors += fmt::format("{} says: {}", url, error.what());
            maybe_done = error.kind == GatewayError::Kind::unavailable;
            if (!maybe_done && error.kind != GatewayError::Kind::no_leader) {
                return {{.error = errors}, true};
            }
        } catch (const std::invalid_argument& error) {
            errors += fmt::format("{} gave a token that cannot be used: {}", url, error.what());
            set_token({});
        }
        current_.compare_exchange_strong(node, (node + 1) % count);
        if (stop.stop_requested() || (maybe_done && !request.change.empty())) break;
    }
    return {{.error = errors}, false};
}

RegistryReply Nodes::ask_node(HttpClient& http, const std::string& url,
                              const RegistryRequest& request, const std::stop_token& stop) {
    const auto ask_with = [&](const std::string& token) {
        HttpCall call = post(url, encode_request(request, options_.prefix), stop);
        call.repeatable = request.change.empty();
        if (request.kind == RegistryRequest::Kind::renew) call.timeout = renewal_timeout;
        if (!token.empty()) call.headers.push_back("Authorization: " + token);
        return decode_reply(request, options_.prefix, http.call(call));
    };
    const std::string old_token = token();
    try {
        return ask_with(old_token);
    } catch (const GatewayError& error) {
        if (error.kind != GatewayError::Kind::needs_token) throw;
        if (options_.user.empty()) throw GatewayError(error.kind, "a user and password are needed");
    }
    log_in(http, url, old_token, stop);
    return ask_with(token());
}

void Nodes::log_in(HttpClient& http, const std::string& url, const std::string& refused_token,
                   const std::stop_token& stop) {
    const std::scoped_lock lock{login_mutex_};
    if (const std::string now = token(); !now.empty() && now != refused_token) return;
    HttpCall call = post(url, login_, stop);
    call.timeout = login_timeout;
    set_token(decode_token(http.call(call)));
}

std::string Nodes::token() {
    const std::scoped_lock lock{token_mutex_};
    return token_;
}

void Nodes::set_token(std::string token) {
    const std::scoped_lock lock{token_mutex_};
    token_ = std::move(token);
}

}  // namespace tickline::etcd
