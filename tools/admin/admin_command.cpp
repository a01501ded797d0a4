#include <fmt/chrono.h>
#include <fmt/format.h>

#include "server/http/message.hpp"
#include "tools/admin/admin_client.hpp"
#include "tools/admin/command.hpp"
#include "tools/admin/table.hpp"

namespace tickline {
namespace {

using Json = nlohmann::ordered_json;

struct AdminFlags {
    AdminTarget target;
    bool json = false;
    std::string room;
    std::string player;
    std::string level;
    std::string password;
    std::string reason;
    std::string to;
    std::int64_t max_players = 0;
    bool unlisted = false;
    std::string settings;
    bool gather = false;
    std::int64_t deadline_seconds = 600;
    bool cancel = false;
    std::int64_t after = 0;
    std::string subject;
    std::string address;
    std::int64_t ban_seconds = 86'400;

    [[nodiscard]] std::string room_path() const { return "/v1/rooms/" + percent_encode(room); }
    [[nodiscard]] Json reason_body() const {
        return reason.empty() ? Json{} : Json{{"reason", reason}};
    }
};

// Prints the answer as JSON if that was asked for, and otherwise with `show`.
int present(const AdminFlags& flags, const Json& answer, const std::function<void()>& show) {
    flags.json ? fmt::print("{}\n", answer.dump(2, ' ', true)) : show();
    return exit_done;
}

int show_status(const AdminFlags& flags) {
    const Json server = call_admin_api(flags.target, "GET", "/v1/server");
    return present(flags, server, [&] {
        print_fields(server);
        if (!server.contains("members")) return;
        fmt::print("\n");
        print_table(server.at("members"), {"id", "address", "state", "rooms", "clients",
                                           "busy_percent", "rooms_without_standby", "standing_by"});
    });
}

int show_rooms(const AdminFlags& flags) {
    const Json answer = call_admin_api(flags.target, "GET", "/v1/rooms");
    std::vector<std::string> columns{"name",       "game",   "level", "players",
                                     "spectators", "rounds", "tick"};
    if (answer.contains("unanswered")) columns.emplace_back("address");
    present(flags, answer, [&] { print_table(answer.at("rooms"), columns); });
    const Json unanswered = answer.value("unanswered", Json::array());
    for (const Json& silent : unanswered) {
        fmt::print(stderr, "The rooms of {} are missing. {}\n", cell_text(silent.at("member")),
                   cell_text(silent.at("error")));
    }
    return unanswered.empty() ? exit_done : exit_failed;
}

int show_room(const AdminFlags& flags) {
    const Json room = call_admin_api(flags.target, "GET", flags.room_path());
    return present(flags, room, [&] {
        print_fields(room);
        fmt::print("\n");
        print_table(room.at("players"), {"slot", "id", "connected", "score", "name", "team", "bot",
                                         "subject", "address"});
    });
}

int order_room(const AdminFlags& flags) {
    Json order{{"name", flags.room},
               {"level", flags.level},
               {"password", flags.password},
               {"listed", !flags.unlisted}};
    if (flags.max_players != 0) order["max_players"] = flags.max_players;
    if (!flags.settings.empty()) order["settings"] = flags.settings;
    if (flags.gather) order["gather"] = true;
    const Json room = call_admin_api(flags.target, "POST", "/v1/rooms", order);
    return present(flags, room, [&] { print_fields(room); });
}

int order_close(const AdminFlags& flags) {
    const Json answer =
        call_admin_api(flags.target, "DELETE", flags.room_path(), flags.reason_body());
    return present(flags, answer, [] { fmt::print("The room is closed.\n"); });
}

int order_kick(const AdminFlags& flags) {
    const Json room = call_admin_api(flags.target, "GET", flags.room_path());
    std::vector<std::string> ids;
    for (const Json& player : room.at("players")) {
        if (player.at("id") == flags.player || player.at("name") == flags.player)
            ids.push_back(player.at("id"));
    }
    if (ids.empty()) throw std::runtime_error("the room has no player of that name or id");
    if (ids.size() > 1)
        throw std::runtime_error(
            "several players have that name: give the id that `admin inspect` shows");
    const Json answer = call_admin_api(
        flags.target, "DELETE", flags.room_path() + "/players/" + ids[0], flags.reason_body());
    return present(flags, answer, [] { fmt::print("The player is out.\n"); });
}

int order_move(const AdminFlags& flags) {
    if (flags.to.empty() &&
        !call_admin_api(flags.target, "GET", "/v1/server").contains("members")) {
        throw UsageError("--to is needed, since the server is in no cluster");
    }
    const Json answer =
        call_admin_api(flags.target, "POST", flags.room_path() + "/move", {{"to", flags.to}});
    return present(flags, answer, [&] {
        fmt::print("The room is now at {}.\n", cell_text(answer.at("address")));
    });
}

Json whom_to_ban(const AdminFlags& flags) {
    if (flags.subject.empty() == flags.address.empty())
        throw UsageError("give either --subject or --address");
    return flags.subject.empty() ? Json{{"address", flags.address}}
                                 : Json{{"subject", flags.subject}};
}

void print_bans(Json bans) {
    for (Json& ban : bans) {
        ban["until"] = fmt::format("{:%F %T} UTC", fmt::gmtime(ban.at("until").get<std::time_t>()));
    }
    print_table(bans, {"subject", "address", "until", "reason"});
}

int order_ban(const AdminFlags& flags) {
    Json order = whom_to_ban(flags);
    order["seconds"] = flags.ban_seconds;
    if (!flags.reason.empty()) order["reason"] = flags.reason;
    const Json ban = call_admin_api(flags.target, "POST", "/v1/bans", order);
    return present(flags, ban, [&] { print_bans(Json::array({ban})); });
}

int order_unban(const AdminFlags& flags) {
    const Json answer = call_admin_api(flags.target, "DELETE", "/v1/bans", whom_to_ban(flags));
    return present(flags, answer, [] { fmt::print("The ban is lifted.\n"); });
}

int show_bans(const AdminFlags& flags) {
    const Json answer = call_admin_api(flags.target, "GET", "/v1/bans");
    return present(flags, answer, [&] { print_bans(answer.at("bans")); });
}

int order_drain(const AdminFlags& flags) {
    if (flags.cancel) {
        if (!flags.to.empty()) throw UsageError("--cancel takes no --to");
        const Json answer = call_admin_api(flags.target, "DELETE", "/v1/drain");
        return present(flags, answer, [] { fmt::print("The server takes new rooms again.\n"); });
    }
    const Json answer =
        call_admin_api(flags.target, "POST", "/v1/drain",
                       {{"to", flags.to}, {"deadline_seconds", flags.deadline_seconds}});
    present(flags, answer, [&] {
        fmt::print("Draining. Rooms moved: {}. Still here: {}.\n", answer.at("moved").size(),
                   cell_text(answer.at("rooms")));
        if (!answer.at("failed").empty()) print_table(answer.at("failed"), {"room", "error"});
    });
    return answer.at("failed").empty() ? exit_done : exit_failed;
}

int show_events(const AdminFlags& flags) {
    const Json page =
        call_admin_api(flags.target, "GET", fmt::format("/v1/events?after={}", flags.after));
    return present(flags, page, [&] {
        print_table(page.at("events"), {"sequence", "type", "room", "player", "reason"});
    });
}

}  // namespace

Command admin_command() {
    const auto flags = std::make_shared<AdminFlags>();
    AdminFlags& f = *flags;
    const auto action = [&](std::string name, std::string help, int (*run)(const AdminFlags&),
                            std::vector<Option> options = {}) {
        options.insert(options.end(),
                       {{"--json", &f.json, "Print the API's answer as JSON"},
                        {"--data", &f.target.data,
                         "The server's data folder, if it is not a default one", "DIR"},
                        {"--http", &f.target.http, "Its HTTP address, if not the one noted there",
                         "HOST:PORT"},
                        {"--admin-token", &f.target.admin_token,
                         "Its token, if not the one kept there", "TOKEN"}});
        return Command{std::move(name), std::move(help), std::move(options),
                       [flags, run] { return run(*flags); }};
    };
    const Option room{
        .name = "room", .value = &f.room, .help = "The room's name", .required = true};
    const Option reason{"--reason", &f.reason, "What the players are told", "TEXT"};
    const Option to{
        "--to", &f.to,
        "HOST:PORT at which the server that takes over listens for moves, or a member's id",
        "SERVER"};
    const Option subject{"--subject", &f.subject, "The `sub` of the player's tokens", "ID"};
    const Option address{"--address", &f.address, "An IPv4 address, or an IPv6 one for its /64",
                         "IP"};
    return {
        .name = "admin",
        .help = "Operate a running server",
        .subcommands = {
            action("status", "Show the server's address, key and counts, and its cluster",
                   show_status),
            action("rooms", "List the rooms", show_rooms),
            action("inspect", "Show a room and its players", show_room, {room}),
            action("create", "Make a room, which waits a minute for its first player", order_room,
                   {room,
                    {"--level", &f.level, "One of the server's levels", "NAME"},
                    {"--password", &f.password, "What joins have to give", "TEXT"},
                    {"--max-players", &f.max_players, "Players in the room", "N",
                     Option::Range{0, 256}},
                    {"--settings", &f.settings, "For its game: NAME=VALUE, NAME=VALUE", "TEXT"},
                    {"--gather", &f.gather, "Give it a host, and wait until all are ready"},
                    {"--unlisted", &f.unlisted, "Keep it off the players' web page"}}),
            action("close", "Close a room", order_close, {room, reason}),
            action("kick", "Remove a player", order_kick,
                   {room,
                    {.name = "player",
                     .value = &f.player,
                     .help = "A name or an id",
                     .required = true},
                    reason}),
            action("ban", "Send a player away, and keep it out", order_ban,
                   {subject,
                    address,
                    {"--for", &f.ban_seconds, "How long", "SECONDS", Option::Range{1, 315'360'000}},
                    reason}),
            action("unban", "Lift a ban", order_unban, {subject, address}),
            action("bans", "List the bans", show_bans),
            action("move", "Hand a running room to another server", order_move, {room, to}),
            action(
                "drain", "Take no new rooms, and move or wind down the running ones", order_drain,
                {to,
                 {"--cancel", &f.cancel, "Take new rooms again"},
                 {"--deadline", &f.deadline_seconds, "Without --to: when rooms close at the latest",
                  "SECONDS", Option::Range{0, 604'800}}}),
            action("events", "Show joins, leaves and results", show_events,
                   {{"--after", &f.after, "Start after this sequence number", "N",
                     Option::Range{0, 9e15}}}),
        }};
}

}  // namespace tickline
