#pragma once

// The window's own pages, each as the cells that it shows.

#include <set>

#include "client/client.hpp"
#include "render-client/bindings.hpp"
#include "render-client/cell.hpp"

namespace tickline::render {

// What the menus show of a room. It is a copy, so it outlasts an outage.
struct RoomView {
    bool joined = false;
    std::string name = {};
    Slot slot = no_slot;
    std::string level = {};
    std::string title = {};
    std::string description = {};
    std::string help = {};
    InputLayout input = {};
    std::vector<RosterEntry> roster = {};
    std::vector<Widget> widgets = {};
    std::deque<FeedLine> lines = {};
    std::optional<PartyInfo> party = {};
    std::set<std::string> muted = {};

    void copy(const ClientRoom& session, const RoomState& state);  // All but `muted`.

    [[nodiscard]] RosterEntry self() const;
    [[nodiscard]] bool gathering() const { return party && party->gathering; }
    [[nodiscard]] bool may_chat() const { return joined && !(party && party->chat_off); }
    [[nodiscard]] bool has_buttons() const;  // Of the game's, that can be pressed.
};

Cells game_cells(const RoomView& room);  // The widgets that are on the screen.
Cells gathering_page(const RoomView& room);
Cells main_page(const RoomView& room);
Cells players_page(const RoomView& room);
Cells removal_page(const std::string& name);
Cells levels_page(const RoomView& room);
Cells phrases_page(const RoomView& room);
Cells help_page(const RoomView& room, const Bindings& bindings);

// "[space] jump", or nothing for an action that has no key.
std::string key_hint(const Bindings& bindings, const std::string& action, const std::string& label);
// The game's buttons or a spectator's, but for those that need no telling.
std::string describe_controls(const RoomView& room, const Bindings& bindings);

}  // namespace tickline::render
