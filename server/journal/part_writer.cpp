#include "server/journal/part_writer.hpp"

#include <utility>

namespace tickline {

PartWriter::PartWriter(PartBuffers& bench, std::string stem, LedgerState state,
                       const RoomImage& image, const EventBacklog& backlog, const std::string& note)
    : bench_(bench),
      backlog_(backlog),
      stem_(std::move(stem)),
      state_(state),
      first_tick_(image.tick) {
    RecordingHeader header = header_for(image.level->game());
    header.room = image.spec.name;
    header.seed = image.spec.seed;
    header.started_unix = bench_.disk.unix_time();
    writer_.start(bench_.recording, image.tick, header);
    start_ledger(bench_.ledger, image.spec);
    if (state == LedgerState::staged) add_move(bench_.ledger, note);
    add_image(image, CheckpointCause::start);

    // The ledger comes first: it is what keeps retention away from the recording.
    bench_.disk.open(ledger(), Disk::Access::create_secret);
    try {
        file_ = bench_.disk.open(recording_path(stem_), Disk::Access::create);
        flush();
    } catch (const std::exception&) {
        if (file_) bench_.disk.remove(recording_path(stem_));
        bench_.disk.remove(ledger());
        throw;
    }
    first_size_ = size_ + ledger_size_;
}

void PartWriter::begin() {
    writer_ = flushed_;
    bench_.recording.continue_file(size_);
    bench_.ledger.continue_file(ledger_size_);
}

void PartWriter::add_image(const RoomImage& image, CheckpointCause cause) {
    Checkpoint checkpoint{cause, 0, image.rounds, {}, image.world};
    for (const Seat& seat : image.seats) {
        checkpoint.players.push_back({seat.slot, seat.name, seat.join_id});
        const bool may_be_new = cause == CheckpointCause::start || cause == CheckpointCause::gap;
        if (may_be_new) add_ticket(bench_.ledger, seat);
    }
    writer_.level(bench_.recording, image.level_name, image.level->text());
    add_checkpoint(image.tick, std::move(checkpoint));
}

void PartWriter::add_checkpoint(Tick tick, Checkpoint checkpoint) {
    writer_.checkpoint(bench_.recording, tick, std::move(checkpoint));
}

void PartWriter::add_ticks(Tick last, Bytes encoded) {
    writer_.ticks(bench_.recording, last, encoded);
}

void PartWriter::add_seat(const Seat& seat) {
    add_ticket(bench_.ledger, seat);
    writer_.join(bench_.recording, {seat.slot, seat.name, seat.join_id});
}

void PartWriter::add_redirect(const std::string& note, const Redirect& redirect) {
    add_move(bench_.ledger, note, redirect);
}

void PartWriter::add_end(RecordingEnd reason) {
    writer_.end(bench_.recording, reason);
}

void PartWriter::flush() {
    // What a failed write has left would read as damage once more is written.
    if (torn_) {
        file_->truncate(size_);
        bench_.disk.open(ledger(), Disk::Access::write)->truncate(ledger_size_);
    }
    torn_ = true;
    for (const LedgerEvent& entry : backlog_.untold) {
        if (entry.number > events_written_) add_event(bench_.ledger, entry);
    }
    if (!bench_.ledger.bytes().empty() || marked_ != backlog_.mark.complete_to) {
        add_mark(bench_.ledger, backlog_.mark);
        ledger_synced_ = false;
        append(*bench_.disk.open(ledger(), Disk::Access::write), bench_.ledger);
    }
    append(*file_, bench_.recording);
    torn_ = false;
    if (!backlog_.untold.empty()) events_written_ = backlog_.untold.back().number;
    marked_ = backlog_.mark.complete_to;
    size_ = bench_.recording.end();
    ledger_size_ = bench_.ledger.end();
    flushed_ = writer_;
    begin();
}

void PartWriter::append(File& file, const ChunkEncoder& chunks) const {
    file.write(chunks.start(), chunks.bytes());
    bench_.stats.bytes_written.add(chunks.bytes().size());
}

void PartWriter::change_state(LedgerState state) {
    bench_.disk.rename(ledger(), ledger_path(stem_, state));
    state_ = state;
}

std::vector<std::string> PartWriter::paths_to_commit() {
    ledger_synced_ = false;
    std::vector<std::string> paths = paths_to_sync();
    if (!std::exchange(folders_synced_, true)) {
        paths.insert(paths.end(),
                     {recording_folder(stem_), recordings_folder, ledger_folder, data_folder});
    }
    return paths;
}

std::vector<std::string> PartWriter::paths_to_sync() {
    std::vector<std::string> paths{recording_path(stem_)};
    if (!std::exchange(ledger_synced_, true)) paths.push_back(ledger());
    return paths;
}

bool PartWriter::files_exist() const {
    return bench_.disk.exists(ledger()) && bench_.disk.exists(recording_path(stem_));
}

}  // namespace tickline
