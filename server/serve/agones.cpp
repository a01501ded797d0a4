#include "server/serve/agones.hpp"

#include <spdlog/spdlog.h>

#include "base/cli/stop_signals.hpp"
#include "base/paths/resources.hpp"
#include "net/http_client/http_client.hpp"
#include "server/admin/drain.hpp"
#include "server/agones/agent.hpp"

namespace tickline {
namespace {

std::string sidecar_url() {
    const std::string port = from_environment("AGONES_SDK_HTTP_PORT");
    std::string url = "http://localhost:" + (port.empty() ? "9358" : port);
    try {
        parse_http_url(url);
    } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("AGONES_SDK_HTTP_PORT: {}", error.what()));
    }
    return url;
}

std::string call_sidecar(HttpCall call) {
    call.timeout = std::chrono::seconds{2};
    HttpReply reply = http_call(call);
    if (reply.status != 200) {
        throw std::runtime_error(
            fmt::format("{} {} answers {}", call.method, call.url, reply.status));
    }
    return std::move(reply.body);
}

agones::Transport sidecar_transport(const std::string& url) {
    const auto send = [url](const agones::Request& request, std::stop_token stop) {
        return call_sidecar({.method = request.method,
                             .url = url + request.path,
                             .body = request.body,
                             .stop = std::move(stop)});
    };
    // It stays open: the sidecar leaks a goroutine for each watch that is dropped.
    const auto watch = [url](const auto& on_line, const std::stop_token& stop) {
        call_sidecar(
            {.url = url + std::string(agones::watch_path), .stop = stop, .on_line = on_line});
    };
    return {send, watch};
}

// False if the time runs out, or a signal asks for the end.
bool poll_until(Time deadline, const std::function<bool()>& condition) {
    while (!condition()) {
        if (std::chrono::steady_clock::now() >= deadline || StopSignals::pending()) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{50});
    }
    return true;
}

class AgonesAttachment final : public Attachment {
public:
    std::vector<Option> options() override {
        return {{"--agones", &enabled_, "Run as an Agones GameServer"},
                {"--agones-drain-seconds", &drain_seconds_,
                 "How long rooms may go on after SIGTERM, or once outdated", "SECONDS",
                 Option::Range{0, 86'400}},
                {"--agones-move-to", &move_to_, "Move the rooms to this TCP address instead",
                 "HOST:PORT"}};
    }

    void configure(Configuration& config) override {
        if (!enabled_) return;
        check_move_target(config);
        // A room that a join made would be missing from the counter.
        config.server.service.create_on_join = false;
        config.public_address_is_for_players = true;
        const std::string url = sidecar_url();
        transport_ = sidecar_transport(url);
        try {
            const agones::GameServer view = first_view(url);
            if (!config.public_address) {
                config.public_address = {view.address, view.port};
                config.public_web_port = view.web_port;
            }
        } catch (...) {
            agent_.reset();
            throw;
        }
    }

    // The backend has been given a place for its room on this very server.
    void bind(const Serving& serving) override {
        serving.api.keeps_new_rooms = enabled_;
        if (enabled_ && serving.config.clustered && !move_to_.empty()) {
            throw UsageError("--agones-move-to: a cluster spreads the rooms by itself");
        }
    }

    void start(const Serving& serving, const Recovered& /*recovered*/) override {
        if (!agent_) return;
        Server& server = serving.server;
        // Recovered rooms are counted once their threads have taken them in.
        server.rooms();
        agent_->start({.state =
                           [&server, clustered = serving.api.cluster != nullptr] {
                               return agones::LocalState{
                                   static_cast<std::int64_t>(server.occupancy().rooms.load()),
                                   server.ticking(), server.draining(), clustered};
                           },
                       .drain = [this, &api = serving.api] { drain(api); }});
    }

    void wind_down(const Serving& serving, int signal) override {
        if (!agent_) return;
        if (signal == SIGTERM) {
            const Time deadline = drain(serving.api) + std::chrono::seconds{1};
            poll_until(deadline, [&] { return serving.server.occupancy().rooms == 0; });
        }
        agent_.reset();
        try {
            transport_.send(agones::shut_down(), {});
        } catch (const std::runtime_error& error) {
            spdlog::warn("Agones: {}", error.what());
        }
    }

    void detach() override { agent_.reset(); }

private:
    void check_move_target(Configuration& config) const {
        if (move_to_.empty()) return;
        config.needs_moves = "--agones-move-to";
        try {
            parse_host_port(move_to_);
        } catch (const std::invalid_argument& error) {
            throw UsageError(fmt::format("--agones-move-to: {}", error.what()));
        }
    }

    // The sidecar may start after this process.
    agones::GameServer first_view(const std::string& url) {
        const agones::Agent& agent = agent_.emplace(transport_);
        agones::GameServer view;
        const auto has_address = [&] {
            view = agent.view().value_or(view);
            return !view.address.empty() && view.port != 0;
        };
        if (!poll_until(std::chrono::steady_clock::now() + std::chrono::minutes{2}, has_address)) {
            throw std::runtime_error("the Agones sidecar at " + url + " has given no address");
        }
        if (!view.rooms) throw std::runtime_error("the GameServer declares no counter \"rooms\"");
        return view;
    }

    // Returns when the last room will close. A second call leaves that as it is.
    Time drain(const Api& api) {
        const std::scoped_lock lock{drain_mutex_};
        const bool is_first = !deadline_;
        if (is_first) {
            deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds{drain_seconds_};
            spdlog::info("Draining {} rooms, for {} s at most", api.server.occupancy().rooms.load(),
                         drain_seconds_);
        }
        if (is_first || api.cluster != nullptr) move_rooms(api);
        api.server.drain(*deadline_);
        return *deadline_;
    }

    void move_rooms(const Api& api) const try {
        if (api.server.occupancy().rooms == 0 || (api.cluster == nullptr && move_to_.empty()))
            return;
        const DrainOutcome outcome =
            api.cluster != nullptr ? spread_rooms(api) : drain_to(api, move_to_);
        for (const auto& [room, error] : outcome.failed) {
            spdlog::warn("room {:?} stays here: {}", room, error);
        }
    } catch (const std::exception& error) {
        spdlog::warn("the rooms stay here: {}", error.what());
    }

    bool enabled_ = false;
    std::int64_t drain_seconds_ = 540;
    std::string move_to_;
    agones::Transport transport_;
    std::mutex drain_mutex_;
    std::optional<Time> deadline_;
    std::optional<agones::Agent> agent_;
};

}  // namespace

std::shared_ptr<Attachment> agones_attachment() {
    return std::make_shared<AgonesAttachment>();
}

}  // namespace tickline
