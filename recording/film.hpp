#pragma once

// A replay as somebody watches it, in the protocol's own tables. A browser's module makes films for
// its page. The server makes them where the state itself must not leave it.

#include <optional>
#include <vector>

#include "protocol/wire.hpp"
#include "recording/replay.hpp"

namespace tickline {

// Whether the game may show one player what it keeps from another.
inline bool keeps_secrets(const GameType& game) {
    return game.has_secrets || game.has_widgets;
}

struct Sight {
    Slot follows = no_slot;  // While nobody has that slot, the first player.
    bool reveals = false;    // Shows also what was hidden from that player.
    // If set, overrides both: no more than the player of this join id was shown, and while that one
    // was not there, a spectator.
    std::optional<std::uint64_t> only = {};
};

// Takes `replay` on to `last`. The result is a series of messages, each behind its size as a
// little-endian u32. A tick is the whole Roster and all Widgets, if they are the first or have
// changed, its Lines and its RoundOver, and then a FullSnapshot whose epoch names its stage.
std::vector<std::uint8_t> make_film(Replay& replay, Tick last, const Sight& sight);

// A Welcome with the stage that `replay` stands on, its tiles unpacked.
std::vector<std::uint8_t> film_stage(const Replay& replay);

// Everyone who is in the world.
wire::RosterT roster_of(const Replay& replay);
// What `reader`, or as no_slot a spectator, has over the scene `shown`. No button sends anything.
std::vector<Widget> widgets_of(const Simulation& world, Slot reader, const Scene& shown);
bool is_addressed(const Audience& audience, const Simulation& world, Slot reader);
wire::LineT line_of(const Remark& remark);

}  // namespace tickline
