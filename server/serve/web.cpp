#include "server/serve/web.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "base/paths/resources.hpp"
#include "server/serve/periodic.hpp"
#include "server/serve/replays.hpp"
#include "server/web/web_listener.hpp"

namespace tickline {
namespace {

constexpr std::uint16_t default_web_port = 7780;

// Browsers get half of the descriptors at most, so that the journal never runs out of them.
std::size_t descriptors_for_sockets() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_max / 2;  // The journal raises the soft limit to this.
}

bool is_one_of(const std::string& text, std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return boost::iequals(text, word); });
}

class WebAttachment final : public Attachment {
public:
    std::vector<Option> options() override {
        return {{.name = "--web",
                 .value = &listen_,
                 .help = "Serve the players' page on this TCP address; alone, on port 7780",
                 .placeholder = "[HOST:PORT]",
                 .bare = fmt::format(":{}", default_web_port)},
                {"--web-url", &url_text_, "The page's address as players reach it", "URL"},
                {"--web-origin", &origins_, "Another origin whose pages may connect, or *", "URL"},
                {"--trusted-proxy", &proxies_, "A proxy whose X-Forwarded-For is believed",
                 "IP[/BITS]"},
                replays_.option()};
    }

    void configure(Configuration& config) override {
        if (listen_.empty() || is_one_of(listen_, {"off", "no", "0"})) {
            if (!listen_.empty() || (url_text_.empty() && origins_.empty() && proxies_.empty())) {
                return;
            }
            throw UsageError("--web-url, --web-origin and --trusted-proxy need --web");
        }
        // As people write a switch in the environment.
        if (is_one_of(listen_, {"on", "yes", "1"})) listen_ = std::to_string(default_web_port);
        const char* setting = "--web";
        try {
            web_.address = resolve(parse_host_port(listen_, default_web_port));
            setting = "--web-url";
            if (!url_text_.empty()) web_.origins.push_back(url_.emplace(url_text_).origin);
            setting = "--web-origin";
            for (const std::string& origin : origins_) {
                web_.origins.push_back(origin == "*" ? origin : WebUrl{origin}.origin);
            }
            setting = "--trusted-proxy";
            for (const std::string& proxy : proxies_) web_.proxies.emplace_back(proxy);
        } catch (const std::exception& error) {
            throw UsageError(fmt::format("{}: {}", setting, error.what()));
        }
        web_.limits.sockets = std::min(config.server.service.max_clients + web_.limits.unjoined,
                                       descriptors_for_sockets());
        files_.emplace(resource_dir());
        replays_.configure(config);
    }

    void bind(const Serving& serving) override {
        if (!files_) return;
        replays_.bind(serving, web_);
        web_.members = [&api = serving.api] {
            std::vector<Redirect> members;
            if (api.cluster == nullptr) return members;
            for (const MemberInfo& each : api.cluster->members()) members.push_back(each.redirect);
            return members;
        };
        if (serving.api.cluster != nullptr && !serving.config.server.service.check_token) {
            web_.remote_rooms = &remote_rooms_.emplace(*serving.api.cluster);
        }
        const Address bound =
            listener_.emplace(web_, std::move(*files_), serving.server, serving.config.server)
                .address();
        const auto& public_address = serving.config.public_address;
        const HostPort where{
            public_address ? public_address->host : to_string(local_view_of(bound).ip),
            serving.config.public_web_port.value_or(bound.port)};
        const WebUrl url = url_ ? *url_ : WebUrl{"http://" + to_string(where)};
        // A server on every address only guesses at its own, so a redirect leaves the host out.
        const bool guessed = !url_ && !public_address && local_view_of(bound).ip != bound.ip;
        serving.api.self.web_url =
            guessed ? fmt::format("ws://:{}/play", bound.port) : url.socket();
        const std::optional<Address> outside = outside_view_of(bound);
        if (guessed && outside) {
            shared_page_ = WebUrl{"http://" + to_string(*outside)}.page();
            serving.announcement.more.emplace_back("In a browser:", shared_page_);
            serving.announcement.more.emplace_back("On this machine:", url.page());
        } else {
            if (url_ || outside) shared_page_ = url.page();
            serving.announcement.more.emplace_back("In a browser:", url.page());
        }
        replays_.link_to(shared_page_.empty() ? url.page() : shared_page_);
        if (!bound.ip.is_loopback()) {
            serving.announcement.more_ports.push_back(fmt::format("TCP {}", bound.port));
        }
    }

    void start(const Serving& /*serving*/, const Recovered& /*recovered*/) override {
        if (listener_) listener_->start(shared_page_);
        if (remote_rooms_) {
            member_follower_ = periodically(std::chrono::milliseconds{250}, [this] {
                remote_rooms_->refresh(std::chrono::steady_clock::now());
            });
        }
    }
    void detach() override {
        member_follower_ = {};
        if (listener_) listener_->stop_accepting();
    }
    void release() override {
        listener_.reset();
        remote_rooms_.reset();
    }

private:
    std::string listen_;
    std::string url_text_;
    std::vector<std::string> origins_;
    std::vector<std::string> proxies_;

    ReplayLinks replays_;
    WebOptions web_;
    std::optional<WebUrl> url_;
    std::string shared_page_;  // Empty if no other machine can reach the page.
    std::optional<StaticFiles> files_;
    std::optional<RemoteRooms> remote_rooms_;
    std::jthread member_follower_;
    std::optional<WebListener> listener_;
};

}  // namespace

std::shared_ptr<Attachment> web_attachment() {
    return std::make_shared<WebAttachment>();
}

}  // namespace tickline
