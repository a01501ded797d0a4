#include "render-client/ui.hpp"

#include <algorithm>

namespace tickline::render {
namespace {

using Kind = Request::Kind;

struct Spot {
    Request request;
    int row = 0;
    int column = 0;
};

std::vector<Spot> pressable_in(const Cells& cells) {
    std::vector<Spot> spots;
    int row = 0;
    int column = 0;
    for (const Cell& cell : cells) {
        column = cell.beside ? column + 1 : 0;
        row += cell.beside ? 0 : 1;
        if (cell.pressable()) spots.push_back({cell.request, row, column});
    }
    return spots;
}

bool among(const std::string& control, std::initializer_list<std::string_view> controls) {
    return std::ranges::find(controls, control) != controls.end();
}

}  // namespace

void Ui::follow(RoomView room, Time now) {
    if (room.input != room_.input) controls_.set_layout(room.input);
    const bool gathered = room_.gathering();
    room.muted = std::move(room_.muted);
    room_ = std::move(room);
    if (room_.gathering() != gathered) {
        pages_.clear();  // Nobody is to miss the start behind a menu.
        focus_ = {};
    }
    if (!room_.has_buttons()) {
        wheeled_ = false;
        if (shows(Page::game_buttons)) close_pages();
    }
    find_focus();
    controls_.set_suspended(typing() || takes_keys());

    for (const FeedLine& line : room_.lines) arrivals_.emplace(line.number, now);
    while (arrivals_.size() > 2 * RoomState::kept_lines) arrivals_.erase(arrivals_.begin());
}

std::vector<Request> Ui::handle(const sf::Event& event, std::span<const Target> targets) {
    const std::vector<std::string> actions = controls_.handle(event);
    const std::string& control = controls_.just_pressed();
    if (typing()) {
        type(event);
    } else if (!takes_keys() || !steer(control)) {
        if (!point(event, targets)) {
            for (const std::string& action : actions) act(action);
        }
    }
    find_focus();
    controls_.set_suspended(typing() || takes_keys());
    return std::exchange(requests_, {});
}

void Ui::type(const sf::Event& event) {
    const std::string& control = controls_.just_pressed();
    chat_->handle(event);
    if (control == "tab" && !room_.self().team.name.empty()) chat_->switch_audience();
    if (control == "enter" && chat_->message().kind != Kind::none) {
        requests_.push_back(chat_->message());
    }
    if (among(control, {"enter", "escape", "pad_1", "pad_7", "mouse_left"})) chat_.reset();
}

// True if a button has taken the event.
bool Ui::point(const sf::Event& event, std::span<const Target> targets) {
    const auto under = std::ranges::find_if(
        targets, [&](const Target& target) { return target.area.contains(controls_.pointer()); });
    if (event.type == sf::Event::MouseWheelScrolled && (takes_keys() || under != targets.end())) {
        wheeled_ = !takes_keys();
        move_focus(event.mouseWheelScroll.delta > 0 ? -1 : 1, true);
    }
    if (controls_.just_pressed() != "mouse_left" || under == targets.end()) return false;
    controls_.swallow("mouse_left");  // A click on a button is no shot.
    press(under->request);
    return true;
}

// These keys are fixed, so that no binding can lock a player out of a menu.
bool Ui::steer(const std::string& control) {
    if (among(control, {"up", "w", "dpad_up", "stick_up"})) {
        move_focus(-1, true);
    } else if (among(control, {"down", "s", "dpad_down", "stick_down"})) {
        move_focus(1, true);
    } else if (among(control, {"left", "a", "dpad_left", "stick_left"})) {
        move_focus(-1, false);
    } else if (among(control, {"right", "d", "dpad_right", "stick_right"})) {
        move_focus(1, false);
    } else if (among(control, {"enter", "space", "pad_0"})) {
        press(Request{focus_.request});
    } else if (among(control, {"escape", "pad_1"}) && !pages_.empty()) {
        back();
    } else {
        return false;
    }
    return true;
}

void Ui::move_focus(int step, bool by_rows) {
    const std::vector<Spot> spots = pressable_in(cells());
    if (spots.empty()) return;
    const auto next = [&](std::size_t i) {
        return (i + (step > 0 ? 1 : spots.size() - 1)) % spots.size();
    };
    const std::size_t start = std::min(focus_.index, spots.size() - 1);
    const auto offset = [&](std::size_t i) {
        return std::abs(spots[i].column - spots[start].column);
    };
    std::size_t to = next(start);
    if (by_rows && spots.front().row != spots.back().row) {
        while (spots[to].row == spots[start].row) to = next(to);
        while (spots[next(to)].row == spots[to].row && offset(next(to)) < offset(to)) to = next(to);
    }
    focus_ = {to, spots[to].request};
}

void Ui::find_focus() {
    if (!takes_keys() && !wheeled_) return;
    const std::vector<Spot> spots = pressable_in(cells());
    if (spots.empty()) {
        focus_ = {};
        return;
    }
    std::size_t index = std::min(focus_.index, spots.size() - 1);
    const auto same = std::ranges::find(spots, focus_.request, &Spot::request);
    if (spots[index].request != focus_.request && same != spots.end()) {
        index = static_cast<std::size_t>(same - spots.begin());
    }
    focus_ = {index, spots[index].request};
}

void Ui::act(const std::string& action) {
    const bool to_team = action == "chat_to_team";
    if (action == "open_menu") {
        toggle(Page::main);
    } else if (action == "help") {
        if (room_.joined) toggle(Page::help);
    } else if (action == "quick_phrases") {
        if (room_.joined) toggle(Page::phrases);
    } else if (action == "game_buttons") {
        if (room_.has_buttons()) toggle(Page::game_buttons);
    } else if (action == "chat_to_room" || to_team) {
        if (!room_.joined) return;
        close_pages();
        chat_.emplace(to_team && !room_.self().team.name.empty());
    } else {
        requests_.push_back({Kind::action, action});
    }
}

void Ui::press(const Request& request) {
    switch (request.kind) {
        case Kind::none:
            return;
        case Kind::action:
            return act(request.text);
        case Kind::back:
            return back();
        case Kind::list_players:
            return toggle(Page::players);
        case Kind::list_levels:
            return toggle(Page::levels);
        case Kind::confirm_removal:
            to_remove_ = request.text;
            return toggle(Page::removal);
        case Kind::mute:
            room_.muted.insert(request.text);
            break;
        case Kind::unmute:
            room_.muted.erase(request.text);
            break;
        case Kind::remove:
        case Kind::pick_level:
            back();
            break;
        case Kind::chat_on:
        case Kind::chat_off:
            break;
        default:
            close_pages();
    }
    requests_.push_back(request);
}

bool Ui::shows(Page page) const {
    return !pages_.empty() && pages_.back().page == page;
}

// A page that is open already is closed, with all that were opened from it.
void Ui::toggle(Page page) {
    const auto is_open = [&] { return std::ranges::count(pages_, page, &OpenPage::page) != 0; };
    if (!is_open()) return pages_.push_back({page, std::exchange(focus_, {})});
    while (is_open()) back();
}

void Ui::back() {
    if (pages_.empty()) return;
    focus_ = pages_.back().behind;
    pages_.pop_back();
}

void Ui::close_pages() {
    while (!pages_.empty()) back();
}

Cells Ui::cells() const {
    if (pages_.empty()) return room_.gathering() ? gathering_page(room_) : game_cells(room_);
    switch (pages_.back().page) {
        case Page::main:
            return main_page(room_);
        case Page::players:
            return players_page(room_);
        case Page::removal:
            return removal_page(to_remove_);
        case Page::levels:
            return levels_page(room_);
        case Page::phrases:
            return phrases_page(room_);
        case Page::help:
            return help_page(room_, bindings());
        case Page::game_buttons:
            break;
    }
    return game_cells(room_);
}

// In play it shows only what is new, to leave the game in sight.
std::vector<FeedLine> Ui::feed(Time now) const {
    using namespace std::chrono_literals;
    const bool reading = typing() || room_.gathering();
    const std::size_t most = reading ? 12 : 4;
    std::vector<FeedLine> lines;
    for (const FeedLine& line : room_.lines) {
        const auto arrival = arrivals_.find(line.number);
        const Duration stay = line.kind == FeedLine::Kind::remark ? 5s : 10s;
        if (reading || (arrival != arrivals_.end() && now < arrival->second + stay)) {
            lines.push_back(line);
        }
    }
    // A burst of the game's remarks must not push out what a person has said.
    while (lines.size() > most) {
        const auto remark = std::ranges::find(lines.begin(), lines.end() - 1,
                                              FeedLine::Kind::remark, &FeedLine::kind);
        lines.erase(remark != lines.end() - 1 ? remark : lines.begin());
    }
    return lines;
}

std::string Ui::hint() const {
    if (typing()) return room_.self().team.name.empty() ? "[enter] send" : "[tab] all or team";
    if (!pages_.empty()) return "[escape] back";
    if (room_.has_buttons()) return key_hint(bindings(), "game_buttons", "buttons");
    if (room_.joined && room_.slot == no_slot)
        return key_hint(bindings(), "open_menu", "take a seat");
    return {};
}

Extras Ui::extras(Time now) const {
    Extras extras{.player_table = controls_.holds("players"),
                  .cells = cells(),
                  .menu = takes_keys() && !shows(Page::game_buttons),
                  .pointer = controls_.pointer(),
                  .widgets = room_.widgets,
                  .feed = feed(now),
                  .feed_lines = typing() || (room_.gathering() && pages_.empty()) ? 4 : 0};
    if ((takes_keys() || wheeled_) && !typing()) extras.focus = focus_.index;
    if (chat_) extras.cells.push_back(chat_->cell());
    const bool offers_help = room_.joined && !typing() && pages_.empty();
    for (std::string text : {hint(), offers_help ? key_hint(bindings(), "help", "help") : ""}) {
        if (text.empty()) continue;
        extras.cells.push_back({.place = Widget::Place::bottom_right,
                                .text = std::move(text),
                                .colour = muted_colour,
                                .bare = true});
    }
    return extras;
}

}  // namespace tickline::render
