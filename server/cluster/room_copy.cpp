#include "server/cluster/room_copy.hpp"

#include "recording/ticks.hpp"
#include "server/journal/settings.hpp"
#include "server/move/messages.hpp"

namespace tickline {
namespace {

Seat seat_in(Bytes packed) {
    Seat seat;
    Unpacker get{packed};
    visit_new_seat(get, seat);
    return seat;
}

// Steps a world through a copy's entries, and follows its seats as the journal's intake does.
class Replayer {
public:
    explicit Replayer(const RoomImage& base)
        : image_(base),
          world_(base.level->start(base.spec.seed)),
          decoder_(base.level->game().input.axes.size()) {
        if (!world_->load(base.world)) throw std::runtime_error("its checkpoint does not load");
    }

    void seat(Seat seat) { joining_.push_back(std::move(seat)); }

    void step_through(Bytes ticks) {
        for (Seat& seat : std::exchange(joining_, {})) {
            image_.seats.insert(place_of(seat.slot), std::move(seat));
        }
        for (Unpacker in{ticks}; !in.empty(); stepped_ = true) {
            if (!decoder_.read(in)) throw std::runtime_error("its inputs are malformed");
            world_->step(decoder_.inputs(), decoder_.requests(), events_);
            follow_step();
        }
    }

    RoomImage finish() {
        StateWriter saved;
        world_->save(saved);
        if (stepped_ && !decoder_.matches(saved.hash())) {
            throw std::runtime_error("its state's hash is not the holder's");
        }
        image_.world.assign(saved.bytes().begin(), saved.bytes().end());
        return std::move(image_);
    }

private:
    std::vector<Seat>::iterator place_of(Slot slot) {
        return std::ranges::lower_bound(image_.seats, slot, {}, &Seat::slot);
    }

    void follow_step() {
        ++image_.tick;
        if (events_.round_over) ++image_.rounds;
        for (const Requests::Command& command : decoder_.requests().commands) {
            const auto seat = place_of(command.slot);
            if (seat != image_.seats.end()) ++seat->commands;
        }
        for (const PlayerInput& player : decoder_.inputs()) {
            if (player.presence != Presence::leaving) continue;
            std::erase_if(image_.seats, [&](const Seat& seat) { return seat.slot == player.slot; });
        }
    }

    RoomImage image_;
    std::unique_ptr<Simulation> world_;
    TickDecoder decoder_;
    Events events_;
    std::vector<Seat> joining_;  // A seat counts only with the step that follows it.
    bool stepped_ = false;
};

}  // namespace

void RoomCopy::apply(const Batch& batch) {
    batch.for_each([&](const Batch::Entry& entry, Bytes bytes) {
        if (entry.kind == Batch::Kind::milestone) {
            events.insert(events.end(), entry.events.begin(), entry.events.end());
        } else if (entry.kind == Batch::Kind::image) {
            base_ = entry.image;
            since_.clear();
        } else if (entry.kind == Batch::Kind::checkpoint) {
            move_base(entry.tick, bytes);
        } else {
            since_.add(entry, bytes);
        }
    });
    if (events.size() > max_waiting_events) {
        events.erase(events.begin(), events.end() - max_waiting_events);
    }
    closed_ = closed_ || batch.end == RoomEnd::closed;
}

// A checkpoint names its players but not their tickets, which came with their seats.
void RoomCopy::move_base(Tick tick, Bytes packed_checkpoint) {
    if (!base_) return;
    Checkpoint checkpoint;
    Unpacker{packed_checkpoint}(checkpoint);
    auto image = std::make_shared<RoomImage>(*base_);
    std::vector<Seat> known = std::exchange(image->seats, {});
    since_.for_each([&](const Batch::Entry& entry, Bytes bytes) {
        if (entry.kind == Batch::Kind::seat) known.push_back(seat_in(bytes));
    });
    for (const RecordedPlayer& player : checkpoint.players) {
        const auto seat = std::find_if(known.rbegin(), known.rend(),
                                       [&](const Seat& each) { return each.slot == player.slot; });
        if (seat != known.rend()) image->seats.emplace_back(*seat).commands = player.commands;
    }
    image->tick = tick;
    image->rounds = checkpoint.rounds;
    image->world = std::move(checkpoint.state);
    base_ = std::move(image);
    since_.clear();
}

Batch RoomCopy::as_batch() const {
    Batch batch;
    batch.add({.kind = Batch::Kind::milestone, .events = events}, {});
    batch.add({.kind = Batch::Kind::image, .tick = base_->tick, .image = base_}, {});
    batch.append(since_);
    if (closed_) batch.end = RoomEnd::closed;
    return batch;
}

RoomImage RoomCopy::replay() const {
    Replayer replayer{*base_};
    since_.for_each([&](const Batch::Entry& entry, Bytes bytes) {
        entry.kind == Batch::Kind::seat ? replayer.seat(seat_in(bytes))
                                        : replayer.step_through(bytes);
    });
    return replayer.finish();
}

std::vector<std::uint8_t> pack_batch(const Batch& batch) {
    std::vector<std::uint8_t> packed;
    Packer put{packed};
    put(batch.end == RoomEnd::closed);
    batch.for_each([&](const Batch::Entry& entry, Bytes bytes) {
        put(entry.kind, entry.tick, entry.events);
        entry.image ? put(pack_room(*entry.image)) : put(bytes);
    });
    return packed;
}

Batch unpack_batch(Bytes packed, const Games& games) {
    Batch batch;
    Unpacker get{packed};
    bool closed = false;
    get(closed);
    if (closed) batch.end = RoomEnd::closed;
    while (!get.empty()) {
        Batch::Entry entry;
        std::vector<std::uint8_t> bytes;
        get(entry.kind, entry.tick, entry.events, bytes);
        if (!get.ok() || entry.kind > Batch::Kind::image) {
            throw std::runtime_error("A batch is malformed.");
        }
        if (entry.kind == Batch::Kind::image) {
            entry.image = std::make_shared<RoomImage>(unpack_room(std::exchange(bytes, {}), games));
        }
        batch.add(std::move(entry), bytes);
    }
    return batch;
}

}  // namespace tickline
