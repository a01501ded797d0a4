#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace tickline::ship {

// Tells a pool's items apart: the cell gives the entity id, and the generation differs from that of
// the cell's previous item.
struct Handle {
    std::uint8_t cell = 0;
    std::uint8_t generation = 0;

    bool operator==(const Handle&) const = default;
    void fields(auto& visit) { visit(cell, generation); }
};

// Up to Capacity items that have a `handle`, packed in cell order and never on the heap.
// Cells are handed out in rotation, so an id rests for as long as possible before its reuse.
template <class Item, std::uint8_t Capacity>
class Pool {
public:
    static constexpr std::uint8_t capacity = Capacity;

    // False if the first `usable` cells are all taken.
    [[nodiscard]] bool add(Item item, std::uint8_t usable = Capacity) {
        for (int tried = 0; tried < Capacity; ++tried) {
            item.handle = take_next_handle();
            if (item.handle.cell >= usable) continue;
            Item* place = std::ranges::lower_bound(*this, item.handle.cell, {}, cell_of);
            if (place != end() && cell_of(*place) == item.handle.cell) continue;
            std::move_backward(place, end(), end() + 1);
            *place = item;
            ++count_;
            return true;
        }
        next_.generation = static_cast<std::uint8_t>(next_.generation - 1);  // The lap was unused.
        return false;
    }

    void remove_if(auto gone) {
        count_ = static_cast<std::uint8_t>(std::remove_if(begin(), end(), gone) - begin());
    }
    void clear() { count_ = 0; }

    [[nodiscard]] Item* begin() { return items_.data(); }
    [[nodiscard]] Item* end() { return begin() + count_; }
    [[nodiscard]] const Item* begin() const { return items_.data(); }
    [[nodiscard]] const Item* end() const { return begin() + count_; }
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] bool empty() const { return count_ == 0; }

    // Whether a loaded pool may be used.
    [[nodiscard]] bool valid(auto item_valid, std::uint8_t usable = Capacity) const {
        return count_ <= Capacity && next_.cell < Capacity &&
               std::ranges::adjacent_find(*this, std::ranges::greater_equal{}, cell_of) == end() &&
               (empty() || cell_of(end()[-1]) < usable) && std::ranges::all_of(*this, item_valid);
    }

    void fields(auto& visit) {
        visit(next_.cell, next_.generation, count_);
        for (Item& item : std::span(items_).first(std::min(count_, Capacity))) visit(item);
    }

private:
    static std::uint8_t cell_of(const Item& item) { return item.handle.cell; }

    Handle take_next_handle() {
        const Handle taken = next_;
        if (++next_.cell == Capacity) next_ = {0, static_cast<std::uint8_t>(taken.generation + 1)};
        return taken;
    }

    Handle next_;
    std::uint8_t count_ = 0;
    std::array<Item, Capacity> items_{};
};

}  // namespace tickline::ship
