#include "server/rooms/input_buffer.hpp"

namespace tickline {

void InputBuffer::offer(Tick tick, const Input& input, std::uint32_t view_hash, Tick stepped) {
    if (tick <= last_tick_ || tick > stepped + depth) return;
    if (tick <= stepped) {
        last_ = input;
        last_tick_ = tick;
        repeats_ = 0;
    } else if (Pending& place = place_of(tick); place.tick != tick) {
        place = {tick, input, view_hash};
    }
}

void InputBuffer::restart() {
    pending_.fill({});
    last_tick_ = -1;
}

}  // namespace tickline
