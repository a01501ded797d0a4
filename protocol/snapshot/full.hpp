#pragma once

// Snapshots as plain FlatBuffers structs, for a client that has not shown that it reads deltas.

#include <memory>

#include "protocol/snapshot/catalogue.hpp"
#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/halves.hpp"

namespace tickline::wire {
struct FullSnapshot;
}

namespace tickline::snapshot {

inline constexpr std::size_t max_full_parts = 16;
inline constexpr std::size_t max_full_cues = 48;
// Of entities and rows. The rest of a part is for the table around them.
inline constexpr std::size_t full_part_bytes = 960;

// What a frame's entities and rows take as structs.
std::size_t full_bytes(const Frame& frame);

class FullWriter {
public:
    FullWriter();
    ~FullWriter();

    void choose_all(const Frame& frame);
    // Chooses the most urgent units, and returns the number of entities left out.
    std::size_t choose_subset(const History& history, Catalogue& catalogue,
                              const Interest& interest, std::size_t limit_bytes);
    MessagesSent send(Link& link, std::uint32_t epoch, Tick tick, const Personal& personal,
                      std::span<const TimedCue> cues);

private:
    struct Draft;
    std::unique_ptr<Draft> draft_;
};

// Collects the parts of one tick.
class FullReader {
public:
    enum class Progress : std::uint8_t { malformed, stale, partial, complete };
    Progress add(const wire::FullSnapshot& part);
    void clear() { tick_ = -1; }

    // These hold once the snapshot is complete.
    void read(Frame& frame, std::vector<TimedCue>& cues) const;
    [[nodiscard]] const Personal& personal() const { return personal_; }
    [[nodiscard]] bool is_subset() const { return subset_; }
    // The units that a subset brings or removes.
    [[nodiscard]] KeySet replaced(const Frame& frame) const;

private:
    void read_first_part(const wire::FullSnapshot& part);

    Tick tick_ = -1;
    std::uint32_t awaited_ = 0;  // A bit for each part.
    std::vector<Frame> parts_;
    std::size_t part_count_ = 0;
    bool subset_ = false;
    Personal personal_;
    std::vector<TimedCue> cues_;
    KeySet live_;
};

}  // namespace tickline::snapshot
