#include "server/workers/office.hpp"

#include <boost/lockfree/spsc_queue.hpp>

namespace tickline {

class Office::Inbox final : public RoomObserver {
public:
    explicit Inbox(Office& office) : office_(office) {}

    void on_event(RoomEvent event) override {
        if (queue_.write_available() == 0) {
            ++office_.dropped_events_;
            return;
        }
        queue_.push(new RoomEvent(std::move(event)));
        office_.ring();
    }

    void deliver() {
        queue_.consume_all([&](RoomEvent* queued) {
            const std::unique_ptr<RoomEvent> event{queued};
            office_.duties_.on_event(*event);
        });
    }

private:
    Office& office_;
    boost::lockfree::spsc_queue<RoomEvent*> queue_{max_queued_events};
};

Office::Office(std::size_t workers, Duties duties) : duties_(std::move(duties)) {
    for (std::size_t i = 0; i < workers; ++i) inboxes_.push_back(std::make_unique<Inbox>(*this));
    thread_ = std::thread([this] { run(); });
}

Office::~Office() {
    closing_ = true;
    ring();
    thread_.join();
}

RoomObserver& Office::observer(std::size_t worker) {
    return *inboxes_.at(worker);
}

void Office::request_levels() {
    if (!levels_wanted_.exchange(true)) ring();
}

void Office::ring() {
    if (rung_.exchange(1) == 0) rung_.notify_one();
}

void Office::run() {
    for (bool last_round = false; !last_round;) {
        rung_.wait(0);
        rung_.exchange(0);
        last_round = closing_;
        if (levels_wanted_.exchange(false) && !last_round) duties_.refresh_levels();
        for (const auto& inbox : inboxes_) inbox->deliver();
    }
}

}  // namespace tickline
