#include "server/journal/room_recorder.hpp"

#include <fmt/core.h>

#include <utility>

namespace tickline {

std::string RecorderContext::new_stem(const std::string& room) {
    std::string stem;
    do {
        stem = make_stem(bench.disk.unix_time(), room, inherited.next_serial++);
    } while (bench.disk.exists(recording_path(stem)));
    return stem;
}

void RecorderContext::complain(const std::exception& error, Time now) {
    bench.stats.write_errors.add();
    if (now < next_complaint) return;
    next_complaint = now + std::chrono::minutes{1};
    warn(fmt::format("journal: {}; play goes on, and recordings resume once the disk takes them",
                     error.what()));
}

void RoomRecorder::attempt(Time now, auto step) {
    try {
        step();
    } catch (const std::exception& error) {
        context_.complain(error, now);
        in_gap_ = true;
    }
}

bool RoomRecorder::write(Time now) {
    if (finished_) return true;
    const Batch* batch = buffer_->take();
    if (batch == nullptr) return false;
    write_entries(*batch, now);
    // The end goes out in the same write as the ticks before it.
    const bool ends_here = batch->end && !batch->cut_short;
    if (part_ && !in_gap_ && !ends_here) attempt(now, [&] { part_->flush(); });
    if (batch->cut_short) in_gap_ = true;
    if (batch->end) attempt(now, [&] { finish(*batch->end); });
    finished_ = batch->last;
    if ((in_gap_ || part_is_full()) && now >= next_image_request_) {
        next_image_request_ = now + std::chrono::seconds{1};
        buffer_->wants_image.store(true, std::memory_order_relaxed);
    }
    return true;
}

void RoomRecorder::write_entries(const Batch& batch, Time now) {
    if (part_) part_->begin();
    std::size_t start = 0;
    for (const Batch::Entry& entry : batch.entries) {
        const Bytes bytes = Bytes(batch.bytes).subspan(start, entry.end - start);
        start = entry.end;
        if (entry.kind == Batch::Kind::image) {
            attempt(now, [&] { write_image(*entry.image, entry.cause); });
            if (!in_gap_ && !batch.last && part_is_full()) split(*entry.image, now);
        } else if (!in_gap_) {
            attempt(now, [&] { write_entry(entry, bytes); });
        }
    }
}

void RoomRecorder::write_entry(const Batch::Entry& entry, Bytes bytes) {
    if (entry.kind == Batch::Kind::ticks) {
        part_->add_ticks(entry.tick, bytes);
    } else if (entry.kind == Batch::Kind::seat) {
        Seat seat;
        Unpacker{bytes}(seat.slot, seat.name, seat.join_id, seat.ticket_hash);
        part_->add_seat(seat);
    } else {
        Checkpoint checkpoint;
        Unpacker{bytes}(checkpoint);
        part_->add_checkpoint(entry.tick, std::move(checkpoint));
    }
}

void RoomRecorder::write_image(const RoomImage& image, CheckpointCause cause) {
    if (!part_) {
        room_ = image.spec.name;
        claim_inherited_ledgers();
        start_part(image);
        in_gap_ = false;
        return;
    }
    if (in_gap_) {
        cause = CheckpointCause::gap;
        part_->begin();
    }
    const Tick lost = image.tick - part_->tick();
    part_->add_image(image, cause);
    if (cause == CheckpointCause::gap || part_is_full()) part_->flush();
    in_gap_ = false;
    if (cause == CheckpointCause::gap) {
        context_.bench.stats.gaps.add();
        context_.bench.stats.ticks_lost.add(static_cast<std::uint64_t>(lost));
    }
}

// If no new part can be made, the old one goes on.
void RoomRecorder::split(const RoomImage& image, Time now) {
    try {
        start_part(image);
    } catch (const std::exception& error) {
        context_.complain(error, now);
    }
    part_->begin();
}

// Until the new part has been synced, recovery can fall back on the ledgers before it.
void RoomRecorder::start_part(const RoomImage& image) {
    Disk& disk = context_.bench.disk;
    std::erase_if(superseded_, [&](const std::string& path) { return !disk.exists(path); });
    const std::unique_ptr<PartWriter> old =
        std::exchange(part_, std::make_unique<PartWriter>(context_.bench, context_.new_stem(room_),
                                                          LedgerState::room, image));
    if (old) superseded_.push_back(old->ledger());
    if (!superseded_.empty()) context_.housekeeper.sync_later(part_->paths_to_sync(), superseded_);
    if (!old) return;
    old->begin();
    old->add_end(RecordingEnd::continued);
    old->flush();
}

void RoomRecorder::claim_inherited_ledgers() {
    if (auto ledgers = context_.inherited.ledgers.extract(room_)) {
        superseded_.insert(superseded_.end(), ledgers.mapped().begin(), ledgers.mapped().end());
    }
    if (auto staged = context_.inherited.staged.extract(room_id())) {
        superseded_.push_back(ledger_path(staged.mapped().stem, LedgerState::staged));
    }
}

void RoomRecorder::finish(RoomEnd end) {
    const bool handed_over = part_ && part_->state() == LedgerState::moved;
    const bool for_good = end != RoomEnd::suspended && !handed_over;
    const auto release = [&] {
        if (!for_good) return;
        for (const std::string& path : superseded_) context_.bench.disk.remove(path);
        if (!part_) return;
        context_.bench.disk.remove(part_->ledger());
        context_.housekeeper.sync_later({ledger_folder, recording_path(part_->stem())});
    };
    try {
        // A recording that stops in a gap gets no end, so it does not pass for complete.
        if (part_ && !in_gap_) {
            part_->add_end(handed_over || end == RoomEnd::moved ? RecordingEnd::moved
                           : for_good                           ? RecordingEnd::room_closed
                                                                : RecordingEnd::server_stopped);
            part_->flush();
        }
    } catch (const std::exception&) {
        release();
        throw;
    }
    release();
    if (!for_good) request_sync();
}

void RoomRecorder::request_sync() {
    if (part_) context_.housekeeper.sync_later(part_->paths_to_sync());
}

void RoomRecorder::hand_over(const Redirect& redirect, const std::string& note) {
    if (!part_) throw std::runtime_error("a room with no ledger cannot be handed over");
    Disk& disk = context_.bench.disk;
    part_->begin();
    part_->add_redirect(note, redirect);
    part_->flush();
    disk.sync(part_->ledger());
    part_->change_state(LedgerState::moved);
    try {
        disk.sync(ledger_folder);
    } catch (const std::exception&) {
        part_->change_state(LedgerState::room);
        throw;
    }
    // Whichever room takes the name next has to remove the older ledgers before this one.
    std::vector<std::string>& ledgers = context_.inherited.ledgers[room_];
    ledgers = superseded_;
    ledgers.push_back(part_->ledger());
    context_.housekeeper.sync_later({}, std::exchange(superseded_, {}));
}

bool RoomRecorder::part_is_full() const {
    return part_ && part_->state() == LedgerState::room &&
           (part_->growth() >= context_.part_bytes || part_->ticks() >= context_.part_ticks);
}

}  // namespace tickline
