#include "server/journal/hang_watch.hpp"

#include <atomic>
#include <utility>

namespace tickline {
namespace {

struct alignas(64) StepSlot {
    std::atomic<const RoomSpec*> room{nullptr};
    std::atomic<std::uint64_t> notes{0};
};

// One for each thread that has ever run a game: the workers, and the main thread in recovery.
std::array<StepSlot, 128> step_slots;
std::atomic<std::size_t> step_slots_taken{0};
std::atomic<const JobThread*> sleeping_watch{nullptr};

struct StepLooks {
    std::array<std::uint64_t, step_slots.size()> notes{};
    std::array<int, step_slots.size()> in_same_step{};

    // False if no room has stepped since the last look.
    bool look(const std::function<void(const RoomSpec&)>& on_hang) {
        bool active = false;
        for (std::size_t i = 0; i < step_slots.size(); ++i) {
            const std::uint64_t count = step_slots[i].notes;
            const RoomSpec* room = step_slots[i].room;
            const bool moved_on = std::exchange(notes[i], count) != count;
            in_same_step[i] = room != nullptr && !moved_on ? in_same_step[i] + 1 : 0;
            if (in_same_step[i] == HangWatch::max_looks) on_hang(RoomSpec{*room});
            active = active || moved_on || room != nullptr;
        }
        return active;
    }
};

}  // namespace

HangWatch::HangWatch(std::function<void(const RoomSpec&)> on_hang) {
    thread_.start([this, on_hang = std::move(on_hang), looks = StepLooks{}](Time now) mutable {
        // Before the look, so that a step which the look misses finds it set.
        sleeping_watch = &thread_;
        if (!looks.look(on_hang)) return never;
        sleeping_watch = nullptr;
        return now + look_interval;
    });
}

HangWatch::~HangWatch() {
    thread_.stop();
    sleeping_watch = nullptr;
}

void HangWatch::note(const RoomSpec* room) {
    thread_local StepSlot& slot = step_slots[step_slots_taken++ % step_slots.size()];
    slot.room.store(room, std::memory_order_release);
    ++slot.notes;
    if (sleeping_watch == nullptr) return;
    if (const JobThread* watch = sleeping_watch.exchange(nullptr)) watch->wake();
}

}  // namespace tickline
