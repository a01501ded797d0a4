#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tickline {

// Which thread has, or is to get, the room of a name. Any thread may ask, and none takes a lock.
//
// A name stays with its thread while anything holds it: the room, a reservation, a forwarding, or a
// join or other work on its way there. A name that nothing holds goes to the least loaded thread.
class RoomPlacement {
    struct Entry {
        std::uint32_t thread = 0;
        std::uint32_t holds = 0;
    };

public:
    // It must not outlive the RoomPlacement.
    class Hold {
    public:
        Hold() = default;
        Hold(const Hold& other);
        Hold(Hold&& other) noexcept { swap(other); }
        Hold& operator=(Hold other) noexcept {
            swap(other);
            return *this;
        }
        ~Hold();

        explicit operator bool() const { return entry_ != nullptr; }
        [[nodiscard]] std::size_t thread() const { return entry_->load().thread; }

    private:
        friend RoomPlacement;
        Hold(RoomPlacement& placement, std::atomic<Entry>& entry)
            : placement_(&placement), entry_(&entry) {}
        void swap(Hold& other) noexcept {
            std::swap(placement_, other.placement_);
            std::swap(entry_, other.entry_);
        }

        RoomPlacement* placement_ = nullptr;
        std::atomic<Entry>* entry_ = nullptr;
    };

    // What a thread says of itself.
    struct ThreadLoad {
        std::atomic<double> share_of_core{0};
        std::atomic<bool> overloaded{false};
        std::atomic<std::int32_t> forwardings{0};  // They hold a name and cost nothing.
    };

    explicit RoomPlacement(std::size_t threads);

    [[nodiscard]] Hold hold(std::string_view room);
    [[nodiscard]] ThreadLoad& load_of(std::size_t thread) { return threads_.at(thread).load; }

private:
    struct Thread {
        ThreadLoad load;
        std::atomic<std::int32_t> names{0};

        [[nodiscard]] double rooms() const;
    };

    [[nodiscard]] std::uint32_t least_loaded() const;

    std::vector<Thread> threads_;
    // By the hash of name_key(). The rare two names that share an entry share its thread.
    std::vector<std::atomic<Entry>> entries_;
};

}  // namespace tickline
