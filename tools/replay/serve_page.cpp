// `replay serve --web`: the page's viewer, with one file behind it.

#include <fmt/format.h>
#include <sodium.h>

#include <cstdio>

#include "base/cli/command.hpp"
#include "base/cli/stop_signals.hpp"
#include "base/paths/resources.hpp"
#include "net/host_port.hpp"
#include "server/http/listener.hpp"
#include "server/journal/posix_disk.hpp"
#include "server/rooms/secrets.hpp"
#include "server/serve/announcement.hpp"
#include "server/web/replay_routes.hpp"
#include "server/web/static_files.hpp"
#include "tools/replay/serve.hpp"

namespace tickline {
namespace {

Showing showing_of_file(const ExcerptArguments& arguments, const Games& games) {
    const Excerpt excerpt = open_excerpt(arguments, games);
    const RecordingHeader header = RecordingReader{*excerpt.file}.header();
    const SourceOpener open = [path = arguments.file]() -> std::unique_ptr<ByteSource> {
        return open_file(path, Disk::Access::read);
    };
    Showing showing{.room = header.room,
                    .game = games.find(header.game, header.rules_version),
                    .stretches = stretches_of(open, excerpt.from, excerpt.to)};
    if (showing.stretches.empty()) {
        throw std::runtime_error(printable(arguments.file) + ": nothing is played there");
    }
    return showing;
}

// Whoever can reach the port still needs the link.
std::string random_replay_id() {
    Entropy entropy = Entropy::from_system();
    const auto bytes = draw<std::array<std::uint8_t, 16>>(entropy);
    std::array<char, (2 * sizeof bytes) + 1> digits{};
    return sodium_bin2hex(digits.data(), digits.size(), bytes.data(), bytes.size());
}

}  // namespace

int serve_page(const ShowArguments& arguments, const Games& games) {
    const StopSignals stop_signals;
    Address address;
    try {
        address = resolve(parse_host_port(arguments.web, default_replay_page_port));
    } catch (const std::exception& error) {
        throw UsageError(fmt::format("--web: {}", error.what()));
    }
    const Showing showing = showing_of_file(arguments.excerpt, games);
    const std::string id = random_replay_id();
    ReplayRoutes routes{games, [&](const std::string& asked) {
                            return asked == id ? std::optional(showing) : std::nullopt;
                        }};
    const StaticFiles files{resource_dir()};

    const auto is_for_replay = [](const HttpRequest& request) {
        return request.target.starts_with("/replays/");
    };
    const auto answer = [&](const HttpRequest& request) {
        HttpResponse missing{404, "Open the link that `tickline replay serve` has printed.\n",
                             "text/plain; charset=utf-8"};
        if (request.method != "GET" || HttpTarget{request.target}.segments.empty()) return missing;
        if (is_for_replay(request)) return routes.answer(request, request.peer.ip);
        return files.answer(request).value_or(missing);
    };
    HttpListener http{address, {.body_bytes = 0}};
    http.start({answer, is_for_replay});

    fmt::print("Showing {}\nIn a browser: http://{}/replay.html#{}{}{}\n",
               printable(arguments.excerpt.file), to_string(local_view_of(http.address())), id,
               arguments.speed != 1 ? fmt::format("&speed={}", arguments.speed) : "",
               arguments.loop ? "&loop" : "");
    std::fflush(stdout);
    stop_signals.wait();
    return exit_done;
}

}  // namespace tickline
