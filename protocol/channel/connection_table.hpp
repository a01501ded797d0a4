#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/channel/connection.hpp"

namespace tickline::channel {

// Owns connections. An id holds its slot's index, so finding one is no search.
class ConnectionTable {
public:
    static constexpr std::size_t max_slots = std::size_t{1} << 16U;

    explicit ConnectionTable(std::size_t worker)
        : worker_(static_cast<std::uint8_t>(sealed_bit | worker)) {}

    // The id that the next insert() must carry. Nothing when the table is full.
    [[nodiscard]] std::optional<ConnectionId> next_id() const {
        if (!free_.empty()) {
            ConnectionId id = slots_[free_.back()].id;
            ++id.generation;
            return id;
        }
        if (slots_.size() == max_slots) return std::nullopt;
        return ConnectionId{.worker = worker_, .slot = static_cast<std::uint16_t>(slots_.size())};
    }

    Connection& insert(std::unique_ptr<Connection> connection) {
        const ConnectionId id = connection->id();
        if (free_.empty()) {
            slots_.emplace_back();
        } else {
            free_.pop_back();
        }
        slots_[id.slot] = {.id = id, .connection = std::move(connection)};
        return *slots_[id.slot].connection;
    }

    std::unique_ptr<Connection> remove(ConnectionId id) {
        free_.push_back(id.slot);
        return std::move(slots_[id.slot].connection);
    }

    [[nodiscard]] Connection* find(ConnectionId id) const {
        const bool known = id.slot < slots_.size() && slots_[id.slot].id == id;
        return known ? slots_[id.slot].connection.get() : nullptr;
    }

    // `visit` may remove any connection.
    template <class Visit>
    void for_each(Visit visit) const {
        for (const Slot& slot : slots_) {
            if (slot.connection) visit(*slot.connection);
        }
    }

    [[nodiscard]] std::size_t size() const { return slots_.size() - free_.size(); }

private:
    struct Slot {
        ConnectionId id;
        std::unique_ptr<Connection> connection;
    };

    std::uint8_t worker_;
    std::vector<Slot> slots_;
    std::vector<std::uint16_t> free_;
};

}  // namespace tickline::channel
