#include "server/web/web_listener.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "net/host_port.hpp"

namespace tickline {
namespace {

HttpResponse plain_refusal(unsigned status, const std::string& sentence) {
    return {status, sentence + "\n", "text/plain; charset=utf-8"};
}

bool asks_for(const HttpRequest& request, const std::string& name) {
    return HttpTarget{request.target}.segments == std::vector{name};
}

bool asks_for_replay(const HttpRequest& request) {
    return request.target.starts_with("/replays/");
}

bool is_for_lobby(const HttpRequest& request) {
    return asks_for(request, "rooms") || asks_for(request, "invitation") ||
           asks_for(request, "picture");
}

HttpResponse uncached(std::string body, const char* type) {
    return {200, std::move(body), type, {{"Cache-Control", "no-store"}}};
}

channel::Budget& budget_of(const Ip& ip, std::vector<channel::Budget>& budgets) {
    return budgets[hash_bytes(ip.source().bytes) % budgets.size()];
}

}  // namespace

WebListener::WebListener(WebOptions options, StaticFiles files, Server& server,
                         const ServerOptions& server_options)
    : options_(std::move(options)),
      handshakes_(server_options.handshakes),
      files_(std::move(files)),
      lobby_(server, server_options.service, options_.remote_rooms),
      sockets_(server, server_options, options_.limits) {
    options_.address =
        http_.emplace(options_.address, HttpLimits{.body_bytes = 0, .connections = 256}).address();
}

void WebListener::start(std::string shared_page) {
    shared_page_ = std::move(shared_page);
    http_->start({[this](const HttpRequest& request) { return answer(request); },
                  [](const HttpRequest& request) {
                      return is_for_lobby(request) || asks_for_replay(request);
                  }});
}

HttpResponse WebListener::answer(const HttpRequest& request) {
    if (request.method != "GET") {
        HttpResponse refusal = plain_refusal(405, "Only GET is served here.");
        refusal.headers["Allow"] = "GET, HEAD";
        return refusal;
    }
    if (asks_for(request, "play")) return upgrade(request);
    if (asks_for_replay(request) && options_.replays) {
        const Address client = client_of(request, options_.proxies).value_or(request.peer);
        return options_.replays(request, client.ip);
    }
    if (!is_for_lobby(request)) {
        return files_.answer(request).value_or(plain_refusal(404, "There is no such page."));
    }
    try {
        return answer_for_lobby(request);
    } catch (const std::exception&) {
        return plain_refusal(503, "The rooms do not answer.");
    }
}

HttpResponse WebListener::answer_for_lobby(const HttpRequest& request) {
    if (asks_for(request, "rooms")) return uncached(lobby_.listing(), "application/json");
    HttpTarget target{request.target};
    if (asks_for(request, "invitation")) return invite(request, target.query["room"]);
    std::optional<std::string> picture = lobby_.picture(target.query["level"]);
    if (!picture) return plain_refusal(404, "There is no picture of that level.");
    return uncached(*std::move(picture), "application/octet-stream");
}

// Paced, because its name is all that keeps an unlisted room private.
HttpResponse WebListener::invite(const HttpRequest& request, const std::string& room) {
    constexpr std::uint32_t per_second = 20;
    constexpr std::int64_t burst = 80;
    const Ip ip = client_of(request, options_.proxies).value_or(request.peer).ip;
    if (const std::scoped_lock lock(invitations_mutex_);
        !budget_of(ip, invitations_).take(std::chrono::steady_clock::now(), per_second, burst)) {
        return plain_refusal(429, "Too many rooms are being looked up from your address.");
    }
    // Others have an address that works, and need not learn those of the server's own network.
    const bool is_local =
        request.peer.ip.is_loopback() && !request.headers.contains("x-forwarded-for");
    return uncached(lobby_.invitation(room, is_local ? shared_page_ : ""), "application/json");
}

HttpResponse WebListener::upgrade(const HttpRequest& request) {
    if (!boost::iequals(request.header("upgrade"), "websocket")) {
        return plain_refusal(426,
                             "This is a WebSocket. A proxy has to pass the Upgrade header on.");
    }
    if (!origin_is_allowed(request, options_.origins) &&
        !member_pages_.has_sent(request, std::chrono::steady_clock::now())) {
        return plain_refusal(403, "Pages of that origin may not connect. See --web-origin.");
    }
    const std::vector<std::string> offered = entries_of(request.header("sec-websocket-protocol"));
    const bool sealed = std::ranges::count(offered, sealed_web_protocol) != 0;
    if (!sealed && std::ranges::count(offered, plain_web_protocol) == 0) {
        return plain_refusal(400, fmt::format("Ask for the subprotocol {} or {}.",
                                              sealed_web_protocol, plain_web_protocol));
    }
    const std::optional<Address> client = client_of(request, options_.proxies);
    if (!client) return plain_refusal(400, "X-Forwarded-For has to list IP addresses.");
    if (options_.proxies.empty() && request.headers.contains("x-forwarded-for") &&
        !std::exchange(warned_of_proxy_, true)) {
        spdlog::warn("{} seems to be a proxy. Without --trusted-proxy, its clients count as it",
                     to_string(request.peer.ip));
    }
    if (!may_connect(client->ip)) {
        return plain_refusal(429, "Too many connections are being made from your address.");
    }
    if (sockets_.full()) return plain_refusal(503, "The server is full.");

    HttpResponse response;
    response.take_over = [this, request, client, sealed](int socket) {
        sockets_.adopt(socket, request, *client, sealed);
    };
    return response;
}

bool WebListener::may_connect(const Ip& ip) {
    if (handshakes_.exempt_loopback && ip.is_loopback()) return true;
    const std::uint32_t rate = handshakes_.per_source_per_second;
    return budget_of(ip, sources_)
        .take(std::chrono::steady_clock::now(), rate, 4 * std::int64_t{rate});
}

}  // namespace tickline
