#pragma once

#include <algorithm>
#include <vector>

#include "tickline/state.hpp"

namespace tickline::message_fuzz {

using Buffer = std::vector<std::uint8_t>;

// The input as a supply of choices, which are all zero once it has run out.
class Choices {
public:
    explicit Choices(Bytes input) : in_(input) {}

    template <class T = std::uint8_t>
    T take() {
        T value{};
        in_(value);
        return value;
    }
    [[nodiscard]] bool left() const { return in_.ok(); }

private:
    StateReader in_;
};

inline void damage(Buffer& message, Choices& choices) {
    enum Kind : std::uint8_t { overwrite = 1, add, cut, replace, kinds };
    const unsigned choice = choices.take();
    const unsigned kind = choice % kinds;
    if (kind == 0 || message.empty()) return;
    const std::size_t place = choices.take<std::uint16_t>() % message.size();
    const std::size_t count = 1 + (choice / kinds % 8);
    if (kind == cut) message.resize(place);
    if (kind == add) message[place] = static_cast<std::uint8_t>(message[place] + choices.take());
    if (kind == overwrite) {
        for (std::size_t i = place; i < std::min(place + count, message.size()); ++i) {
            message[i] = choices.take();
        }
    }
    if (kind == replace) {
        message.resize(count * 8);
        for (std::uint8_t& byte : message) byte = choices.take();
    }
}

}  // namespace tickline::message_fuzz
