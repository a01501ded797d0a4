// A packed grid is a stream of bits, the lowest of each byte first. It opens with the width of a
// cell in 5 bits, and goes on with runs until the grid is full:
//
//     0, COUNT, then that many cells
//     1, COUNT, DISTANCE: each cell is a copy of the one so many cells before it
//
// COUNT and DISTANCE are at least 1: n zeros, a one, and the n bits below the number's highest.
// It is a format of our own because a browser's module has no library to unpack another.

#include "tickline/tiles.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/limits.hpp"
#include "tickline/expect.hpp"

namespace tickline {

struct TileGrid::Data {
    std::vector<std::uint16_t> cells;
    std::vector<std::uint8_t> packed;
    std::uint16_t highest = 0;
};

namespace {

constexpr unsigned cell_width_bits = 5;

unsigned bits_in(std::size_t number) {
    return static_cast<unsigned>(std::bit_width(number));
}

class GridWriter {
public:
    void bits(std::size_t value, unsigned count) {
        pending_ |= (value & ((std::uint64_t{1} << count) - 1)) << held_;
        for (held_ += count; held_ >= 8; held_ -= 8, pending_ >>= 8U) {
            bytes_.push_back(static_cast<std::uint8_t>(pending_));
        }
    }
    void number(std::size_t value) {
        const unsigned below = bits_in(value) - 1;
        bits(std::size_t{1} << below, below + 1);
        bits(value, below);
    }
    std::vector<std::uint8_t> finish() {
        bits(0, 7);
        return std::move(bytes_);
    }

private:
    std::vector<std::uint8_t> bytes_;
    std::uint64_t pending_ = 0;
    unsigned held_ = 0;
};

class GridReader {
public:
    explicit GridReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    std::uint32_t bits(unsigned count) {
        for (; held_ < count; held_ += 8, ++next_) {
            if (next_ < bytes_.size()) pending_ |= std::uint64_t{bytes_[next_]} << held_;
        }
        const auto value = static_cast<std::uint32_t>(pending_ & ((std::uint64_t{1} << count) - 1));
        pending_ >>= count;
        held_ -= count;
        return value;
    }
    // 0 if there is none.
    std::size_t number() {
        for (unsigned below = 0; below < 31; ++below) {
            if (bits(1) != 0) return (1U << below) | bits(below);
        }
        return 0;
    }
    [[nodiscard]] bool finished() const { return next_ == bytes_.size(); }

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t next_ = 0;
    std::uint64_t pending_ = 0;
    unsigned held_ = 0;
};

// Tries to copy from the left, from above, and from where the next few cells were last seen.
std::vector<std::uint8_t> pack_cells(const std::vector<std::uint16_t>& grid, std::size_t columns,
                                     unsigned width) {
    const std::uint16_t* cells = grid.data();
    const std::size_t size = grid.size();
    GridWriter out;
    out.bits(width, cell_width_bits);
    std::size_t written = 0;
    const auto spell_out = [&](std::size_t end) {
        if (written == end) return;
        out.bits(0, 1);
        out.number(end - written);
        for (; written < end; ++written) out.bits(cells[written], width);
    };
    std::vector<std::size_t> last_seen(std::size_t{1} << 16U);
    for (std::size_t at = 0; at < size;) {
        std::uint32_t hash = 0;
        for (std::size_t i = at; i < at + 8 && i < size; ++i) hash = (hash + cells[i]) * 0x9E3779B1;
        const std::size_t seen = std::exchange(last_seen[hash >> 16U], at);
        std::size_t best_count = 0;
        std::size_t best_distance = 0;
        std::size_t best_saving = 0;
        for (const std::size_t distance : {std::size_t{1}, columns, at - seen}) {
            if (distance == 0 || distance > at) continue;
            std::size_t count = 0;
            while (at + count < size && cells[at + count] == cells[at + count - distance]) ++count;
            if (count == 0) continue;
            // The run itself, and about what it takes to start spelling out again.
            const std::size_t cost = (2 * (bits_in(count) + bits_in(distance))) + 6;
            if (count * width <= cost + best_saving) continue;
            best_saving = (count * width) - cost;
            best_count = count;
            best_distance = distance;
        }
        if (best_count == 0) {
            ++at;
            continue;
        }
        spell_out(at);
        out.bits(1, 1);
        out.number(best_count);
        out.number(best_distance);
        written = at += best_count;
    }
    spell_out(size);
    return out.finish();
}

bool unpack_cells(std::span<const std::uint8_t> packed, std::vector<std::uint16_t>& grid) {
    GridReader in{packed};
    const unsigned width = in.bits(cell_width_bits);
    if (width == 0 || width > 16) return false;
    std::uint16_t* cells = grid.data();
    for (std::size_t at = 0; at < grid.size();) {
        const bool copies = in.bits(1) != 0;
        const std::size_t count = in.number();
        const std::size_t distance = copies ? in.number() : 0;
        if (count == 0 || count > grid.size() - at) return false;
        if (copies && (distance == 0 || distance > at)) return false;
        for (const std::size_t end = at + count; at < end; ++at) {
            cells[at] = copies ? cells[at - distance] : static_cast<std::uint16_t>(in.bits(width));
        }
    }
    return in.finished();
}

std::uint16_t highest_of(const std::vector<std::uint16_t>& cells) {
    return cells.empty() ? std::uint16_t{0} : std::ranges::max(cells);
}

}  // namespace

TileGrid::TileGrid(std::int32_t columns, std::int32_t rows, std::vector<std::uint16_t> cells)
    : columns_(columns), rows_(rows) {
    expect(columns >= 0 && rows >= 0 && std::int64_t{columns} * rows == std::ssize(cells),
           "a grid has columns * rows cells");
    if (cells.empty()) return;
    const std::uint16_t top = highest_of(cells);
    auto bytes = pack_cells(cells, static_cast<std::size_t>(columns), std::max(1U, bits_in(top)));
    data_ = std::make_shared<const Data>(Data{std::move(cells), std::move(bytes), top});
}

std::optional<TileGrid> TileGrid::unpack(std::int32_t columns, std::int32_t rows,
                                         std::span<const std::uint8_t> packed) {
    const std::int64_t count = std::int64_t{columns} * rows;
    if (columns < 0 || rows < 0 || count > max_tile_cells) return std::nullopt;
    TileGrid grid;
    grid.columns_ = columns;
    grid.rows_ = rows;
    if (count == 0) return grid;
    std::vector<std::uint16_t> cells(static_cast<std::size_t>(count));
    if (!unpack_cells(packed, cells)) return std::nullopt;
    const std::uint16_t top = highest_of(cells);
    grid.data_ =
        std::make_shared<const Data>(Data{std::move(cells), {packed.begin(), packed.end()}, top});
    return grid;
}

std::span<const std::uint16_t> TileGrid::cells() const {
    return data_ ? data_->cells : std::span<const std::uint16_t>{};
}

std::span<const std::uint8_t> TileGrid::packed() const {
    return data_ ? data_->packed : std::span<const std::uint8_t>{};
}

std::uint16_t TileGrid::at(std::int32_t column, std::int32_t row) const {
    if (column < 0 || row < 0 || column >= columns_ || row >= rows_) return 0;
    const std::int32_t index = (row * columns_) + column;
    return data_->cells[static_cast<std::size_t>(index)];
}

std::uint16_t TileGrid::highest() const {
    return data_ ? data_->highest : std::uint16_t{0};
}

bool TileGrid::operator==(const TileGrid& other) const {
    return columns_ == other.columns_ && rows_ == other.rows_ &&
           (data_ == other.data_ || std::ranges::equal(cells(), other.cells()));
}

}  // namespace tickline
