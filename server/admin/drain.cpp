#include "server/admin/drain.hpp"

namespace tickline {

DrainOutcome drain_to(const Api& api, const std::string& target) {
    if (!api.locate) throw std::runtime_error("this server cannot move rooms");
    api.server.drain(never, api.locate(target));
    DrainOutcome outcome;
    for (const RoomInfo& room : api.server.rooms()) {
        if (!api.server.draining()) break;  // It has been cancelled.
        try {
            api.move(room.spec.name, target);
            outcome.moved.push_back(room.spec.name);
        } catch (const std::runtime_error& error) {
            outcome.failed.push_back({room.spec.name, error.what()});
        }
    }
    return outcome;
}

}  // namespace tickline
