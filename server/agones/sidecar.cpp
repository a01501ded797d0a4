#include "server/agones/sidecar.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace tickline::agones {
namespace {

using nlohmann::json;

// What is unset may be absent or null.
const json& member(const json& object, const char* key) {
    static const json unset;
    return object.contains(key) ? object[key] : unset;
}

std::string text_of(const json& value) {
    return value.is_null() ? "" : value.get<std::string>();
}

// 64-bit integers come as strings, and a zero may be left out.
std::int64_t whole_of(const json& value) {
    if (value.is_null()) return 0;
    return value.is_string() ? std::stoll(value.get<std::string>()) : value.get<std::int64_t>();
}

GameServer read_game_server(const json& object) {
    const json& meta = member(object, "object_meta");
    const json& labels = member(meta, "labels");
    const json& status = object.at("status");
    GameServer server{
        .generation = whole_of(member(meta, "generation")),
        .state = status.at("state").get<std::string>(),
        .address = text_of(member(status, "address")),
        .rooms = {},
        .last_allocated = text_of(member(member(meta, "annotations"), "agones.dev/last-allocated")),
        .accepting = member(labels, "agones.dev/sdk-accepting") == "true",
        .outdated = member(labels, "tickline/outdated") == "true"};
    for (const json& port : member(status, "ports")) {
        const auto number = static_cast<std::uint16_t>(whole_of(member(port, "port")));
        if (member(port, "name") == "web") {
            server.web_port = number;
        } else if (server.port == 0 || member(port, "name") == "game") {
            server.port = number;
        }
    }
    if (const json& rooms = member(member(status, "counters"), "rooms"); rooms.is_object()) {
        constexpr std::int64_t max_count = 1'000'000;
        server.rooms = std::clamp<std::int64_t>(whole_of(member(rooms, "count")), 0, max_count);
        server.capacity = whole_of(member(rooms, "capacity"));
    }
    return server;
}

}  // namespace

std::optional<GameServer> read_description(std::string_view body) {
    try {
        return read_game_server(json::parse(body));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::optional<GameServer> read_watch_line(std::string_view line) {
    try {
        return read_game_server(json::parse(line).at("result"));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

Request describe() {
    return {"GET", "/gameserver", ""};
}

Request ping() {
    return {"POST", "/health"};
}

Request become_ready() {
    return {"POST", "/ready"};
}

Request become_allocated() {
    return {"POST", "/allocate"};
}

Request shut_down() {
    return {"POST", "/shutdown"};
}

Request set_accepting(bool accepting) {
    return {"PUT", "/metadata/label",
            fmt::format(R"({{"key":"accepting","value":"{}"}})", accepting)};
}

Request set_capacity(std::int64_t rooms) {
    return {"PATCH", "/v1beta1/counters/rooms", fmt::format(R"({{"capacity":"{}"}})", rooms)};
}

// Always a difference: an absolute count would erase an allocation made at the same time.
Request count_rooms(std::int64_t difference) {
    return {"PATCH", "/v1beta1/counters/rooms", fmt::format(R"({{"countDiff":"{}"}})", difference)};
}

bool changes_count(const Request& request) {
    return request.body.starts_with(R"({"countDiff")");
}

}  // namespace tickline::agones
