#include "server/journal/hang_watch.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace tickline {
namespace {

struct alignas(64) StepSlot {
    std::atomic<const RoomSpec*> room{nullptr};
    std::atomic<std::uint64_t> notes{0};
};

// One for each thread that has ever run a game: the workers, and the main thread in recovery.
std::array<StepSlot, 128> step_slots;
std::atomic<std::size_t> step_slots_taken{0};
std::atomic<bool> watch_asleep{false};

void wake_watch() {
    if (watch_asleep && watch_asleep.exchange(false)) watch_asleep.notify_one();
}

void watch_steps(const std::stop_token& stop, const std::function<void(const RoomSpec&)>& on_hang) {
    std::array<std::uint64_t, step_slots.size()> notes{};
    std::array<int, step_slots.size()> looks{};
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any pause;
    while (true) {
        // Before the look, so that a step which the look misses finds it set.
        watch_asleep = true;
        if (stop.stop_requested()) return;
        bool active = false;
        for (std::size_t i = 0; i < step_slots.size(); ++i) {
            const std::uint64_t count = step_slots[i].notes;
            const RoomSpec* room = step_slots[i].room;
            const bool moved_on = std::exchange(notes[i], count) != count;
            looks[i] = room != nullptr && !moved_on ? looks[i] + 1 : 0;
            if (looks[i] == HangWatch::max_looks) on_hang(RoomSpec{*room});
            active = active || moved_on || room != nullptr;
        }
        if (active) watch_asleep = false;
        watch_asleep.wait(true);
        pause.wait_for(lock, stop, HangWatch::look_interval, [] { return false; });
    }
}

}  // namespace

HangWatch::HangWatch(std::function<void(const RoomSpec&)> on_hang)
    : thread_([on_hang = std::move(on_hang)](const std::stop_token& stop) {
          watch_steps(stop, on_hang);
      }) {}

HangWatch::~HangWatch() {
    thread_.request_stop();
    wake_watch();
}

void HangWatch::note(const RoomSpec* room) {
    thread_local StepSlot& slot = step_slots[step_slots_taken++ % step_slots.size()];
    slot.room.store(room, std::memory_order_release);
    ++slot.notes;
    wake_watch();
}

}  // namespace tickline
