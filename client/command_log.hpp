#pragma once

#include <algorithm>
#include <deque>
#include <string>

#include "protocol/limits.hpp"

namespace tickline {

// A seat's commands, numbered so that the room takes each once. Those that it has taken are kept a
// while longer, since a room that comes back after a crash may lack its last few.
class CommandLog {
public:
    [[nodiscard]] bool add(std::string text) {
        if (end() - taken_ >= max_commands_in_flight) return false;
        texts_.push_back(std::move(text));
        if (texts_.size() > std::size_t{2} * max_commands_in_flight) {
            texts_.pop_front();
            ++first_;
        }
        return true;
    }

    void on_taken(std::uint32_t count) { taken_ = std::clamp(count, taken_, ever_sent_); }

    // A count that this log cannot have led to is another client's, or that of another seat.
    void on_welcome(std::uint32_t count) {
        if (count < first_ || count > ever_sent_) {
            texts_.erase(texts_.begin(), texts_.begin() + (taken_ - first_));
            first_ = ever_sent_ = count;
        }
        taken_ = sent_ = count;
    }

    // Calls `send(number, text)` for each that this connection has yet to carry.
    void flush(auto send) {
        for (sent_ = std::max(sent_, taken_);
             sent_ < end() && sent_ - taken_ < max_commands_in_flight; ++sent_) {
            send(sent_, texts_[sent_ - first_]);
        }
        ever_sent_ = std::max(ever_sent_, sent_);
    }

private:
    [[nodiscard]] std::uint32_t end() const {
        return first_ + static_cast<std::uint32_t>(texts_.size());
    }

    std::deque<std::string> texts_;
    std::uint32_t first_ = 0;  // The number of the oldest text. The others are counts.
    std::uint32_t taken_ = 0;
    std::uint32_t sent_ = 0;
    std::uint32_t ever_sent_ = 0;
};

}  // namespace tickline
