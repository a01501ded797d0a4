#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

#include "base/time.hpp"

namespace tickline {

// Work from any thread for one, without a lock: senders push on a stack, and the owner takes the
// whole stack at once.
class WorkMailbox {
public:
    using Work = std::function<void(Time now)>;

    WorkMailbox() = default;
    ~WorkMailbox() {
        take_all([](const Work&) {});
    }
    WorkMailbox(const WorkMailbox&) = delete;
    WorkMailbox& operator=(const WorkMailbox&) = delete;

    // True if it was empty, so that the owner has to be woken.
    bool push(Work work) {
        auto* letter = new Letter{std::move(work), nullptr};
        Letter* before = newest_.load();
        do {
            letter->next = before;
        } while (!newest_.compare_exchange_weak(before, letter));
        return before == nullptr;
    }

    // Oldest first. Work that is pushed meanwhile waits for the next call.
    template <class Visit>
    void take_all(Visit visit) {
        if (newest_.load() == nullptr) return;
        Letter* oldest = nullptr;
        for (Letter* letter = newest_.exchange(nullptr); letter != nullptr;) {
            Letter* const older = std::exchange(letter->next, oldest);
            oldest = std::exchange(letter, older);
        }
        while (oldest != nullptr) {
            const std::unique_ptr<Letter> letter{std::exchange(oldest, oldest->next)};
            visit(letter->work);
        }
    }

private:
    struct Letter {
        Work work;
        Letter* next;
    };

    std::atomic<Letter*> newest_{nullptr};
};

}  // namespace tickline
