#pragma once

#include <atomic>
#include <memory>
#include <utility>

namespace tickline {

// Items from any thread for one, without a lock: senders push on a stack, and the owner takes the
// whole stack at once.
template <class Item>
class Mailbox {
public:
    Mailbox() = default;
    ~Mailbox() {
        take_all([](const Item&) {});
    }
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;

    // True if it was empty, so that the owner has to be woken.
    bool push(Item item) {
        auto* letter = new Letter{std::move(item), nullptr};
        Letter* before = newest_.load();
        do {
            letter->next = before;
        } while (!newest_.compare_exchange_weak(before, letter));
        return before == nullptr;
    }

    // Oldest first. What is pushed meanwhile waits for the next call.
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
            visit(letter->item);
        }
    }

private:
    struct Letter {
        Item item;
        Letter* next;
    };

    std::atomic<Letter*> newest_{nullptr};
};

}  // namespace tickline
