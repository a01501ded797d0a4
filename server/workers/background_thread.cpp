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
    thread_.start([this](Time /*now*/) {
        rung_.exchange(false);
        if (levels_wanted_.exchange(false)) duties_.refresh_levels();
        deliver();
        return never;
    });
}

BackgroundThread::~BackgroundThread() {
    thread_.stop();
    deliver();
}

RoomObserver& BackgroundThread::observer(std::size_t worker) {
    return *inboxes_.at(worker);
}

void BackgroundThread::request_levels() {
    if (!levels_wanted_.exchange(true)) ring();
}

void BackgroundThread::ring() {
    if (!rung_.exchange(true)) thread_.wake();
}

void BackgroundThread::deliver() {
    for (const auto& inbox : inboxes_) inbox->deliver();
}

}  // namespace tickline
