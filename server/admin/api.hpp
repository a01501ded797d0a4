#pragma once

#include <span>

#include "server/admin/ban_list.hpp"
#include "server/cluster/cluster.hpp"
#include "server/http/message.hpp"
#include "server/journal/store.hpp"
#include "server/workers/server.hpp"

namespace tickline {

class SharedBans;

// What the routes work on. All of it outlives the listener.
struct Api {
    Server& server;
    JournalStore& store;
    BanList& bans;
    std::string admin_token;
    Redirect self;  // How players reach this server.

    // Both wait, and throw std::runtime_error with the reason for a failure. `locate` introduces
    // this server to another and gives its redirect; `move` hands it a room.
    std::function<Redirect(const std::string& target)> locate = {};
    std::function<Redirect(const std::string& room, const std::string& target)> move = {};
    Cluster* cluster = nullptr;         // Null for a server that is alone.
    SharedBans* shared_bans = nullptr;  // Likewise.
    bool keeps_new_rooms = false;       // Rather than have the cluster place them.
};

struct RouteCall {
    const Api& api;
    const HttpRequest& request;
    const HttpTarget& target;
    std::vector<std::string> parameters;  // What stood for each {name} in the path.
    bool forwarded = false;               // By another member, which has checked the token.
};

// docs/openapi.json describes the same routes, and a test holds the two together.
struct ApiRoute {
    std::string_view method;
    std::string_view path;
    bool admin;  // Needs the bearer token.
    HttpResponse (*answer)(const RouteCall&);
};
std::span<const ApiRoute> api_routes();

// Never throws. Only a request that carries the admin token can make it wait.
HttpResponse answer(const Api& api, const HttpRequest& request);
HttpResponse answer_forwarded(const Api& api, const HttpRequest& request);
HttpResponse error_response(unsigned status, std::string_view sentence);
bool is_from_admin(const Api& api, const HttpRequest& request);

}  // namespace tickline
