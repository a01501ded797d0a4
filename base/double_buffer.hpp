#pragma once

#include <array>
#include <atomic>

namespace tickline {

// Two batches: a room fills one while another thread empties the other. The room takes its batch
// out of the slot to add to it, and the reader swaps only while it is in, so the room never waits.
// A Batch has clear().
template <class Batch>
class DoubleBuffer {
public:
    // The room's hold on its batch.
    class Filling {
    public:
        explicit Filling(DoubleBuffer& buffer)
            : buffer_(buffer), batch_(buffer.slot_.exchange(nullptr)) {}
        ~Filling() { buffer_.slot_.store(batch_); }
        Filling(const Filling&) = delete;
        Filling& operator=(const Filling&) = delete;

        Batch& operator*() const { return *batch_; }
        Batch* operator->() const { return batch_; }

    private:
        DoubleBuffer& buffer_;
        Batch* batch_;
    };

    // For the reader. The batch is valid until the next call; null if the room is adding to it.
    const Batch* take() {
        taken_->clear();
        Batch* filled = slot_.load();
        if (filled == nullptr || !slot_.compare_exchange_strong(filled, taken_)) return nullptr;
        return taken_ = filled;
    }
    [[nodiscard]] const Batch& taken() const { return *taken_; }

private:
    std::array<Batch, 2> batches_;
    std::atomic<Batch*> slot_{batches_.data()};
    Batch* taken_ = &batches_[1];
};

}  // namespace tickline
