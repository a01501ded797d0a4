#include "render-client/chat_line.hpp"

#include <utf8.h>

#include <iterator>
#include <utility>

#include "base/plain_text.hpp"
#include "protocol/limits.hpp"

namespace tickline::render {
namespace {

bool is_plain(char32_t character) {
    constexpr char32_t last = 0x10FFFF;
    if (character > last || (character >= 0xD800 && character <= 0xDFFF)) return false;
    std::string text;
    utf8::append(character, std::back_inserter(text));
    return is_plain_text(text);
}

}  // namespace

void ChatLine::handle(const sf::Event& event) {
    if (event.type == sf::Event::KeyPressed || event.type == sf::Event::KeyReleased)
        opening_ = false;
    if (event.type == sf::Event::KeyPressed && event.key.code == sf::Keyboard::Backspace &&
        !characters_.empty()) {
        characters_.pop_back();
    }
    if (event.type != sf::Event::TextEntered || std::exchange(opening_, false)) return;
    const auto character = static_cast<char32_t>(event.text.unicode);
    if (is_plain(character) && characters_.size() < max_chat_characters) characters_ += character;
}

std::string ChatLine::text() const {
    std::string text;
    utf8::utf32to8(characters_.begin(), characters_.end(), std::back_inserter(text));
    return text;
}

Request ChatLine::message() const {
    if (characters_.empty()) return {};
    return {to_team_ ? Request::Kind::team_chat : Request::Kind::chat, text()};
}

Cell ChatLine::cell() const {
    return {.place = Widget::Place::bottom_left,
            .text = (to_team_ ? "To your team: " : "To all: ") + text() + '_',
            .colour = accent_colour};
}

}  // namespace tickline::render
