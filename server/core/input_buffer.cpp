#include "server/core/input_buffer.hpp"

namespace tickline {

void InputBuffer::offer(Tick tick, Input input, std::uint32_t view_hash, Tick stepped) {
    if (tick <= last_tick_ || tick > stepped + depth) return;
    if (tick <= stepped) {
        last_ = input;
        last_tick_ = tick;
        repeats_ = 0;
    } else if (Pending& place = place_of(tick); place.tick != tick) {
        place = {tick, input, view_hash};
    }
}

InputBuffer::Taken InputBuffer::take(Tick tick) {
    if (const Pending& place = place_of(tick); place.tick == tick) {
        last_ = place.input;
        last_tick_ = tick;
        repeats_ = 0;
        return {last_, true, place.view_hash};
    }
    // The axes stay: a pointer that jumped to the origin would be a move of its own.
    if (++repeats_ > max_repeats) last_.buttons = 0;
    return {last_};
}

void InputBuffer::restart() {
    pending_.fill({});
    last_tick_ = -1;
}

}  // namespace tickline
