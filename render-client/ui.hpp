#pragma once

#include <map>

#include "render-client/chat_line.hpp"
#include "render-client/controls.hpp"
#include "render-client/menus.hpp"
#include "render-client/screen.hpp"

namespace tickline::render {

// Decides what each of the window's events is for: the game, a menu, a button on the screen or the
// chat. While a page is open or a message is typed, the game gets nothing.
class Ui {
public:
    explicit Ui(Bindings chosen) : controls_(std::move(chosen)) {}

    void follow(RoomView room, Time now);  // Keeps its own `muted`.
    // `targets` are the buttons in the picture that is on the screen.
    std::vector<Request> handle(const sf::Event& event, std::span<const Target> targets);

    [[nodiscard]] Input input(const Viewport& viewport) const { return controls_.input(viewport); }
    [[nodiscard]] Extras extras(Time now) const;
    [[nodiscard]] bool typing() const { return chat_.has_value(); }
    [[nodiscard]] const RoomView& room() const { return room_; }
    [[nodiscard]] const Bindings& bindings() const { return controls_.bindings(); }

private:
    enum class Page : std::uint8_t { main, players, removal, levels, phrases, help, game_buttons };

    // It follows its button when others come or go, and keeps its place when the button changes.
    struct Focus {
        std::size_t index = 0;  // Among the cells that can be pressed.
        Request request = {};
    };
    struct OpenPage {
        Page page;
        Focus behind;
    };

    [[nodiscard]] bool shows(Page page) const;
    [[nodiscard]] bool takes_keys() const { return !pages_.empty() || room_.gathering(); }
    [[nodiscard]] Cells cells() const;
    [[nodiscard]] std::vector<FeedLine> feed(Time now) const;
    [[nodiscard]] std::string hint() const;

    void type(const sf::Event& event);
    bool point(const sf::Event& event, std::span<const Target> targets);
    bool steer(const std::string& control);
    void move_focus(int step, bool by_rows);
    void find_focus();
    void act(const std::string& action);
    void press(const Request& request);
    void toggle(Page page);
    void back();
    void close_pages();

    Controls controls_;
    RoomView room_;
    std::map<std::uint64_t, Time> arrivals_;  // Of the feed's lines, by number.
    std::vector<OpenPage> pages_;             // The last is shown.
    std::string to_remove_;
    Focus focus_;
    bool wheeled_ = false;  // Through the game's buttons, which then show their focus.
    std::optional<ChatLine> chat_;
    std::vector<Request> requests_;  // Of the event that is being handled.
};

}  // namespace tickline::render
