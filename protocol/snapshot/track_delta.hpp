#pragma once

// One track of an entity, coded against where it was heading.

#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/trail.hpp"

namespace tickline::snapshot {

// The values that have come up lately in a list of entities, which take a few bits to name again.
// One that is named moves up a place, and a new one takes the last.
class Guesses {
public:
    static constexpr unsigned count = 3;

    // False if the value has yet to be written.
    bool write(BitWriter& out, std::int16_t value) {
        unsigned index = count;
        for (unsigned at = count; at-- > 0;) index = values_[at] == value ? at : index;
        out.choice(index, count);
        promote(index, value);
        return index < count;
    }
    std::int16_t read(BitReader& in, const auto& read_new) {
        const unsigned index = in.choice(count);
        const auto value = index < count ? values_[index] : static_cast<std::int16_t>(read_new());
        promote(index, value);
        return value;
    }

private:
    void promote(unsigned index, std::int16_t value) {
        if (index == 0) return;
        if (index < count) values_[index] = values_[index - 1];
        values_[index - 1] = value;
    }

    std::array<std::int16_t, count> values_{0, 1, -1};
};

// For a number that is mostly 0, and else mostly 1 or -1.
void write_surprise(BitWriter& out, std::int32_t value, unsigned order);
std::int32_t read_surprise(BitReader& in, unsigned order);

struct Track {
    std::int32_t value = 0;
    Motion motion;

    bool operator==(const Track&) const = default;
};

// Where it is after `age` ticks if nothing happens to it.
Track coast(Track track, unsigned age);

// Serves one kind of track through one list of entities.
class TrackCoder {
public:
    // `stretch` is TrackTrail::ticks().
    void write(BitWriter& out, Track base, Track now, unsigned stretch, unsigned age);
    Track read(BitReader& in, Track base, unsigned age);

private:
    void write_turn(BitWriter& out, Track base, Track now, unsigned stretch, unsigned age);
    Track read_turn(BitReader& in, Track base, unsigned age);

    Guesses pulls_;
    Guesses launches_;
};

}  // namespace tickline::snapshot
