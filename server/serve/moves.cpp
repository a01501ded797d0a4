#include "server/serve/moves.hpp"

#include <spdlog/spdlog.h>

#include <boost/algorithm/string/trim.hpp>

#include "base/plain_text.hpp"
#include "server/move/port.hpp"

namespace tickline {
namespace {

class Moves final : public Attachment {
public:
    std::vector<Option> options() override {
        return {{"--move-secret", &secret_,
                 "Lets servers that share it hand running rooms to each other", "TEXT"},
                {"--move-listen", &listen_,
                 "The TCP address for those moves, if not that of --listen", "HOST:PORT"}};
    }

    void configure(Configuration& config) override {
        constexpr std::size_t min_secret_bytes = 16;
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
        try {
            if (!listen_.empty()) address_ = resolve(parse_host_port(listen_));
        } catch (const std::exception& error) {
            throw UsageError(fmt::format("--move-listen: {}", error.what()));
        }
    }

    void bind(const Serving& serving) override {
        serving.api.locate = [this](const std::string& target) { return move({}, target); };
        serving.api.move = [this](const std::string& room, const std::string& target) {
            return move(room, target);
        };
        if (secret_.empty()) return;

        port_ = std::make_unique<MovePort>(address_.value_or(serving.server.pool().address()));
        const Address bound = port_->address();
        serving.announcement.more.emplace_back("Moves on TCP:", to_string(bound));
        if (!bound.ip.is_loopback()) {
            serving.announcement.more_ports.push_back(
                fmt::format("TCP {} (for your other servers only)", bound.port));
        }
    }

    void start(const Serving& serving, const Recovered& recovered) override {
        if (!port_) return;
        // A server on every address only guesses at its own. Its source knows one that works.
        Redirect self = serving.api.self;
        const Address udp = serving.server.pool().address();
        if (!serving.config.public_address && !udp.ip.is_loopback() &&
            self.address.starts_with("127.0.0.1:")) {
            self.address.erase(0, self.address.find(':'));
        }
        JournalStore& store = serving.api.store;
        port_->start({.games = serving.config.server.games,
                      .credentials = {serving.config.server.key, secret_},
                      .self = self,
                      .writer = store.records() ? &store.writer() : nullptr,
                      .post_to_room =
                          [&server = serving.server](const std::string& room, Server::Work work) {
                              server.post_to_room(room, std::move(work));
                          },
                      .warn = [](const std::string& text) { spdlog::warn("{}", text); }},
                     recovered);
    }

    void detach() override {
        if (port_) port_->stop();
    }
    void release() override { port_.reset(); }

private:
    Redirect move(const std::optional<std::string>& room, const std::string& target) {
        if (!port_) throw std::runtime_error("Moves need the same --move-secret on both servers.");
        try {
            return port_->move(room, target);
        } catch (const std::runtime_error& error) {
            if (room) spdlog::warn("moves: room {:?}: {}", *room, printable(error.what()));
            throw;
        }
    }

    std::string secret_;
    std::string listen_;
    std::optional<Address> address_;
    std::unique_ptr<MovePort> port_;
};

}  // namespace

std::shared_ptr<Attachment> moves_attachment() {
    return std::make_shared<Moves>();
}

}  // namespace tickline
