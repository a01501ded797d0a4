#include "server/cluster/relay.hpp"

namespace tickline {
namespace {

bool tells_something(const Batch& batch) {
    return batch.end == RoomEnd::closed ||
           std::ranges::any_of(batch.entries, [](const Batch::Entry& entry) {
               return entry.kind == Batch::Kind::milestone;
           });
}

bool is_too_far_behind(const Batch& batch) {
    return batch.ticks >= max_waiting_ticks || batch.entries.size() >= max_waiting_entries;
}

}  // namespace

Relay::Relay(std::shared_ptr<RoomBuffer> room, JournalIntake& from, JournalIntake& to)
    : room_(std::move(room)), from_(from), to_(to) {}

const Batch* Relay::collect() {
    // What is left with the room meets the limits there, and its recording gets a gap.
    if (room_has_ended_ || std::ssize(waiting_) >= max_waiting_ticks) return nullptr;
    const Batch* taken = room_->take();
    if (taken == nullptr) {
        from_.hurry(*room_);
        return nullptr;
    }
    if (taken->last) {
        room_has_ended_ = true;
        from_.retire_buffer();
    }
    if (abandoned_) return nullptr;
    unfinished_.append(*taken);
    if (!taken->last && (unfinished_.entries.empty() || unfinished_.mid_step)) return nullptr;
    ++newest_;
    return &waiting_.emplace_back(std::exchange(unfinished_, {}));
}

void Relay::release(std::uint64_t confirmed) {
    while (!waiting_.empty()) {
        const Batch& oldest = waiting_.front();
        const bool is_safe = newest_ + 1 - waiting_.size() <= confirmed || !tells_something(oldest);
        if (!is_safe || !pass_on(oldest)) return;
        waiting_.pop_front();
    }
}

bool Relay::pass_on(const Batch& batch) {
    if (!written_) {
        auto buffer = std::make_shared<RoomBuffer>(room_);
        if (!to_.admit(buffer)) return false;
        written_ = std::move(buffer);
    }
    {
        const RoomBuffer::Filling filling{*written_};
        if (is_too_far_behind(*filling) && !batch.last) return false;
        if (batch.last) to_.note_end();
        filling->append(batch);
    }
    passed_last_ = batch.last;
    if (batch.last || tells_something(batch)) to_.hurry(*written_);
    return true;
}

void Relay::abandon(RoomEnd end) {
    abandoned_ = true;
    waiting_.clear();
    if (!written_ || passed_last_) return;
    Batch last;
    last.last = true;
    last.end = end;
    pass_on(last);
}

}  // namespace tickline
