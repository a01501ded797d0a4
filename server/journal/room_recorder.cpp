#include "server/journal/room_recorder.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace tickline {

std::string RecorderContext::new_stem(const std::string& room) {
    std::string stem;
    do {
        stem = make_stem(buffers.disk.unix_time(), room, existing.next_serial++);
    } while (buffers.disk.exists(recording_path(stem)));
    return stem;
}

void RecorderContext::complain(const std::exception& error, Time now) {
    buffers.stats.write_errors.add();
    housekeeper.health().writes_fail = true;
    if (now < next_complaint) return;
    next_complaint = now + std::chrono::minutes{1};
    warn(fmt::format(
        "journal: {}; running matches play on, and nobody new gets in until the disk takes writes",
        error.what()));
}

RoomRecorder::RoomRecorder(RecorderContext& context, std::shared_ptr<RoomBuffer> buffer)
    : context_(context), buffer_(std::move(buffer)) {
    if (auto events = context_.existing.untold.extract(room_id())) note_events(events.mapped(), 0);
    events_recovered_ = events_noted_;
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
    backlog_.mark.told = buffer_->told;
    std::erase_if(backlog_.untold,
                  [&](const LedgerEvent& entry) { return entry.number <= backlog_.mark.told; });
    write_entries(*batch, now);
    // The end goes out in the same write as the ticks before it.
    const bool ends_here = batch->end && !batch->cut_short;
    if (part_ && !in_gap_ && !ends_here) attempt(now, [&] { part_->flush(); });
    if (batch->cut_short) in_gap_ = true;
    if (batch->end) {
        finish(*batch->end, now);
    } else if (wants_commit_ && !in_gap_ && part_) {
        commit(part_->paths_to_commit(), now);
    }
    finished_ = batch->last;
    if ((in_gap_ || part_is_full()) && now >= next_image_request_) {
        next_image_request_ = now + std::chrono::seconds{1};
        buffer_->at_room().wants_image.store(true, std::memory_order_relaxed);
    }
    return true;
}

void RoomRecorder::write_entries(const Batch& batch, Time now) {
    if (part_) part_->begin();
    batch.for_each([&](const Batch::Entry& entry, Bytes bytes) {
        if (entry.kind != Batch::Kind::ticks && entry.kind != Batch::Kind::seat) {
            backlog_.mark.complete_to = entry.tick;
        }
        if (entry.kind == Batch::Kind::milestone) {
            note_events(entry.events, entry.tick);
        } else if (entry.kind == Batch::Kind::image) {
            attempt(now, [&] { write_image(*entry.image, entry.cause); });
            if (!in_gap_ && !batch.last && part_is_full()) split(*entry.image, now);
        } else if (!in_gap_) {
            attempt(now, [&] { write_entry(entry, bytes); });
        }
    });
}

void RoomRecorder::note_events(const std::vector<RoomEvent>& events, Tick true_from) {
    wants_commit_ = true;
    for (const RoomEvent& event : events) {
        if (backlog_.untold.size() < max_waiting_events) {
            backlog_.untold.push_back({++events_noted_, true_from, event});
        } else {
            context_.buffers.stats.events_lost.add();
        }
    }
}

void RoomRecorder::commit(std::vector<std::string> sync, Time now) {
    Commit commit{.sync = std::move(sync), .superseded = std::exchange(superseded_, {})};
    for (const LedgerEvent& entry : backlog_.untold) {
        if (entry.number > events_committed_) commit.events.push_back(entry.event);
    }
    commit.done = [buffer = buffer_, tick = backlog_.mark.complete_to, told = events_noted_] {
        buffer->at_room().safe_tick = tick;
        buffer->told = told;
    };
    events_committed_ = events_noted_;
    wants_commit_ = false;
    context_.housekeeper.commit(std::move(commit), now);
}

void RoomRecorder::write_entry(const Batch::Entry& entry, Bytes bytes) {
    if (entry.kind == Batch::Kind::ticks) {
        part_->add_ticks(entry.tick, bytes);
    } else if (entry.kind == Batch::Kind::seat) {
        Seat seat;
        Unpacker get{bytes};
        visit_new_seat(get, seat);
        part_->add_seat(seat);
    } else {
        Checkpoint checkpoint;
        Unpacker{bytes}(checkpoint);
        part_->add_checkpoint(entry.tick, std::move(checkpoint));
    }
}

