#pragma once

// The hand-off between one room's thread and the writer.

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "base/double_buffer.hpp"
#include "recording/records.hpp"
#include "server/rooms/journal.hpp"

namespace tickline {

// Whether a step is one that players or the feed are told of.
inline bool is_milestone(std::span<const PlayerInput> inputs, const Events& events) {
    return events.round_over || std::ranges::any_of(inputs, [](const PlayerInput& player) {
               return player.presence != Presence::playing;
           });
}

void visit_new_seat(auto& visit, auto& seat) {
    visit(seat.slot, seat.name, seat.join_id, seat.ticket_hash, seat.subject, seat.data,
          seat.trusted, seat.bot);
}

// What a room has done since the writer last came by.
struct Batch {
    enum class Kind : std::uint8_t {
        ticks,       // Bytes from a TickEncoder.
        seat,        // Packed by visit_new_seat.
        milestone,   // Something that has to be safe soon, and the events that tell of it.
        checkpoint,  // A packed Checkpoint.
        image,       // A checkpoint that a recording can start or resume from.
    };
    struct Entry {
        Kind kind = Kind::ticks;
        Tick tick = 0;        // The room's, after this entry.
        std::size_t end = 0;  // Its bytes lie between the end of the entry before and this.
        CheckpointCause cause = CheckpointCause::periodic;
        std::shared_ptr<const RoomImage> image = {};
        std::vector<RoomEvent> events = {};
    };

    std::vector<Entry> entries;
    std::vector<std::uint8_t> bytes;
    Tick ticks = 0;
    bool last = false;           // Nothing will follow.
    bool cut_short = false;      // The room has ended within a gap.
    bool mid_step = false;       // Its last step asks for a level or an end, which is yet to come.
    std::optional<RoomEnd> end;  // Missing from a last batch if the room vanished without a word.

    void clear() {
        entries.clear();
        bytes.clear();
        ticks = 0;
        mid_step = false;
    }

    void for_each(auto visit) const {
        std::size_t start = 0;
        for (const Entry& entry : entries) {
            visit(entry, Bytes(bytes).subspan(start, entry.end - start));
            start = entry.end;
        }
    }

    // Ticks that follow ticks make one entry.
    void add(Entry entry, Bytes its_bytes) {
        bytes.insert(bytes.end(), its_bytes.begin(), its_bytes.end());
        if (entry.kind == Kind::ticks && !entries.empty() && entries.back().kind == Kind::ticks) {
            entries.pop_back();
        }
        entry.end = bytes.size();
        entries.push_back(std::move(entry));
    }

    void append(const Batch& later) {
        later.for_each([this](const Entry& entry, Bytes its_bytes) { add(entry, its_bytes); });
        ticks += later.ticks;
        if (!later.entries.empty()) mid_step = later.mid_step;
        last = later.last;
        cut_short = later.cut_short;
        end = later.end;
    }
};

class RoomBuffer : public DoubleBuffer<Batch> {
public:
    explicit RoomBuffer(const RoomSpec& spec) : room_id(spec.id) {}
    // For batches that reach the writer by way of another thread.
    explicit RoomBuffer(std::shared_ptr<RoomBuffer> origin)
        : room_id(origin->room_id), origin_(std::move(origin)) {}

    // The buffer in which the room looks for the writer's answers.
    RoomBuffer& at_room() { return origin_ ? *origin_ : *this; }
    [[nodiscard]] bool is_relayed() const { return origin_ != nullptr; }

    const std::uint64_t room_id;
    std::atomic<bool> wants_image{false};  // The writer asks for one to resume or to split.
    std::atomic<bool> urgent{false};       // The batch has a milestone, or is the last.
    std::atomic<Tick> safe_tick{-1};       // These two are the housekeeper's answer.
    std::atomic<std::uint64_t> told{0};

private:
    std::shared_ptr<RoomBuffer> origin_;
};

}  // namespace tickline
