#include "tools/serve/serve.hpp"

#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include "protocol/udp/host_port.hpp"
#include "server/journal/store.hpp"
#include "server/runtime/server.hpp"
#include "server/shell/key_file.hpp"
#include "tools/cli/command.hpp"
#include "tools/paths/resources.hpp"

namespace tickline {
namespace {

// Before any thread starts, so that all inherit it and only sigwait sees the signals.
sigset_t block_stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    // A shell starts background jobs with SIGINT ignored, and sigwait may then never see it.
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGPIPE, SIG_IGN);
    return signals;
}

Address address_from(const char* flag, const std::string& text) {
    try {
        return resolve(parse_host_port(text));
    } catch (const std::exception& error) {
        throw UsageError(fmt::format("{}: {}", flag, error.what()));
    }
}

// Posted before the threads start, so that no resume arrives ahead of its room.
void restore(Server& server, const Recovered& recovered) {
    for (const MovedRoom& moved : recovered.moved) {
        server.post_to_room(moved.charter.name, [moved](Host& host, Time now) {
            host.hand_over(moved.charter.name, moved.redirect, now);
        });
    }
    for (const RoomImage& image : recovered.rooms) {
        server.post_to_room(image.charter.name, [image](Host& host, Time now) {
            try {
                host.adopt(image, now);
            } catch (const std::exception& error) {
                spdlog::error("room {:?} cannot go on: {}", image.charter.name, error.what());
            }
        });
    }
    if (!recovered.rooms.empty()) spdlog::info("Recovered {} rooms", recovered.rooms.size());
}

}  // namespace

int serve(const ServeSettings& settings, const Games& games) {
    const sigset_t stop_signals = block_stop_signals();
    spdlog::set_default_logger(spdlog::stderr_color_mt("tickline"));
    spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");

    const Address listen = address_from("--listen", settings.listen);
    const std::filesystem::path data =
        settings.data.empty() ? default_data_dir() : std::filesystem::path{settings.data};
    const std::chrono::duration<double, std::chrono::days::period> keep_days{settings.keep_days};
    JournalStore store(
        {.data_dir = data,
         .retention = {.max_bytes = static_cast<std::uint64_t>(settings.keep_mb) << 20,
                       .max_age = std::chrono::ceil<std::chrono::seconds>(keep_days)},
         .warn = [](const std::string& text) { spdlog::warn("{}", text); }});

    ServerOptions options{
        .games = games,
        .listen = {.address = listen, .count = static_cast<std::size_t>(settings.threads)},
        .key = load_or_create_key(data / "server.key"),
        .host = {.max_rooms = static_cast<std::size_t>(settings.max_rooms),
                 .max_clients = static_cast<std::size_t>(settings.max_clients),
                 .player_limit = static_cast<std::uint16_t>(settings.max_players)},
        .level_folders = {resource_dir() / "levels"},
        .default_level = settings.level,
        .journal = &store.journal()};
    for (const std::string& folder : settings.level_folders) {
        options.level_folders.emplace_back(folder);
    }
    Server server(options);
    restore(server, store.start(games));
    server.start();
    fmt::print("Listening on UDP: {}\nKey fingerprint:  {}\n", to_string(server.shell().address()),
               to_string(fingerprint_of(options.key.public_key)));
    std::fflush(stdout);

    int signal = 0;
    sigwait(&stop_signals, &signal);
    server.stop(signal == SIGTERM ? RoomEnd::suspended : RoomEnd::closed);
    store.stop();
    return exit_done;
}

}  // namespace tickline
