#include <fmt/format.h>

#include <charconv>
#include <map>
#include <thread>

#include "base/plain_text.hpp"
#include "net/host_port.hpp"
#include "protocol/token/token.hpp"
#include "server/admin/api.hpp"
#include "server/admin/drain.hpp"
#include "server/admin/forwarding.hpp"
#include "server/admin/metrics.hpp"
#include "server/admin/request_body.hpp"
#include "server/admin/shared_bans.hpp"
#include "server/rooms/names.hpp"

namespace tickline {
namespace {

using Json = nlohmann::ordered_json;

HttpResponse json_response(const Json& body, unsigned status = 200) {
    return {status, body.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

HttpError no_such_room() {
    return {404, "There is no room of that name."};
}

std::string own_fingerprint(const Api& api) {
    return to_string(fingerprint_of(api.self.key));
}

Json room_json(const Api& api, const RoomInfo& room) {
    Json players = Json::array();
    for (const RoomInfo::Member& player : room.players) {
        players.push_back({{"slot", player.slot},
                           {"id", id_text(player.join_id)},
                           {"name", player.name},
                           {"connected", player.connected},
                           {"score", player.score}});
        if (!player.subject.empty()) players.back()["subject"] = player.subject;
        if (player.ip) players.back()["address"] = to_string(*player.ip);
        if (!player.team.name.empty()) players.back()["team"] = player.team.name;
        if (player.team.colour != 0) players.back()["colour"] = colour_text(player.team.colour);
        if (player.bot) players.back()["bot"] = true;
        if (room.party.hosted && room.party.host == player.join_id) players.back()["host"] = true;
    }
    Json shown{{"name", room.spec.name},         {"id", id_text(room.spec.id)},
               {"game", room.game->name},        {"rules_version", room.game->rules_version},
               {"level", room.level_name},       {"tick", room.tick},
               {"rounds", room.rounds},          {"max_players", room.spec.player_limit},
               {"listed", room.spec.listed},     {"has_password", room.spec.password.has_value()},
               {"spectators", room.spectators},  {"players", std::move(players)},
               {"settings", room.spec.settings}, {"gathering", room.party.gathers()}};
    if (api.cluster != nullptr) {
        shown["member"] = own_fingerprint(api);
        shown["address"] = api.self.address;
    }
    return shown;
}

Json member_json(const MemberInfo& member) {
    constexpr std::array states{"starting", "serving", "draining", "stopping"};
    const MemberLoad& load = member.load;
    const auto state = static_cast<std::size_t>(load.state);
    return {{"id", member.id},
            {"self", member.self},
            {"state", member.reachable && state < states.size() ? states[state] : "unreachable"},
            {"address", member.redirect.address},
            {"peer_address", member.peer_address},
            {"threads", load.threads},
            {"busy_percent", load.busy_percent},
            {"rooms", load.rooms},
            {"clients", load.clients},
            {"rooms_without_standby", load.rooms_without_standby},
            {"standing_by", load.standing_by},
            {"full", load.full},
            {"disk_failing", load.disk_failing}};
}

RoomInfo inspect_or_throw(Server& server, const std::string& name) {
    auto info =
        server.ask_room(name, [name](RoomService& service, Time) { return service.inspect(name); });
    if (!info) throw no_such_room();
    return *std::move(info);
}

std::uint64_t query_number(const RouteCall& call, const std::string& key, std::uint64_t fallback) {
    const auto found = call.target.query.find(key);
    if (found == call.target.query.end()) return fallback;
    const std::string& text = found->second;
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
        throw HttpError(400, fmt::format("\"{}\" has to be a whole number.", key));
    }
    return number;
}

HttpResponse get_health(const RouteCall& call) {
    if (!call.api.server.ticking()) throw HttpError(503, "Ticks are not advancing.");
    return json_response({{"ok", true}});
}

HttpResponse get_readiness(const RouteCall& call) {
    if (call.api.server.draining()) throw HttpError(503, "The server is draining.");
    if (const std::string trouble = call.api.store.records() ? call.api.store.trouble() : "";
        !trouble.empty()) {
        throw HttpError(503, "The server cannot store matches: " + trouble + ".");
    }
    if (const std::string trouble = call.api.cluster != nullptr ? call.api.cluster->trouble() : "";
        !trouble.empty()) {
        throw HttpError(503, "The server is not ready: " + trouble + ".");
    }
    return get_health(call);
}

HttpResponse get_metrics(const RouteCall& call) {
    return {200, render_metrics(call.api.server, call.api.store, call.api.cluster),
            "text/plain; version=0.0.4; charset=utf-8"};
}

HttpResponse get_server(const RouteCall& call) {
    const Server& server = call.api.server;
    Json shown{{"address", call.api.self.address},
               {"fingerprint", own_fingerprint(call.api)},
               {"threads", server.threads()},
               {"rooms", server.occupancy().rooms.load()},
               {"clients", server.occupancy().clients.load()},
               {"draining", server.draining()}};
    if (Cluster* cluster = call.api.cluster) {
        if (const std::string trouble = cluster->trouble(); !trouble.empty()) {
            shown["trouble"] = trouble;
        }
        Json& members = shown["members"] = Json::array();
        for (const MemberInfo& member : cluster->members()) members.push_back(member_json(member));
    }
    return json_response(shown);
}

// By name. A room that two members report is on its way from one to the other.
Json latest_of_each(Json rooms) {
    std::map<std::pair<std::string, std::string>, Json> latest;
    for (Json& room : rooms) {
        Json& known = latest[{room.at("name"), room.at("id")}];
        if (known.is_null() || known.at("tick") < room.at("tick")) known = std::move(room);
    }
    rooms.clear();
    for (auto& [key, room] : latest) rooms.push_back(std::move(room));
    return rooms;
}

HttpResponse list_rooms(const RouteCall& call) {
    Json rooms = Json::array();
    for (const RoomInfo& room : call.api.server.rooms()) rooms.push_back(room_json(call.api, room));
    if (call.api.cluster == nullptr || call.forwarded) {
        return json_response({{"rooms", std::move(rooms)}});
    }
    Json unanswered = Json::array();
    for (const auto& [member, response] : get_from_other_members(*call.api.cluster, "/v1/rooms")) {
        Json body = Json::parse(response.body);
        if (response.status == 200) {
            for (Json& room : body.at("rooms")) rooms.push_back(std::move(room));
        } else {
            unanswered.push_back({{"member", member}, {"error", body.at("error")}});
        }
    }
    return json_response(
        {{"rooms", latest_of_each(std::move(rooms))}, {"unanswered", std::move(unanswered)}});
}

// A room is announced only once it would come back after a power cut.
RoomInfo await_storing(const Api& api, RoomInfo room) {
    const std::string name = room.spec.name;
    while (!room.stored) {
        if (api.store.journal().failing(std::chrono::steady_clock::now())) {
            const char* const refusal = "The server cannot store matches just now.";
            api.server.ask_room(name, [=](RoomService& service, Time) {
                return service.close_room(name, refusal);
            });
            throw HttpError(503, refusal);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
        const auto again = api.server.ask_room(
            name, [name](RoomService& service, Time) { return service.inspect(name); });
        if (!again) throw HttpError(503, "The room has closed already.");
        room = *again;
    }
    return room;
}

HttpResponse make_room(const Api& api, const RoomOrder& order) {
    api.server.refresh_levels();
    const auto [refusal, info] =
        api.server.ask_room(order.name, [order](RoomService& service, Time now) {
            auto outcome = service.create_room(order, now);
            return std::pair{std::move(outcome), service.inspect(order.name)};
        });
    if (!refusal) return json_response(room_json(api, await_storing(api, info.value())), 201);
    const bool is_mistake = refusal->reason == wire::CloseReason::bad_request ||
                            refusal->reason == wire::CloseReason::no_such_level;
    const bool is_taken = refusal->reason == wire::CloseReason::room_exists;
    throw HttpError(is_mistake ? 400 : is_taken ? 409 : 503, refusal->text);
}

// The cluster is not asked about what cannot be a room's name.
bool can_name_room(const std::string& name) {
    return !fault_in_name("room name", name, room_name_limit) && !name_key(name).empty();
}

HttpResponse create_room(const RouteCall& call) {
    const RequestBody body{
        call.request.body,
        {"name", "level", "password", "max_players", "listed", "settings", "gather"}};
    RoomOrder order{body.text("name"),
                    body.text("level"),
                    body.text("password"),
                    static_cast<std::uint16_t>(body.whole("max_players", 1, max_players, 0)),
                    body.flag("listed", true),
                    body.text("settings"),
                    body.flag("gather", false)};
    if (!can_name_room(order.name)) return make_room(call.api, order);
    const Wish wish = call.api.keeps_new_rooms ? Wish::create_here : Wish::create;
    return answer_at_holder(call, order.name, wish, [&](const std::shared_ptr<Tenure>& grant) {
        order.tenure = grant;
        return make_room(call.api, order);
    });
}

template <HttpResponse (*route)(const RouteCall&)>
HttpResponse at_holder(const RouteCall& call) {
    if (!can_name_room(call.parameters[0])) return route(call);
    return answer_at_holder(call, call.parameters[0], Wish::find,
                            [&](const std::shared_ptr<Tenure>&) { return route(call); });
}

HttpResponse get_room(const RouteCall& call) {
    return json_response(
        room_json(call.api, inspect_or_throw(call.api.server, call.parameters[0])));
}

HttpResponse close_room(const RouteCall& call) {
    const std::string name = call.parameters[0];
    const std::string reason = printable(
        RequestBody{call.request.body, {"reason"}}.text("reason", "The host has closed the room."));
    const auto close = [=](RoomService& service, Time) { return service.close_room(name, reason); };
    if (!call.api.server.ask_room(name, close)) throw no_such_room();
    return json_response({{"ok", true}});
}

// By id rather than slot: a slot may have a new player by the time that the request arrives.
HttpResponse kick_player(const RouteCall& call) {
    const std::string name = call.parameters[0];
    const std::string reason = printable(
        RequestBody{call.request.body, {"reason"}}.text("reason", "The host has removed you."));
    const auto kick = [=, id = call.parameters[1]](RoomService& service, Time) {
        const std::optional<RoomInfo> room = service.inspect(name);
        if (!room) throw no_such_room();
        return std::ranges::any_of(room->players, [&](const RoomInfo::Member& player) {
            return id_text(player.join_id) == id && service.kick(name, player.slot, reason);
        });
    };
    if (!call.api.server.ask_room(name, kick)) throw HttpError(404, "The room has no such player.");
    return json_response({{"ok", true}});
}

HttpResponse move_room(const RouteCall& call) {
    const std::string target = RequestBody{call.request.body, {"to"}}.text("to");
    if (target.empty() && call.api.cluster == nullptr) {
        throw HttpError(400, "\"to\" has to name a server as HOST:PORT.");
    }
    const std::string name = inspect_or_throw(call.api.server, call.parameters[0]).spec.name;
    try {
        return json_response({{"address", move_room_to(call.api, name, target).address}});
    } catch (const std::runtime_error& error) {
        throw HttpError(502, error.what());
    }
}

HttpResponse drain(const RouteCall& call) {
    constexpr std::int64_t week_seconds = 7 * 24 * 3600;
    const RequestBody body{call.request.body, {"to", "deadline_seconds"}};
    const std::chrono::seconds grace{body.whole("deadline_seconds", 0, week_seconds, 600)};
    const std::string target = body.text("to");
    Server& server = call.api.server;
    DrainOutcome outcome;
    if (target.empty()) {
        const Time deadline = std::chrono::steady_clock::now() + grace;
        if (call.api.cluster != nullptr) outcome = spread_rooms(call.api);
        // A spread takes time, in which the drain may have been cancelled.
        if (call.api.cluster == nullptr || server.draining()) server.drain(deadline);
    } else {
        try {
            outcome = drain_to(call.api, target);
        } catch (const std::runtime_error& error) {
            throw HttpError(502, error.what());
        }
    }
    Json failed = Json::array();
    for (const auto& [room, error] : outcome.failed) {
        failed.push_back({{"room", room}, {"error", error}});
    }
    return json_response({{"moved", outcome.moved},
                          {"failed", std::move(failed)},
                          {"rooms", server.occupancy().rooms.load()}});
}

HttpResponse cancel_drain(const RouteCall& call) {
    call.api.server.cancel_drain();
    return json_response({{"ok", true}});
}

Json ban_json(const Ban& ban) {
    Json shown{{"until", ban.until.time_since_epoch().count()}, {"reason", ban.reason}};
    if (!ban.subject.empty()) shown["subject"] = ban.subject;
    if (!ban.address.empty()) shown["address"] = ban.address;
    return shown;
}

HttpResponse list_bans(const RouteCall& call) {
    Json bans = Json::array();
    for (const Ban& ban : call.api.bans.in_force()) bans.push_back(ban_json(ban));
    return json_response({{"bans", std::move(bans)}});
}

HttpResponse add_ban(const RouteCall& call) try {
    constexpr std::int64_t decade_seconds = 3650 * 24 * 3600;
    constexpr std::size_t max_reason_bytes = 256;
    const RequestBody body{call.request.body, {"subject", "address", "seconds", "reason"}};
    const Ban ban{body.text("subject"), body.text("address"),
                  std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
                      std::chrono::seconds{body.whole("seconds", 1, decade_seconds, 24 * 3600)},
                  printable(body.text("reason", "You are banned from this server."))};
    if (ban.subject.size() > max_subject_bytes || ban.reason.size() > max_reason_bytes) {
        throw HttpError(400, fmt::format("\"subject\" takes {} bytes at most, and \"reason\" {}.",
                                         max_subject_bytes, max_reason_bytes));
    }
    SharedBans* shared = call.api.shared_bans;
    return json_response(ban_json(shared != nullptr ? shared->add(ban) : call.api.bans.add(ban)),
                         201);
} catch (const std::invalid_argument& error) {
    throw HttpError(400, error.what());
}

HttpResponse lift_ban(const RouteCall& call) try {
    const RequestBody body{call.request.body, {"subject", "address"}};
    const Ban ban{body.text("subject"), body.text("address"), {}, {}};
    SharedBans* shared = call.api.shared_bans;
    if (!(shared != nullptr ? shared->lift(ban) : call.api.bans.lift(ban))) {
        throw HttpError(404, "There is no such ban.");
    }
    return json_response({{"ok", true}});
} catch (const std::invalid_argument& error) {
    throw HttpError(400, error.what());
}

HttpResponse get_events(const RouteCall& call) {
    constexpr std::uint64_t max_page = 1000;
    const std::uint64_t limit = std::min(query_number(call, "limit", max_page), max_page);
    std::string page = call.api.store.feed().page(query_number(call, "after", 0), limit);
    if (call.api.cluster != nullptr) {
        page.insert(1, fmt::format(R"("member":"{}",)", own_fingerprint(call.api)));
    }
    return {200, std::move(page)};
}

}  // namespace

std::span<const ApiRoute> api_routes() {
    static constexpr auto routes = std::to_array<ApiRoute>({
        {"GET", "/healthz", false, get_health},
        {"GET", "/readyz", false, get_readiness},
        {"GET", "/metrics", false, get_metrics},
        {"GET", "/v1/server", true, get_server},
        {"GET", "/v1/rooms", true, list_rooms},
        {"POST", "/v1/rooms", true, create_room},
        {"GET", "/v1/rooms/{room}", true, at_holder<get_room>},
        {"DELETE", "/v1/rooms/{room}", true, at_holder<close_room>},
        {"DELETE", "/v1/rooms/{room}/players/{player}", true, at_holder<kick_player>},
        {"POST", "/v1/rooms/{room}/move", true, at_holder<move_room>},
        {"POST", "/v1/drain", true, drain},
        {"DELETE", "/v1/drain", true, cancel_drain},
        {"GET", "/v1/bans", true, list_bans},
        {"POST", "/v1/bans", true, add_ban},
        {"DELETE", "/v1/bans", true, lift_ban},
        {"GET", "/v1/events", true, get_events},
    });
    return routes;
}

}  // namespace tickline
