#include "server/cluster/sweeper.hpp"

namespace tickline {

Time Sweeper::advance(Time now) {
    if (now < next_sweep_) return next_sweep_;
    const auto& members = membership_.members();
    if (!members.empty() && members.begin()->first == context_.id) {
        membership_.ask({.read = {rooms_prefix}},
                        [this](const RegistryReply& reply, Time /*now*/) { sweep(reply); });
    }
    return next_sweep_ = now + interval;
}

void Sweeper::sweep(const RegistryReply& reply) {
    const std::set<std::string> before = std::exchange(orphans_, {});
    for (const auto& [key, text] : reply.found) {
        const RoomRecord record = RoomRecord::parse(text);
        if (record.holder == context_.id || peers_.find(record.holder) != nullptr ||
            peers_.find(record.standby) != nullptr) {
            continue;
        }
        orphans_.insert(text);
        if (!before.contains(text)) continue;
        membership_.rewrite({record.name, record, std::nullopt, record.holder},
                            [](const std::optional<RoomRecord>& /*there*/, Time /*now*/) {});
    }
}

}  // namespace tickline
