#include "tools/replay/serve.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "base/cli/command.hpp"
#include "base/cli/stop_signals.hpp"
#include "net/host_port.hpp"
#include "server/workers/worker_pool.hpp"
#include "tools/replay/moment.hpp"
#include "tools/replay/replay_service.hpp"

namespace tickline {

int serve_file(const ShowArguments& arguments, const Games& games) {
    const StopSignals stop_signals;
    Address listen;
    try {
        listen = resolve(parse_host_port(arguments.listen));
    } catch (const std::exception& error) {
        throw UsageError(fmt::format("--listen: {}", error.what()));
    }
    const Excerpt excerpt = open_excerpt(arguments.excerpt, games);
    ReplayService service{
        excerpt, games, {arguments.speed, arguments.loop}, [](const std::string& text) {
            fmt::print(stderr, "{}\n", text);
        }};

    Entropy entropy = Entropy::from_system();
    WorkerPool pool{{.listen = {.address = listen}, .key = KeyPair::generate(entropy)}};
    pool.start({&service});
    const std::string address = to_string(pool.address());
    fmt::print("Showing {} from tick {} ({}) at {} times real time\n",
               printable(arguments.excerpt.file), excerpt.from,
               format_length(excerpt.from - excerpt.recording_start), arguments.speed);
    fmt::print("Listening on UDP: {0}\nWatch with:       tickline-client {0}\n", address);
    std::fflush(stdout);
    stop_signals.wait();
    pool.stop();
    return exit_done;
}

}  // namespace tickline
