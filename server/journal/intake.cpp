#include "server/journal/intake.hpp"

#include <algorithm>
#include <utility>

#include "recording/ticks.hpp"
#include "server/journal/settings.hpp"

namespace tickline {

class JournalIntake::Room final : public RoomJournal {
public:
    Room(JournalIntake& intake, const RoomImage& image)
        : intake_(intake),
          buffer_(std::make_shared<RoomBuffer>(image.spec)),
          room_(image),
          encoder_(image.level->game().input.axes.size()) {
        // The feed's first word of a room goes into the same write as the room itself.
        first_world_ = std::exchange(room_.world, {});
    }
    ~Room() override { finish(std::nullopt); }
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;

    void on_event(const RoomEvent& event) override {
        if (event.is_for_feed() && coming_.size() < max_waiting_events) coming_.push_back(event);
        if (event.kind == RoomEvent::Kind::room_opened) reach_milestone();
        start();
    }

    void on_seat(const Seat& seat) override {
        start();
        room_.seats.insert(std::ranges::lower_bound(room_.seats, seat.slot, {}, &Seat::slot), seat);
        if (in_gap_) return;
        const RoomBuffer::Filling batch{*buffer_};
        Packer put{batch->bytes};
        visit_new_seat(put, seat);
        close_entry(*batch, Batch::Kind::seat);
    }

    void on_tick(Tick tick, std::span<const PlayerInput> inputs, const Requests& requests,
                 const Simulation& world, const Events& events) override {
        start();
        follow(tick, inputs, requests, events);
        save(world);
        if (!admitted_) admitted_ = intake_.admit(buffer_);
        if (!admitted_) return;
        add_step(*RoomBuffer::Filling{*buffer_}, inputs, requests, events);
        call_writer();
    }

    void on_level(const std::string& level_name, const Simulation& world) override {
        change_world(level_name, world, CheckpointCause::level_change);
    }

    void on_restart(const std::string& level_name, const Simulation& world) override {
        encoder_ = TickEncoder{world.level().game().input.axes.size()};
        at_milestone_ = true;
        change_world(level_name, world, CheckpointCause::restart);
    }

    // It goes to the ledger with the next image.
    void on_party(const Party& party) override {
        if (std::exchange(room_.party, party) != party) buffer_->wants_image = true;
    }

    void on_end(RoomEnd end) override { finish(end); }

    [[nodiscard]] Tick safe_tick() const override { return buffer_->safe_tick; }

private:
    void start() {
        if (std::exchange(started_, true)) return;
        const std::vector<std::uint8_t> world = std::move(first_world_);
        admitted_ = intake_.admit(buffer_);
        in_gap_ = !admitted_;
        if (!admitted_) return;
        at_milestone_ = true;
        add_image(*RoomBuffer::Filling{*buffer_}, CheckpointCause::start, world);
        call_writer();
    }

    void change_world(const std::string& level_name, const Simulation& world,
                      CheckpointCause cause) {
        room_.level_name = level_name;
        room_.level = world.level().shared_from_this();
        save(world);
        if (in_gap_) return;
        add_image(*RoomBuffer::Filling{*buffer_}, cause, state_.bytes());
        call_writer();
    }

    void add_step(Batch& batch, std::span<const PlayerInput> inputs, const Requests& requests,
                  const Events& events) {
        if (!in_gap_) add_tick(batch, inputs, requests);
        batch.mid_step = !in_gap_ && (events.change_level || events.room_over);
        // Without its new level, recovery would take this step again, and perhaps differently.
        if (events.change_level) return;
        if (!in_gap_) add_milestone(batch);
        // A checkpoint does not hold what the step has asked of its host, so it waits.
        if (events.room_over) return;
        if (in_gap_) {
            if (batch.entries.empty()) add_image(batch, CheckpointCause::gap, state_.bytes());
        } else if (batch.ticks >= max_waiting_ticks ||
                   batch.entries.size() >= max_waiting_entries) {
            in_gap_ = true;
        } else if (buffer_->wants_image.load(std::memory_order_relaxed)) {
            add_image(batch, CheckpointCause::periodic, state_.bytes());
        } else if (room_.tick - checkpoint_tick_ >= checkpoint_interval_ticks) {
            add_checkpoint(batch);
        }
    }

    // The events that were coming have come true.
    void reach_milestone() {
        at_milestone_ = true;
        for (RoomEvent& event : std::exchange(coming_, {})) {
            if (reached_.size() < max_waiting_events) reached_.push_back(std::move(event));
        }
    }

    void add_milestone(Batch& batch) {
        if (!std::exchange(at_milestone_, false)) return;
        close_entry(batch, Batch::Kind::milestone);
        batch.entries.back().events = std::exchange(reached_, {});
        urgent_ = true;
    }

    // Only once the batch is back in its slot.
    void call_writer() {
        if (std::exchange(urgent_, false)) intake_.hurry(*buffer_);
    }

