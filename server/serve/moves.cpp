#include "server/serve/moves.hpp"

#include <spdlog/spdlog.h>

#include <boost/algorithm/string/trim.hpp>
#include <csignal>
#include <ctime>

#include "base/plain_text.hpp"
#include "server/admin/drain.hpp"
#include "server/move/mover.hpp"
#include "server/rooms/secrets.hpp"
#include "server/serve/cluster_port.hpp"
#include "server/serve/cluster_settings.hpp"

namespace tickline {
namespace {

// The port that other servers reach. A member's cluster runs on it, and else moves alone.
class Moves final : public Attachment {
public:
    std::vector<Option> options() override {
        std::vector<Option> all{
            {"--move-secret", &secret_,
             "Lets servers that share it hand running rooms to each other", "TEXT"},
            {"--move-listen", &listen_, "The TCP address for those moves, if not that of --listen",
             "HOST:PORT"}};
        std::ranges::move(cluster_settings_.options(), std::back_inserter(all));
        return all;
    }

    void configure(Configuration& config) override {
        constexpr std::size_t min_secret_bytes = 16;
        cluster_settings_.configure(config);
        if (secret_.empty()) {
            if (!config.needs_moves.empty()) {
                throw UsageError(config.needs_moves + ": needs --move-secret");
            }
            if (!listen_.empty()) throw UsageError("--move-listen: needs --move-secret");
            return;
        }
        boost::trim(secret_);
        if (secret_.size() < min_secret_bytes) {
            throw UsageError(
                fmt::format("--move-secret: needs at least {} characters", min_secret_bytes));
        }
        config.server.service.passes = {secret_, [] { return std::int64_t{std::time(nullptr)}; }};
        try {
            if (!listen_.empty()) address_ = resolve(parse_host_port(listen_));
        } catch (const std::exception& error) {
            throw UsageError(fmt::format("--move-listen: {}", error.what()));
        }
    }

    void prepare(Configuration& config, JournalStore& store) override {
        if (!config.clustered) return;
        cluster_ = std::make_unique<ClusterPort>(cluster_settings_.etcd(), store);
        config.server.journal = &cluster_->journal();
        config.server.locate = [this](const std::string& room, bool to_make) {
            cluster_->locate(room, to_make);
        };
    }

    void bind(const Serving& serving) override {
        serving.api.cluster = cluster_.get();
        if (!cluster_) {
            serving.api.locate = [this](const std::string& target) { return move({}, target); };
            serving.api.move = [this](const std::string& room, const std::string& target) {
                return move(room, target);
            };
        }
        if (secret_.empty()) return;

        JournalStore& store = serving.api.store;
        port_ = std::make_unique<MovePort>(
            address_.value_or(serving.server.pool().address()),
            MovePort::Options{
                .writer = store.records() ? &store.writer() : nullptr,
                .post_to_room =
                    [&server = serving.server](const std::string& room, Server::Work work) {
                        server.post_to_room(room, std::move(work));
                    },
                .warn = [](const std::string& text) { spdlog::warn("{}", text); }});
        const Address bound = port_->address();
        if (cluster_) {
            serving.api.self.address = member(serving).redirect.address;
            serving.announcement.more.emplace_back("Members reach it:",
                                                   member(serving).peer_address);
        } else {
            serving.announcement.more.emplace_back("Moves on TCP:", to_string(bound));
        }
        if (!bound.ip.is_loopback()) {
            serving.announcement.more_ports.push_back(
                fmt::format("TCP {} (for your other servers only)", bound.port));
        }
    }

    void start(const Serving& serving, const Recovered& recovered) override {
        // A lone server's rooms are its own, also if it joins a cluster again later.
        Disk& disk = serving.api.store.disk();
        if (!cluster_ && disk.exists(cluster_file)) disk.remove(cluster_file);
        for (const auto& [id, events] : recovered.last_events) {
            if (!cluster_) serving.api.store.writer().tell(events, {}, [](const std::string&) {});
        }
        if (!port_) return;
        const MoveCredentials credentials{serving.config.server.key, secret_};
        if (cluster_) {
            return cluster_->start(
                *port_, {serving.api, serving.config.server, credentials, member(serving)},
                recovered);
        }
        // A server on every address only guesses at its own. Its source knows one that works.
        Redirect self = serving.api.self;
        const Address udp = serving.server.pool().address();
        if (!serving.config.public_address && !udp.ip.is_loopback() &&
            self.address.starts_with("127.0.0.1:")) {
            self.address.erase(0, self.address.find(':'));
        }
        Entropy entropy = Entropy::from_system();
        const MoveWelcome welcome{draw<std::uint64_t>(entropy), self.address, self.web_url};
        mover_ =
            std::make_unique<Mover>(MoveContext{port_->environment(), serving.config.server.games,
                                                credentials, welcome, entropy},
                                    recovered, std::chrono::steady_clock::now());
        port_->start(*mover_);
    }

    void wind_down(const Serving& serving, int signal) override {
        if (!cluster_ || signal != SIGTERM) return;
        const DrainOutcome outcome = spread_rooms(serving.api);
        if (outcome.moved.empty()) return;
        spdlog::info("Moved {} rooms to other members", outcome.moved.size());
    }

    // A member runs on until its rooms have stopped, since their last steps go through it.
    void detach() override {
        if (cluster_) return cluster_->stop_answering();
        if (port_) port_->stop();
    }
    void release() override {
        if (cluster_) cluster_->stop();
        port_.reset();
    }

private:
    [[nodiscard]] MemberRecord member(const Serving& serving) const {
        return ClusterSettings::addresses(serving.config, serving.api.self,
                                          serving.server.pool().address(), port_->address());
    }

    Redirect move(const std::optional<std::string>& room, const std::string& target) {
        if (!port_) throw std::runtime_error("Moves need the same --move-secret on both servers.");
        try {
            return await_mover(room, target);
        } catch (const std::runtime_error& error) {
            if (room) spdlog::warn("moves: room {:?}: {}", *room, printable(error.what()));
            throw;
        }
    }

    Redirect await_mover(const std::optional<std::string>& room, const std::string& target) {
        HostPort where;
        try {
            where = parse_host_port(
                to_string(parse_host_port(target)));  // The port adds to its length.
        } catch (const std::invalid_argument& error) {
            throw std::runtime_error(error.what());
        }
        if (where.host.empty()) where.host = "127.0.0.1";

        const auto promise = std::make_shared<std::promise<std::pair<std::string, Redirect>>>();
        auto outcome = promise->get_future();
        port_->post([=, this](Time now) {
            const auto report = [promise](const std::string& error, const Redirect& there) {
                promise->set_value({error, there});
            };
            mover_->source.move(room, to_string(where), report, now);
        });
        if (outcome.wait_for(std::chrono::seconds{30}) != std::future_status::ready) {
            throw std::runtime_error(
                "This server's disk or room thread is stuck. The move goes on.");
        }
        auto [error, there] = outcome.get();
        if (!error.empty()) throw std::runtime_error(error);
        return there;
    }

    std::string secret_;
    std::string listen_;
    std::optional<Address> address_;
    ClusterSettings cluster_settings_;
    std::unique_ptr<ClusterPort> cluster_;  // It outlives the rooms, whose journal it is.
    std::unique_ptr<Mover> mover_;
    std::unique_ptr<MovePort> port_;
};

}  // namespace

std::shared_ptr<Attachment> moves_attachment() {
    return std::make_shared<Moves>();
}

}  // namespace tickline
