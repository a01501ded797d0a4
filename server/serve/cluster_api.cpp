#include "server/serve/cluster_api.hpp"

#include <spdlog/spdlog.h>

#include "server/admin/forwarding.hpp"
#include "server/admin/shared_bans.hpp"
#include "server/serve/periodic.hpp"
#include "server/web/remote_rooms.hpp"

namespace tickline {
namespace {

class ClusterApi final : public Attachment {
public:
    std::vector<Option> options() override { return {}; }

    void bind(const Serving& serving) override {
        Api& api = serving.api;
        if (api.cluster == nullptr) return;
        api.shared_bans = &bans_.emplace(*api.cluster, api.bans);
        answer_other_members(api);
        share_rooms(*api.cluster, serving.server);
    }

    void start(const Serving& /*serving*/, const Recovered& /*recovered*/) override {
        if (!bans_) return;
        ban_follower_ = periodically(std::chrono::seconds{1}, [this] {
            try {
                bans_->refresh();
            } catch (const std::exception& error) {
                spdlog::debug("bans: {}", error.what());  // The cluster warns of a silent etcd.
            }
        });
    }

    void detach() override { ban_follower_ = {}; }

private:
    std::optional<SharedBans> bans_;
    std::jthread ban_follower_;
};

}  // namespace

std::shared_ptr<Attachment> cluster_api_attachment() {
    return std::make_shared<ClusterApi>();
}

}  // namespace tickline
