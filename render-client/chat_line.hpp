#pragma once

#include <SFML/Window/Event.hpp>

#include "render-client/cell.hpp"

namespace tickline::render {

// A message while it is typed.
class ChatLine {
public:
    explicit ChatLine(bool to_team) : to_team_(to_team) {}

    void handle(const sf::Event& event);
    void switch_audience() { to_team_ = !to_team_; }

    [[nodiscard]] Request message() const;  // None while it is empty.
    [[nodiscard]] Cell cell() const;

private:
    [[nodiscard]] std::string text() const;

    std::u32string characters_;
    bool to_team_;
    bool opening_ = true;  // The key that opened it may yet bring its character.
};

}  // namespace tickline::render
