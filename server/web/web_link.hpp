#pragma once

// The hand-off between a room's thread and the thread that runs a WebSocket.

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "base/double_buffer.hpp"
#include "protocol/link.hpp"

namespace tickline {

// The room fills one batch while the socket writes the other, so neither ever waits.
class WebLink final : public Link, public std::enable_shared_from_this<WebLink> {
public:
    static constexpr std::size_t max_queued_bytes = 4 << 20;  // Beside two of the largest message.

    struct Batch {
        struct Entry {
            std::size_t end;  // In `bytes`.
            bool reliable;
        };
        std::vector<std::uint8_t> bytes;
        std::vector<Entry> entries;
        std::size_t unreliable = 0;
        bool last = false;  // The room has closed the link.

        [[nodiscard]] Bytes message(std::size_t index) const;
        void clear();
    };

    // `wake` is called on the room's thread when there is something to take, and must not block.
    WebLink(Address peer, std::function<void()> wake) : peer_(peer), wake_(std::move(wake)) {}

    // Work to post to the room's thread. What arrives after the room has closed the link is
    // dropped.
    using Work = std::function<void(LinkHandler& handler, Time now)>;
    Work opening(Bytes join);
    Work delivery(Bytes message);
    Work loss();

    void send_reliable(Bytes message) override { queue(message, false); }
    void send_unreliable(Bytes message) override { queue(message, true); }
    void close() override;
    [[nodiscard]] Address peer() const override { return peer_; }
    [[nodiscard]] bool backed_up() const override { return stalled || unwritten_ > 0; }

    // On the socket's thread. Null if nothing waits. The batch that was taken before counts as
    // written from now on.
    const Batch* take();
    [[nodiscard]] bool overflowed() const { return overflowed_; }

    std::atomic<bool> stalled{false};  // The client is not keeping up with what has been written.

private:
    void deliver(LinkHandler& handler, Bytes message, Time now);
    void queue(Bytes message, bool unreliable);
    void fill(const auto& change);

    Address peer_;
    std::function<void()> wake_;
    std::shared_ptr<WebLink> held_by_room_;

    std::size_t largest_message_ = 0;
    DoubleBuffer<Batch> batches_;
    std::size_t being_written_ = 0;  // Unreliable messages of the batch that was taken last.
    std::atomic<bool> has_news_{false};
    std::atomic<bool> overflowed_{false};
    std::atomic<std::size_t> unwritten_{0};  // Unreliable messages.
};

}  // namespace tickline
