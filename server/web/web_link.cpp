#include "server/web/web_link.hpp"

#include <algorithm>
#include <utility>

#include "protocol/snapshot/input_message.hpp"

namespace tickline {

Bytes WebLink::Batch::message(std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : entries[index - 1].end;
    return Bytes{bytes}.subspan(start, entries[index].end - start);
}

void WebLink::Batch::clear() {
    bytes.clear();
    entries.clear();
    unreliable = 0;
}

// On the heap, the copy of a message is aligned as the room wants it.
WebLink::Work WebLink::opening(Bytes join) {
    return [self = shared_from_this(), copy = std::vector(join.begin(), join.end())](
               LinkHandler& handler, Time now) {
        self->held_by_room_ = self;
        handler.on_open(*self, copy, now);
    };
}

WebLink::Work WebLink::delivery(Bytes message) {
    return [self = shared_from_this(), copy = std::vector(message.begin(), message.end())](
               LinkHandler& handler, Time now) { self->deliver(handler, copy, now); };
}

WebLink::Work WebLink::loss() {
    return [self = shared_from_this()](LinkHandler& handler, Time now) {
        if (std::exchange(self->held_by_room_, nullptr)) handler.on_lost(*self, now);
    };
}

void WebLink::deliver(LinkHandler& handler, Bytes message, Time now) {
    if (!held_by_room_) return;
    if (is_input_message(message)) {
        handler.on_unreliable(*this, message, now);
    } else {
        handler.on_reliable(*this, message, now);
    }
}

void WebLink::fill(const auto& change) {
    change(*DoubleBuffer<Batch>::Filling{batches_});
    has_news_ = true;
    wake_();
}

void WebLink::queue(Bytes message, bool unreliable) {
    if (overflowed_) return;
    largest_message_ = std::max(largest_message_, message.size());
    fill([&](Batch& batch) {
        if (batch.bytes.size() + message.size() > max_queued_bytes + (2 * largest_message_)) {
            overflowed_ = true;
            return;
        }
        batch.bytes.insert(batch.bytes.end(), message.begin(), message.end());
        batch.entries.push_back({batch.bytes.size(), !unreliable});
        if (!unreliable) return;
        ++batch.unreliable;
        ++unwritten_;
    });
}

void WebLink::close() {
    const auto held = std::move(held_by_room_);
    fill([](Batch& batch) { batch.last = true; });
}

const WebLink::Batch* WebLink::take() {
    unwritten_ -= std::exchange(being_written_, 0);
    if (!has_news_.exchange(false)) return nullptr;
    // If the room is adding to its batch just now, it will wake us again.
    const Batch* batch = batches_.take();
    if (batch != nullptr) being_written_ = batch->unreliable;
    return batch;
}

}  // namespace tickline
