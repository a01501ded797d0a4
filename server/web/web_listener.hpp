#pragma once

#include "protocol/channel/gate.hpp"
#include "server/http/listener.hpp"
#include "server/web/lobby.hpp"
#include "server/web/member_pages.hpp"
#include "server/web/request_origin.hpp"
#include "server/web/sockets.hpp"
#include "server/web/static_files.hpp"

namespace tickline {

struct WebOptions {
    Address address;
    std::vector<std::string> origins = {};  // Pages that may connect, beside the server's own.
    std::vector<IpRange> proxies = {};      // Whose X-Forwarded-For is believed.
    SocketLimits limits = {};
    MemberPages::Lister members = {};  // Of its cluster. Their pages may connect too.
    // Answers for all that lies under replays/, on any thread.
    std::function<HttpResponse(const HttpRequest&, const Ip& client)> replays = {};
    const RemoteRooms* remote_rooms = nullptr;  // In a cluster. It outlives the listener.
};

// The players' port: the page, the list of rooms and the WebSocket. It knows no operator's route.
class WebListener {
public:
    // Binds the port. Throws std::runtime_error with a message for the user.
    WebListener(WebOptions options, StaticFiles files, Server& server,
                const ServerOptions& server_options);

    // `shared_page` is the page's address for other machines, if one is known.
    void start(std::string shared_page = {});
    // Before the server stops. The sockets that are open go on until this object ends, which has
    // to be after the server has stopped.
    void stop_accepting() { http_.reset(); }
    [[nodiscard]] Address address() const { return options_.address; }

private:
    HttpResponse answer(const HttpRequest& request);
    HttpResponse answer_for_lobby(const HttpRequest& request);
    HttpResponse invite(const HttpRequest& request, const std::string& room);
    HttpResponse upgrade(const HttpRequest& request);
    bool may_connect(const Ip& ip);

    WebOptions options_;
    HandshakeLimits handshakes_;
    std::vector<channel::Budget> sources_{4096};  // By a hash; addresses that collide share.
    std::mutex invitations_mutex_;
    std::vector<channel::Budget> invitations_{4096};  // Likewise.
    MemberPages member_pages_{options_.members};
    std::string shared_page_;
    bool warned_of_proxy_ = false;
    StaticFiles files_;
    Lobby lobby_;
    WebSockets sockets_;
    std::optional<HttpListener> http_;
};

}  // namespace tickline
