// From a request to its route.

#include "server/admin/api.hpp"

#include <sodium.h>

#include <boost/algorithm/string/predicate.hpp>

#include "base/plain_text.hpp"
#include "server/admin/request_body.hpp"

namespace tickline {
namespace {

std::optional<std::vector<std::string>> match_route(const ApiRoute& route,
                                                    const HttpTarget& target) {
    const std::vector<std::string> pattern = HttpTarget{route.path}.segments;
    if (pattern.size() != target.segments.size()) return std::nullopt;
    std::vector<std::string> parameters;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i].starts_with('{')) {
            parameters.push_back(target.segments[i]);
        } else if (pattern[i] != target.segments[i]) {
            return std::nullopt;
        }
    }
    return parameters;
}

HttpResponse route_request(const Api& api, const HttpRequest& request, bool forwarded) try {
    const HttpTarget target{request.target};
    std::string allowed;
    for (const ApiRoute& route : api_routes()) {
        auto parameters = match_route(route, target);
        if (!parameters) continue;
        if (route.admin && !forwarded && !is_from_admin(api, request)) {
            HttpResponse refusal =
                error_response(401, "This route needs the admin's bearer token.");
            refusal.headers["WWW-Authenticate"] = "Bearer";
            return refusal;
        }
        if (route.method == request.method) {
            return route.answer({api, request, target, std::move(*parameters), forwarded});
        }
        allowed += (allowed.empty() ? "" : ", ") + std::string(route.method);
    }
    if (allowed.empty()) return error_response(404, "There is no such route.");
    HttpResponse refusal = error_response(405, "This route takes " + allowed + ".");
    refusal.headers["Allow"] = allowed;
    return refusal;
} catch (const HttpError& error) {
    return error_response(error.status, error.what());
} catch (const std::exception& error) {
    return error_response(503, error.what());
}

}  // namespace

HttpResponse error_response(unsigned status, std::string_view sentence) {
    return {status, nlohmann::json{{"error", printable(sentence)}}.dump()};
}

bool is_from_admin(const Api& api, const HttpRequest& request) {
    constexpr std::string_view scheme = "Bearer ";
    if (api.admin_token.empty() || !boost::istarts_with(request.authorization, scheme))
        return false;
    const std::string_view token = std::string_view{request.authorization}.substr(scheme.size());
    return token.size() == api.admin_token.size() &&
           sodium_memcmp(token.data(), api.admin_token.data(), token.size()) == 0;
}

HttpResponse answer(const Api& api, const HttpRequest& request) {
    return route_request(api, request, false);
}

HttpResponse answer_forwarded(const Api& api, const HttpRequest& request) {
    return route_request(api, request, true);
}

}  // namespace tickline
