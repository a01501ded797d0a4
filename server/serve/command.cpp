// Puts the server's parts together, in the order in which they depend on each other.

#include "server/serve/command.hpp"

#include <sodium.h>
#include <spdlog/spdlog.h>

#include "base/cli/stop_signals.hpp"
#include "base/paths/admin_access.hpp"
#include "server/admin/api.hpp"
#include "server/http/listener.hpp"
#include "server/journal/crash_handler.hpp"
#include "server/journal/hang_watch.hpp"
#include "server/rooms/secrets.hpp"
#include "server/serve/agones.hpp"
#include "server/serve/attachment.hpp"
#include "server/serve/cluster_api.hpp"
#include "server/serve/last_resort.hpp"
#include "server/serve/moves.hpp"
#include "server/serve/web.hpp"
#include "server/workers/key_file.hpp"

namespace tickline {
namespace {

std::string stored_admin_token(const std::filesystem::path& data_dir) {
    if (auto token = read_word(data_dir / admin_token_file)) return *token;
    Entropy entropy = Entropy::from_system();
    const auto bytes = draw<Digest>(entropy);
    std::array<char, (2 * sizeof bytes) + 1> digits{};
    const std::string token =
        sodium_bin2hex(digits.data(), digits.size(), bytes.data(), bytes.size());
    write_private(data_dir / admin_token_file, token);
    return token;
}

Redirect way_to(const Server& server, const Configuration& config) {
    const Address bound = server.pool().address();
    HostPort where = config.public_address.value_or(HostPort{to_string(local_view_of(bound).ip)});
    if (where.port == 0) where.port = bound.port;
    return {to_string(where), config.server.key.public_key};
}

// Posted before the threads start, so that no resume arrives ahead of its room.
void restore(Server& server, const Recovered& recovered) {
    for (const MovedRoom& moved : recovered.moved) {
        server.post_to_room(moved.spec.name, [moved](RoomService& service, Time now) {
            service.hand_over(moved.spec.name, moved.redirect, now);
        });
    }
    for (const RoomImage& image : recovered.rooms) {
        server.post_to_room(image.spec.name, [image](RoomService& service, Time now) {
            try {
                service.adopt(image, now);
            } catch (const std::exception& error) {
                spdlog::error("room {:?} cannot go on: {}", image.spec.name, error.what());
            }
        });
    }
    // Their joins wait until the move is settled.
    for (const StagedRoom& staged : recovered.staged) {
        const std::string& name = staged.image.spec.name;
        server.post_to_room(name, [name](RoomService& service, Time) { service.reserve(name, 0); });
    }
    if (!recovered.rooms.empty()) spdlog::info("Recovered {} rooms", recovered.rooms.size());
}

using Attachments = std::vector<std::shared_ptr<Attachment>>;

// Takes a running server apart in order, also when its start is cut short by an exception.
class Teardown {
public:
    Teardown(Server& server, const Attachments& attachments)
        : server_(server), attachments_(attachments) {}
    ~Teardown() {
        http.reset();
        for (const auto& attachment : attachments_) attachment->detach();
        server_.stop(end);
        for (const auto& attachment : attachments_) attachment->release();
    }
    Teardown(const Teardown&) = delete;
    Teardown& operator=(const Teardown&) = delete;

    std::optional<HttpListener> http;
    RoomEnd end = RoomEnd::suspended;

private:
    Server& server_;
    const Attachments& attachments_;
};

// Serves until a signal comes, and stops the rooms. Says how they have ended.
RoomEnd run_rooms(Configuration& config, const Attachments& attachments, JournalStore& store,
                  const StopSignals& stop_signals, StopDeadline& deadline) {
    const std::filesystem::path& data_dir = config.store.data_dir;
    config.server.key = load_or_create_key(data_dir / "server.key");
    config.server.on_running = suspect_room;
    if (store.records()) config.server.journal = &store.journal();
    for (const auto& attachment : attachments) attachment->prepare(config, store);
    Restarter restarter;
    const HangWatch hang_watch{[&](const RoomSpec& room) { restarter.after_hang_of(room); }};

    Server server{config.server};
    if (!store.records()) server.subscribe([&](const RoomEvent& event) { store.tell(event); });
    BanList bans{store.disk(), [&](const auto& table) { server.set_bans(table); }};
    Api api{.server = server,
            .store = store,
            .bans = bans,
            .admin_token =
                config.admin_token.empty() ? stored_admin_token(data_dir) : config.admin_token,
            .self = way_to(server, config)};
    Announcement announcement{server.pool().address(), api.self, std::nullopt, data_dir};
    const Serving serving{config, server, api, announcement};
    Teardown teardown{server, attachments};
    if (config.http) {
        announcement.http = teardown.http.emplace(*config.http).address();
        const std::string url = "http://" + to_string(local_view_of(*announcement.http));
        if (read_word(data_dir / admin_url_file) != url) {
            write_private(data_dir / admin_url_file, url);
        }
    }
    for (const auto& attachment : attachments) attachment->bind(serving);

    // Every port is bound by now, so a start that is going to fail has not touched the rooms.
    const Recovered recovered = store.start(config.server.games);
    if (!config.clustered) restore(server, recovered);  // A member asks etcd first.
    server.start();
    if (teardown.http) {
        teardown.http->start(
            {[&](const HttpRequest& request) { return answer(api, request); },
             [&](const HttpRequest& request) { return is_from_admin(api, request); }});
    }
    for (const auto& attachment : attachments) attachment->start(serving, recovered);
    fmt::print("{}", to_string(announcement));
    std::fflush(stdout);

    deadline.started();
    const int signal = stop_signals.wait();
    restarter.stopping();
    for (const auto& attachment : attachments) attachment->wind_down(serving, signal);
    StopDeadline::begin();
    spdlog::info("Stopping");
    teardown.end = signal == SIGTERM && store.records() ? RoomEnd::suspended : RoomEnd::closed;
    return teardown.end;
}

int serve(Configuration config, const Attachments& attachments) {
    const StopSignals stop_signals;
    StopDeadline deadline{stop_signals};
    const Logging logging{config.log};
    for (const auto& attachment : attachments) attachment->configure(config);
    JournalStore store{config.store};
    const RoomEnd end = run_rooms(config, attachments, store, stop_signals, deadline);
    if (const std::string loss = store.stop(); !loss.empty()) {
        spdlog::error("Stopped, but {}", loss);
        return exit_failed;
    }
    spdlog::info("Stopped: {}", end == RoomEnd::suspended ? "the rooms are kept for the next start"
                                                          : "all rooms are closed");
    return exit_done;
}

}  // namespace

Command serve_command(const Games& games) {
    const auto settings = std::make_shared<ServeSettings>();
    const Attachments attachments{agones_attachment(), moves_attachment(), web_attachment(),
                                  cluster_api_attachment()};
    std::vector<Option> options = serve_options(*settings);
    for (const auto& attachment : attachments) {
        std::ranges::move(attachment->options(), std::back_inserter(options));
    }
    return {.name = "serve",
            .help = "Host rooms",
            .options = std::move(options),
            .run = [=] { return serve(Configuration{*settings, games}, attachments); },
            .configurable = true};
}

}  // namespace tickline
