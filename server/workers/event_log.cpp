#include "server/workers/event_log.hpp"

#include <spdlog/spdlog.h>

namespace tickline {
namespace {

// Names are quoted and escaped, so that none can pass for another part of the line.
std::string sentence_for(const RoomEvent& event) {
    switch (event.kind) {
        case RoomEvent::Kind::room_opened:
            return fmt::format("opened on level {}", event.detail);
        case RoomEvent::Kind::room_adopted:
            return fmt::format("goes on from tick {} on level {}", event.tick, event.detail);
        case RoomEvent::Kind::room_closed:
            return fmt::format("closed at tick {}: {}", event.tick, event.detail);
        case RoomEvent::Kind::room_moved:
            return fmt::format("moved at tick {}: {}", event.tick, event.detail);
        case RoomEvent::Kind::joined:
            return fmt::format("{:?} joined in slot {}", event.player, event.slot);
        case RoomEvent::Kind::disconnected:
            return fmt::format("{:?} lost its connection", event.player);
        case RoomEvent::Kind::resumed:
            return fmt::format("{:?} resumed", event.player);
        case RoomEvent::Kind::left:
            return fmt::format("{:?} is gone ({})", event.player, event.detail);
        case RoomEvent::Kind::round_over:
            return fmt::format("round {} is over", event.round);
        case RoomEvent::Kind::upgrade_failed:
            return fmt::format("keeps its old rules, since upgrade() failed: {}", event.detail);
    }
    return {};
}

}  // namespace

void log_event(const RoomEvent& event) {
    spdlog::info("room {:?}: {}", event.room, sentence_for(event));
}

}  // namespace tickline