void RoomRecorder::write_image(const RoomImage& image, CheckpointCause cause) {
    // A recording is of one version of one game.
    const bool other_rules = part_ && &part_->game() != &image.level->game();
    if (other_rules && !in_gap_) {
        part_->flush();
        start_part(image);
        return part_->begin();
    }
    if (in_gap_ && part_ && (other_rules || !part_->files_exist())) {
        superseded_.push_back(part_->ledger());
        part_.reset();
    }
    if (!part_) {
        room_ = image.spec.name;
        claim_existing_ledgers();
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
        context_.buffers.stats.gaps.add();
        context_.buffers.stats.ticks_lost.add(static_cast<std::uint64_t>(lost));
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

// Until the new part has been committed, recovery can fall back on the ledgers before it.
void RoomRecorder::start_part(const RoomImage& image) {
    const std::unique_ptr<PartWriter> old = std::exchange(
        part_, std::make_unique<PartWriter>(context_.buffers, context_.new_stem(room_),
                                            LedgerState::room, image, backlog_));
    wants_commit_ = true;
    if (!old) return;
    superseded_.push_back(old->ledger());
    old->begin();
    old->add_end(RecordingEnd::continued);
    old->flush();
}

void RoomRecorder::claim_existing_ledgers() {
    if (auto ledgers = context_.existing.ledgers.extract(room_)) {
        superseded_.insert(superseded_.end(), ledgers.mapped().begin(), ledgers.mapped().end());
    }
    if (auto staged = context_.existing.staged.extract(room_id())) {
        superseded_.push_back(ledger_path(staged.mapped().stem, LedgerState::staged));
    }
    if (auto recording = context_.existing.unplayed.extract(room_id())) {
        superseded_.insert(superseded_.begin(), std::move(recording.mapped()));
    }
}

void RoomRecorder::finish(RoomEnd end, Time now) {
    const bool handed_over = part_ && part_->state() == LedgerState::moved;
    const bool for_good = end != RoomEnd::suspended && !handed_over;
    // A recording that stops in a gap gets no end, so it does not pass for complete.
    if (part_ && !in_gap_) {
        attempt(now, [&] {
            part_->add_end(handed_over || end == RoomEnd::moved ? RecordingEnd::moved
                           : for_good                           ? RecordingEnd::room_closed
                                                                : RecordingEnd::server_stopped);
            part_->flush();
        });
    }
    if (for_good) return close(end, now);
    if (handed_over) return request_sync();
    if (in_gap_) {
        ++context_.rooms_behind;
    } else if (part_) {
        wants_commit_ ? commit(part_->paths_to_commit(), now) : request_sync();
    }
}

// The ledger stays until the feed has the room's last events, for a crash in between.
void RoomRecorder::close(RoomEnd end, Time now) {
    // A cluster keeps the room's name until the feed has all that the standby has.
    if (in_gap_ && !buffer_->is_relayed()) forget_unwelcomed();
    std::vector<std::string> sync{ledger_folder};
    if (part_) {
        std::ranges::move(part_->paths_to_commit(), std::back_inserter(sync));
        superseded_.push_back(part_->ledger());
    }
    // A disk that takes no write may still take a rename.
    const auto newest = superseded_.empty() ? std::nullopt : parse_ledger_path(superseded_.back());
    if (in_gap_ && end == RoomEnd::closed && newest && newest->state == LedgerState::room) {
        attempt(now, [&] {
            const std::string closed = ledger_path(newest->stem, LedgerState::closed);
            context_.buffers.disk.rename(superseded_.back(), closed);
            superseded_.back() = closed;
        });
    }
    if (!superseded_.empty() || !backlog_.untold.empty()) commit(std::move(sync), now);
}

// What no ledger holds could be told only in part, should the server die while the feed stores it.
// Nobody has been welcomed into it, so the feed need not hear of it at all.
void RoomRecorder::forget_unwelcomed() {
    std::set<std::uint64_t> strangers;
    for (const auto& [number, true_from, event] : backlog_.untold) {
        if (number <= std::max(events_committed_, events_recovered_)) continue;
        if (event.kind == RoomEvent::Kind::room_opened) return backlog_.untold.clear();
        if (event.kind == RoomEvent::Kind::joined) strangers.insert(event.join_id);
    }
    std::erase_if(backlog_.untold, [&](const LedgerEvent& entry) {
        return strangers.contains(entry.event.join_id);
    });
}

void RoomRecorder::request_sync() {
    if (part_) context_.housekeeper.sync_later(part_->paths_to_sync());
}

// Files that someone has deleted take writes without complaint.
void RoomRecorder::check_files(Time now) {
    if (!part_ || in_gap_ || part_->state() != LedgerState::room) return;
    attempt(now, [&] {
        if (!part_->files_exist()) throw std::runtime_error(part_->stem() + " has been deleted");
    });
}

void RoomRecorder::hand_over(const Redirect& redirect, const std::string& note, Time now) {
    if (!part_) throw std::runtime_error("a room with no ledger cannot be handed over");
    Disk& disk = context_.buffers.disk;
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
    std::vector<std::string>& ledgers = context_.existing.ledgers[room_];
    ledgers = superseded_;
    ledgers.push_back(part_->ledger());
    commit({}, now);
}

bool RoomRecorder::part_is_full() const {
    return part_ && part_->state() == LedgerState::room &&
           (part_->growth() >= context_.part_bytes || part_->ticks() >= context_.part_ticks);
}

}  // namespace tickline