    void follow(Tick tick, std::span<const PlayerInput> inputs, const Requests& requests,
                const Events& events) {
        room_.tick = tick;
        for (const Requests::Command& command : requests.commands) {
            ++std::ranges::lower_bound(room_.seats, command.slot, {}, &Seat::slot)->commands;
        }
        if (events.round_over) ++room_.rounds;
        if (is_milestone(inputs, events)) reach_milestone();
        for (const PlayerInput& player : inputs) {
            if (player.presence != Presence::leaving) continue;
            std::erase_if(room_.seats, [&](const Seat& seat) { return seat.slot == player.slot; });
        }
    }

    void save(const Simulation& world) {
        state_.clear();
        world.save(state_);
    }

    // Buffers grow as players join, rather than in the middle of steady play at a checkpoint.
    void make_room(Batch& batch) const {
        const std::size_t wanted = state_.bytes().size() + (256 * room_.seats.size()) + 512;
        if (batch.bytes.capacity() < wanted) batch.bytes.reserve(wanted + (wanted / 2));
        batch.entries.reserve(8);
    }

    void add_tick(Batch& batch, std::span<const PlayerInput> inputs, const Requests& requests) {
        make_room(batch);
        encoder_.add(inputs, requests, state_.hash(), batch.bytes);
        ++batch.ticks;
        if (!batch.entries.empty() && batch.entries.back().kind == Batch::Kind::ticks) {
            batch.entries.pop_back();
        }
        close_entry(batch, Batch::Kind::ticks);
    }

    // Field by field, because a Checkpoint object would allocate.
    void add_checkpoint(Batch& batch) {
        Packer put{batch.bytes};
        put(CheckpointCause::periodic, 0U, room_.rounds, room_.seats.size());
        for (const Seat& seat : room_.seats)
            put(seat.slot, seat.name, seat.join_id, seat.bot, seat.commands);
        put(state_.bytes());
        close_entry(batch, Batch::Kind::checkpoint);
        start_from_checkpoint();
    }

    void add_image(Batch& batch, CheckpointCause cause, Bytes world) {
        add_milestone(batch);
        auto image = std::make_shared<RoomImage>(room_);
        image->world.assign(world.begin(), world.end());
        batch.entries.push_back(
            {Batch::Kind::image, room_.tick, batch.bytes.size(), cause, std::move(image)});
        buffer_->wants_image.store(false, std::memory_order_relaxed);
        batch.mid_step = false;
        in_gap_ = false;
        start_from_checkpoint();
    }

    void close_entry(Batch& batch, Batch::Kind kind) const {
        batch.entries.push_back({.kind = kind, .tick = room_.tick, .end = batch.bytes.size()});
    }

    void start_from_checkpoint() {
        encoder_.restart();
        checkpoint_tick_ = room_.tick;
    }

    void finish(std::optional<RoomEnd> end) {
        if (end) start();
        if (!std::exchange(admitted_, false)) return;
        intake_.note_end();
        add_end(*RoomBuffer::Filling{*buffer_}, end);
        intake_.hurry(*buffer_);
    }

    void add_end(Batch& batch, std::optional<RoomEnd> end) {
        if (end == RoomEnd::closed) reach_milestone();
        // With its last state, a room survives a stop that comes in the middle of a gap.
        if (end == RoomEnd::suspended && !state_.bytes().empty()) {
            add_image(batch, in_gap_ ? CheckpointCause::gap : CheckpointCause::periodic,
                      state_.bytes());
        } else if (in_gap_) {
            batch.cut_short = true;
        }
        if (end) add_milestone(batch);
        batch.last = true;
        batch.end = end;
    }

    JournalIntake& intake_;
    std::shared_ptr<RoomBuffer> buffer_;
    RoomImage room_;  // Kept up to date, but for the world.
    TickEncoder encoder_;
    StateWriter state_;  // The world after the newest tick.
    Tick checkpoint_tick_ = 0;
    std::vector<std::uint8_t> first_world_;
    std::vector<RoomEvent> coming_;   // Reported, and true with the next step.
    std::vector<RoomEvent> reached_;  // True, and in no batch yet.
    bool at_milestone_ = false;
    bool urgent_ = false;
    bool started_ = false;
    bool admitted_ = false;
    bool in_gap_ = false;
};

std::unique_ptr<RoomJournal> JournalIntake::open(const RoomImage& image) {
    return std::make_unique<Room>(*this, image);
}

void JournalIntake::hurry(RoomBuffer& buffer) {
    buffer.urgent = true;
    if (!urgent_.exchange(true)) wake_();
}

bool JournalIntake::admit(const std::shared_ptr<RoomBuffer>& buffer) {
    if (ended_buffers_ >= max_waiting_ended_rooms) return false;
    ++buffers_;
    arrivals_.push(buffer);
    hurry(*buffer);
    return true;
}

void JournalIntake::retire_buffer() {
    --ended_buffers_;
    --buffers_;
}

}  // namespace tickline
