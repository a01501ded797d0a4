#include "server/workers/background_thread.hpp"

#include <boost/lockfree/spsc_queue.hpp>

namespace tickline {

class BackgroundThread::Inbox final : public RoomObserver {
public:
    explicit Inbox(BackgroundThread& background) : background_(background) {}

    void on_event(RoomEvent event) override {
        if (queue_.write_available() == 0) {
            ++background_.dropped_events_;
            return;
        }
        queue_.push(new RoomEvent(std::move(event)));
        background_.ring();
    }

    void deliver() {
        queue_.consume_all([&](RoomEvent* queued) {
            const std::unique_ptr<RoomEvent> event{queued};
            background_.duties_.on_event(*event);
        });
    }

private:
    BackgroundThread& background_;
    boost::lockfree::spsc_queue<RoomEvent*> queue_{max_queued_events};
};

BackgroundThread::BackgroundThread(std::size_t workers, Duties duties)
    : duties_(std::move(duties)) {
    for (std::size_t i = 0; i < workers; ++i) inboxes_.push_back(std::make_unique<Inbox>(*this));
    thread_ = std::thread([this] { run(); });
}

BackgroundThread::~BackgroundThread() {
    closing_ = true;
    ring();
    thread_.join();
}

RoomObserver& BackgroundThread::observer(std::size_t worker) {
    return *inboxes_.at(worker);
}

void BackgroundThread::request_levels() {
    if (!levels_wanted_.exchange(true)) ring();
}

void BackgroundThread::ring() {
    if (rung_.exchange(1) == 0) rung_.notify_one();
}

void BackgroundThread::run() {
    for (bool last_round = false; !last_round;) {
        rung_.wait(0);
        rung_.exchange(0);
        last_round = closing_;
        if (levels_wanted_.exchange(false) && !last_round) duties_.refresh_levels();
        for (const auto& inbox : inboxes_) inbox->deliver();
    }
}

}  // namespace tickline
