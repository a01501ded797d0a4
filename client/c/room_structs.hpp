#pragma once

#include <optional>
#include <vector>

#include "client/room_state.hpp"
#include "tickline/client.h"

namespace tickline {

// A room's text as C structs. It points into a copy, because muting or a refused command changes
// the client's own between two polls.
class RoomStructs {
public:
    void refresh(const RoomState& room);

    std::vector<tickline_widget> widgets;
    std::vector<tickline_line> lines;
    std::optional<tickline_party> party;
    std::vector<const char*> levels;
    std::optional<tickline_results> results;
    std::vector<tickline_standing> standings;

private:
    void copy_results(const RoundResults& from);

    RoomState room_;
    std::vector<tickline_member> ranked_;
};

tickline_member member_of(const RosterEntry& entry);

static_assert(no_slot == no_entity);
constexpr std::int32_t or_none(std::uint16_t slot_or_id) {
    return slot_or_id == no_slot ? std::int32_t{TICKLINE_NONE} : slot_or_id;
}

// For checking that a constant of the C header is that of the engine.
constexpr bool same(auto ours, auto theirs) {
    return static_cast<int>(ours) == static_cast<int>(theirs);
}

}  // namespace tickline
