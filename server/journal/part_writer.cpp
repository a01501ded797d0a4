#include "server/journal/part_writer.hpp"

#include <utility>

namespace tickline {

PartWriter::PartWriter(PartBuffers& buffers, std::string stem, LedgerState state,
                       const RoomImage& image, const EventBacklog& backlog, const std::string& note)
    : buffers_(buffers),
      backlog_(backlog),
      game_(image.level->game()),
      stem_(std::move(stem)),
      state_(state),
      first_tick_(image.tick) {
    RecordingHeader header = header_for(game_);
    header.room = image.spec.name;
    header.seed = image.spec.seed;
    header.started_unix = buffers_.disk.unix_time();
    writer_.start(buffers_.recording, image.tick, header);
    start_ledger(buffers_.ledger, image.spec);
    if (state == LedgerState::staged) add_move(buffers_.ledger, note);
    add_image(image, CheckpointCause::start);

    // The ledger comes first: it is what keeps retention away from the recording.
    buffers_.disk.open(ledger(), Disk::Access::create_secret);
    try {
        file_ = buffers_.disk.open(recording_path(stem_), Disk::Access::create);
        flush();
    } catch (const std::exception&) {
        if (file_) buffers_.disk.remove(recording_path(stem_));
        buffers_.disk.remove(ledger());
        throw;
    }
    first_size_ = size_ + ledger_size_;
}

void PartWriter::begin() {
    writer_ = flushed_;
    buffers_.recording.continue_file(size_);
    buffers_.ledger.continue_file(ledger_size_);
}

void PartWriter::add_image(const RoomImage& image, CheckpointCause cause) {
    Checkpoint checkpoint{cause, 0, image.rounds, {}, image.world};
    for (const Seat& seat : image.seats) {
        checkpoint.players.push_back({seat.slot, seat.name, seat.join_id, seat.bot, seat.commands});
        const bool may_be_new = cause == CheckpointCause::start || cause == CheckpointCause::gap;
        if (may_be_new && !seat.bot) add_ticket(buffers_.ledger, seat);
    }
    if (image.party.hosted) add_party(buffers_.ledger, image.party);
    writer_.level(buffers_.recording, image.level_name, image.level->text());
    add_checkpoint(image.tick, std::move(checkpoint));
}

void PartWriter::add_checkpoint(Tick tick, Checkpoint checkpoint) {
    writer_.checkpoint(buffers_.recording, tick, std::move(checkpoint));
}

void PartWriter::add_ticks(Tick last, Bytes encoded) {
    writer_.ticks(buffers_.recording, last, encoded);
}

void PartWriter::add_seat(const Seat& seat) {
    if (!seat.bot) add_ticket(buffers_.ledger, seat);
    writer_.join(buffers_.recording, {seat.slot, seat.name, seat.join_id, seat.bot});
}

void PartWriter::add_redirect(const std::string& note, const Redirect& redirect) {
    add_move(buffers_.ledger, note, redirect);
}

void PartWriter::add_end(RecordingEnd reason) {
    writer_.end(buffers_.recording, reason);
}

void PartWriter::flush() {
    // What a failed write has left would read as damage once more is written.
    if (torn_) {
        file_->truncate(size_);
        buffers_.disk.open(ledger(), Disk::Access::write)->truncate(ledger_size_);
    }
    torn_ = true;
    for (const LedgerEvent& entry : backlog_.untold) {
        if (entry.number > events_written_) add_event(buffers_.ledger, entry);
    }
    if (!buffers_.ledger.bytes().empty() || marked_ != backlog_.mark.complete_to) {
        add_mark(buffers_.ledger, backlog_.mark);
        ledger_synced_ = false;
        append(*buffers_.disk.open(ledger(), Disk::Access::write), buffers_.ledger);
    }
    append(*file_, buffers_.recording);
    torn_ = false;
    if (!backlog_.untold.empty()) events_written_ = backlog_.untold.back().number;
    marked_ = backlog_.mark.complete_to;
    size_ = buffers_.recording.end();
    ledger_size_ = buffers_.ledger.end();
    flushed_ = writer_;
    begin();
}

void PartWriter::append(File& file, const ChunkEncoder& chunks) const {
    file.write(chunks.start(), chunks.bytes());
    buffers_.stats.bytes_written.add(chunks.bytes().size());
}

void PartWriter::change_state(LedgerState state) {
    buffers_.disk.rename(ledger(), ledger_path(stem_, state));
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
    return buffers_.disk.exists(ledger()) && buffers_.disk.exists(recording_path(stem_));
}

}  // namespace tickline
