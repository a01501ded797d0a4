#include "server/web/web_link.hpp"

#include "protocol/wire.hpp"

namespace tickline {

Bytes WebLink::Batch::message(std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : ends[index - 1];
    return Bytes{bytes}.subspan(start, ends[index] - start);
}

void WebLink::open(LinkHandler& handler, Bytes join, Time now) {
    held_by_room_ = shared_from_this();
    handler.on_open(*this, join, now);
}

void WebLink::deliver(LinkHandler& handler, Bytes message, Time now) {
    if (!held_by_room_) return;
    const wire::Message* verified = verify_message(message);
    if (verified != nullptr && verified->body_as_Inputs() != nullptr) {
        handler.on_unreliable(*this, message, now);
    } else {
        handler.on_reliable(*this, message, now);
    }
}

void WebLink::lose(LinkHandler& handler, Time now) {
    if (const auto held = std::move(held_by_room_)) handler.on_lost(*this, now);
}

void WebLink::fill(const auto& change) {
    Batch* batch = filling_.exchange(nullptr);
    change(*batch);
    filling_ = batch;
    has_news_ = true;
    wake_();
}

void WebLink::queue(Bytes message, bool unreliable) {
    if (overflowed_) return;
    fill([&](Batch& batch) {
        if (batch.bytes.size() + message.size() > max_queued_bytes) {
            overflowed_ = true;
            return;
        }
        batch.bytes.insert(batch.bytes.end(), message.begin(), message.end());
        batch.ends.push_back(batch.bytes.size());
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
    unwritten_ -= std::exchange(writing_->unreliable, 0);
    if (!has_news_.exchange(false)) return nullptr;
    writing_->bytes.clear();
    writing_->ends.clear();
    // If the room is adding to its batch just now, it will wake us again.
    Batch* filled = filling_;
    if (filled == nullptr || !filling_.compare_exchange_strong(filled, writing_)) return nullptr;
    return writing_ = filled;
}

}  // namespace tickline
