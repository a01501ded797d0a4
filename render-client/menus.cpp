#include "render-client/menus.hpp"

#include <algorithm>
#include <sstream>

#include "render-client/standings.hpp"

namespace tickline::render {
namespace {

using Kind = Request::Kind;

Cell heading(std::string text) {
    return {.text = std::move(text), .colour = accent_colour, .scale = 2};
}

Cell note(std::string text) {
    return {.text = std::move(text), .colour = muted_colour};
}

Cell button(std::string text, Kind kind, std::string argument = {}) {
    return {.kind = Widget::Kind::button,
            .text = std::move(text),
            .request = {kind, std::move(argument)}};
}

Cell beside(Cell cell) {
    cell.beside = true;
    return cell;
}

void add_in_rows(Cells& cells, const Cells& added, std::size_t columns) {
    for (std::size_t i = 0; i < added.size(); ++i) {
        cells.push_back(i % columns == 0 ? added[i] : beside(added[i]));
    }
}

std::string readiness_of(const RosterEntry& player) {
    if (player.bot) return "bot";
    const std::string state = !player.connected ? "away" : player.ready ? "ready" : "not ready";
    return player.host ? "host, " + state : state;
}

// A line of help such as "fire (glow): ..." gives a button another name.
std::string label_of(std::string action, const std::string& help) {
    const std::size_t start = ('\n' + help).find('\n' + action + " (");
    if (start != std::string::npos) {
        const std::size_t first = start + action.size() + 2;
        const std::size_t end = help.find("):", first);
        if (end < help.find('\n', first)) return help.substr(first, end - first);
    }
    std::ranges::replace(action, '_', ' ');
    return action;
}

std::vector<std::string> actions_of(const RoomView& room) {
    if (room.slot == no_slot) return {"previous_player", "next_player"};
    return room.input.buttons;
}

// The first key, and any mouse or gamepad button.
std::string controls_of(const Bindings& bindings, const std::string& action) {
    const auto bound = bindings.find(action);
    std::string text;
    if (bound == bindings.end()) return text;
    for (const std::string& control : bound->second) {
        if (!text.empty() && !control.starts_with("mouse_") && !control.starts_with("pad_"))
            continue;
        text += (text.empty() ? "" : ", ") + control;
    }
    std::ranges::replace(text, '_', ' ');
    return text;
}

}  // namespace

void RoomView::copy(const ClientRoom& session, const RoomState& state) {
    joined = true;
    name = session.room;
    slot = session.slot;
    level = session.level;
    title = session.stage.title.empty() ? session.level : session.stage.title;
    description = session.stage.description;
    help = session.stage.help;
    input = session.input;
    roster = state.roster();
    widgets = state.widgets();
    lines = state.lines();
    party = state.party();
}

RosterEntry RoomView::self() const {
    return entry_of(slot, roster);
}

bool RoomView::has_buttons() const {
    return std::ranges::any_of(widgets, [](const Widget& widget) {
        return widget.kind == Widget::Kind::button && widget.place != Widget::Place::world &&
               !widget.command.empty();
    });
}

Cells game_cells(const RoomView& room) {
    Cells cells;
    for (const Widget& widget : room.widgets) {
        if (widget.place == Widget::Place::world) continue;
        const bool works = widget.kind == Widget::Kind::button && !widget.command.empty();
        cells.push_back({.kind = widget.kind,
                         .place = widget.place,
                         .text = widget.text,
                         .colour = widget.colour,
                         .fill = widget.fill,
                         .request = works ? Request{Kind::command, widget.command} : Request{},
                         .beside = widget.beside});
    }
    return cells;
}

Cells gathering_page(const RoomView& room) {
    constexpr std::size_t max_listed = 16;
    const RosterEntry self = room.self();
    Cells cells{heading(room.name), {.text = room.title}};
    if (!room.description.empty()) cells.push_back(note(room.description));
    cells.emplace_back();
    for (std::size_t i = 0; i < std::min(room.roster.size(), max_listed); ++i) {
        const RosterEntry& player = room.roster[i];
        const bool own = player.slot == room.slot;
        cells.push_back({.text = player.name, .colour = colour_of(player), .marked = own});
        cells.push_back({.text = readiness_of(player),
                         .colour = player.ready ? 0x86D04EFF : muted_colour,
                         .beside = true,
                         .marked = own});
    }
    if (room.roster.size() > max_listed) {
        cells.push_back(note("and " + std::to_string(room.roster.size() - max_listed) + " more"));
    }
    cells.emplace_back();
    cells.push_back(note(room.roster.size() < 2 ? "Waiting for friends to join."
                                                : "It starts when all are ready."));
    if (room.slot == no_slot) {
        cells.push_back(button("Take a seat", Kind::take_seat));
    } else {
        cells.push_back(self.ready ? button("I am not ready", Kind::not_ready)
                                   : button("I am ready", Kind::ready));
    }
    Cells others;
    if (self.host)
        others = {button("Start now", Kind::start), button("Pick a level", Kind::list_levels)};
    others.push_back(room.may_chat() ? button("Chat", Kind::action, "chat_to_room")
                                     : button("Chat is off", Kind::none));
    others.push_back(button("Menu", Kind::action, "open_menu"));
    add_in_rows(cells, others, 2);
    return cells;
}

Cells main_page(const RoomView& room) {
    Cells entries;
    const auto add = [&](bool applies, Cell cell) {
        if (applies) entries.push_back(std::move(cell));
    };
    const bool hosts = room.party && room.self().host;
    add(room.joined && room.slot == no_slot, button("Take a seat", Kind::take_seat));
    add(room.has_buttons(), button("The game's buttons", Kind::action, "game_buttons"));
    add(room.may_chat(), button("Chat", Kind::action, "chat_to_room"));
    add(room.may_chat(), button("Quick phrases", Kind::action, "quick_phrases"));
    add(room.joined, button("Players", Kind::list_players));
    add(room.joined, button("Help", Kind::action, "help"));
    add(true, button("Sound on or off", Kind::action, "mute"));
    add(true, button("Full screen", Kind::action, "fullscreen"));
    add(hosts, button(room.gathering() ? "Start now" : "Restart the match", Kind::start));
    add(hosts,
        button(room.gathering() ? "Pick a level" : "Pick the next level", Kind::list_levels));
    add(hosts, room.may_chat() ? button("Turn chat off", Kind::chat_off)
                               : button("Turn chat on", Kind::chat_on));

    Cells cells{heading("Menu")};
    if (room.party && !room.party->next_level.empty()) {
        cells.push_back(note("Next level: " + room.party->next_level));
    }
    cells.push_back(button("Back to the game", Kind::back));
    add_in_rows(cells, entries, 2);
    cells.push_back(button("Leave the match", Kind::action, "quit"));
    return cells;
}

Cells players_page(const RoomView& room) {
    Cells cells{heading("Players"), button("Back", Kind::back)};
    const auto add = [&](const std::string& name, Colour colour) {
        cells.push_back({.text = name, .colour = colour});
        cells.push_back(beside(room.muted.contains(name) ? button("Unmute", Kind::unmute, name)
                                                         : button("Mute", Kind::mute, name)));
    };
    const bool hosts = room.self().host;
    std::set<std::string> unseated = room.muted;  // Spectators, and those who have left.
    for (const FeedLine& line : room.lines) unseated.insert(line.speaker);
    unseated.erase("");
    for (const RosterEntry& player : room.roster) {
        unseated.erase(player.name);
        if (player.bot || player.slot == room.slot) continue;
        add(player.name, colour_of(player));
        if (hosts) cells.push_back(beside(button("Remove", Kind::confirm_removal, player.name)));
    }
    for (const std::string& name : unseated) add(name, muted_colour);
    if (cells.size() == 2) cells.push_back(note("No other person is here."));
    return cells;
}

Cells removal_page(const std::string& name) {
    return {{.text = "Remove " + name + "?"},
            note("They cannot come back to this room."),
            button("No", Kind::back),
            beside(button("Remove", Kind::remove, name))};
}

Cells levels_page(const RoomView& room) {
    Cells cells{heading(room.gathering() ? "Level" : "Next level"), button("Back", Kind::back)};
    if (!room.party) return cells;
    const std::string& picked = room.gathering() ? room.level : room.party->next_level;
    Cells levels;
    if (!room.gathering()) levels.push_back(button("As the game goes", Kind::pick_level));
    for (const std::string& level : room.party->levels) {
        levels.push_back(button(level, Kind::pick_level, level));
    }
    for (Cell& level : levels) level.colour = level.request.text == picked ? accent_colour : white;
    add_in_rows(cells, levels, 2);
    return cells;
}

Cells phrases_page(const RoomView& room) {
    Cells cells{heading("Say"), button("Back", Kind::back)};
    const auto add = [&](Kind kind, std::initializer_list<const char*> phrases) {
        Cells buttons;
        for (const char* phrase : phrases) buttons.push_back(button(phrase, kind, phrase));
        add_in_rows(cells, buttons, 3);
    };
    add(Kind::chat, {"Hello!", "Ready?", "One moment", "Yes", "No", "Thanks!", "Nice one!",
                     "Good game", "One more?"});
    if (room.self().team.name.empty()) return cells;
    cells.push_back(note("To your team"));
    add(Kind::team_chat, {"Help!", "Follow me", "On my way", "Attack!", "Defend!", "Look out!"});
    return cells;
}

Cells help_page(const RoomView& room, const Bindings& bindings) {
    Cells cells{heading(room.title)};
    if (!room.description.empty()) cells.push_back(note(room.description));
    std::istringstream help{room.help};
    for (std::string line; std::getline(help, line);) cells.push_back({.text = line});
    cells.emplace_back();

    std::vector<std::string> actions = actions_of(room);
    // The direction keys are listed only if someone has changed them.
    std::erase_if(actions, [&](const std::string& action) {
        return controls_of(bindings, action) == action;
    });
    actions.insert(actions.end(), {"game_buttons", "players", "chat_to_room", "chat_to_team",
                                   "quick_phrases", "open_menu"});
    Cells keys;
    if (room.slot != no_slot && controls_of(bindings, "left") == "left") {
        keys = {{.text = "move", .colour = accent_colour}, note("arrows, stick")};
    }
    for (const std::string& action : actions) {
        if (controls_of(bindings, action).empty()) continue;
        keys.push_back({.text = label_of(action, room.help), .colour = accent_colour});
        keys.push_back(note(controls_of(bindings, action)));
    }
    add_in_rows(cells, keys, 4);
    cells.push_back(button("Back", Kind::back));
    return cells;
}

std::string key_hint(const Bindings& bindings, const std::string& action,
                     const std::string& label) {
    const std::string controls = controls_of(bindings, action);
    return controls.empty() ? "" : '[' + controls.substr(0, controls.find(',')) + "] " + label;
}

std::string describe_controls(const RoomView& room, const Bindings& bindings) {
    std::string text;
    for (const std::string& action : actions_of(room)) {
        // That the key "left" goes left needs no telling.
        const std::string hint = key_hint(bindings, action, label_of(action, room.help));
        if (hint.empty() || hint.starts_with('[' + action + ']')) continue;
        text += text.empty() ? hint : "    " + hint;
    }
    return text;
}

}  // namespace tickline::render
