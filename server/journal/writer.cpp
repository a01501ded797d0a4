#include "server/journal/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tickline {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t min_part_bytes = std::uint64_t{16} << 10;
constexpr std::uint64_t max_part_bytes = std::uint64_t{32} << 20;
constexpr std::chrono::seconds min_part_length = 10s;
constexpr std::chrono::seconds max_part_length = 2h;
constexpr Duration slow_lag = 500ms;
constexpr Duration busy_retry = 2ms;

}  // namespace

JournalWriter::JournalWriter(Disk& disk, Housekeeper& housekeeper, Retention retention,
                             JournalStats& stats, WarningSink warn, std::function<void()> wake)
    : wake_(std::move(wake)),
      retention_(retention),
      health_(housekeeper.health()),
      intake_(health_, wake_),
      context_{{disk, stats}, housekeeper, std::move(warn)} {
    const auto length = retention.max_age
                            ? std::clamp(*retention.max_age / 2, min_part_length, max_part_length)
                            : max_part_length;
    context_.part_ticks = length.count() * ticks_per_second;
    context_.part_bytes = max_part_bytes;
}

Recovered JournalWriter::recover(const Games& games) {
    Recovered recovered = recover_rooms(context_.buffers.disk, context_.housekeeper.feed(), games,
                                        context_.warn, context_.existing);
    for (Commit& commit : std::exchange(context_.existing.unfinished, {})) {
        context_.housekeeper.commit(std::move(commit), never);
    }
    return recovered;
}

Time JournalWriter::run(Time now) {
    if (now >= next_write_) {
        write_all(now);
    } else if (intake_.take_urgency()) {
        write_urgent(now);
    }
    // One at a time, so that a long drain's syncs do not keep other rooms from the disk.
    if (serve_request(now)) return now;
    if (health_.writes_fail && now >= next_probe_) probe_disk(now);
    if (!intake_.idle()) return next_write_;
    health_.written_up_to = never;
    next_write_ = Time::min();
    return health_.writes_fail ? next_probe_ : never;
}

std::size_t JournalWriter::drain(Time now) {
    while (serve_request(now)) {
    }
    write_all(now);
    return context_.rooms_behind;
}

// Finds the end of the trouble, also when no room is left to try.
void JournalWriter::probe_disk(Time now) {
    constexpr std::size_t probe_bytes = 64 << 10;
    next_probe_ = now + 1s;
    if (std::ranges::any_of(recorders_, &RoomRecorder::in_gap)) return;
    Disk& disk = context_.buffers.disk;
    const std::string path = std::string{ledger_folder} + "/probe.tmp";
    try {
        disk.remove(path);
        const std::unique_ptr<File> file = disk.open(path, Disk::Access::create);
        disk.remove(path);
        file->write(0, std::vector<std::uint8_t>(probe_bytes));
    } catch (const std::exception&) {
        return;
    }
    health_.writes_fail = false;
    context_.next_complaint = now;
    context_.warn("journal: the disk takes writes again");
}

Duration JournalWriter::lag(Time now) const {
    const Time written = health_.written_up_to;
    return written < now ? now - written : Duration{};
}

void JournalWriter::admit_arrivals() {
    intake_.take_arrivals([&](std::shared_ptr<RoomBuffer>& buffer) {
        recorders_.emplace_back(context_, std::move(buffer));
    });
}

// A join or a result does not wait for the next round of writes.
void JournalWriter::write_urgent(Time now) {
    admit_arrivals();
    for (RoomRecorder& recorder : recorders_) {
        if (recorder.take_urgency() && !recorder.write(now)) {
            next_write_ = std::min(next_write_, now + busy_retry);
        }
    }
}

void JournalWriter::write_all(Time now) {
    intake_.take_urgency();
    note_slowness(now);
    admit_arrivals();
    // Retention cannot touch open parts, so together they stay within a quarter of its limit.
    const std::uint64_t share =
        retention_.max_bytes / (4 * std::max<std::size_t>(recorders_.size(), 1));
    context_.part_bytes = std::clamp(share, min_part_bytes, max_part_bytes);

    bool complete = true;
    for (RoomRecorder& recorder : recorders_) {
        recorder.take_urgency();
        complete = recorder.write(now) && complete;
    }
    const std::size_t ended =
        recorders_.remove_if([](const RoomRecorder& one) { return one.finished(); });
    for (std::size_t i = 0; i < ended; ++i) intake_.retire_buffer();
    if (complete && std::ranges::none_of(recorders_, &RoomRecorder::in_gap)) {
        health_.written_up_to = now;
    }
    next_write_ = now + (complete ? write_interval : busy_retry);

    // A disk that is still busy with one round of syncs is not helped by another.
    if (now >= next_sync_ && !context_.housekeeper.has_syncs()) {
        next_sync_ = now + sync_interval;
        for (RoomRecorder& recorder : recorders_) {
            recorder.check_files(now);
            recorder.request_sync();
        }
    }
    const std::uint64_t bytes = context_.buffers.stats.bytes_written.get();
    context_.housekeeper.note_change(bytes - std::exchange(bytes_noted_, bytes));
}

void JournalWriter::note_slowness(Time now) {
    if (health_.written_up_to.load() == never) health_.written_up_to = now;
    if (lag(now) > slow_lag && !health_.writes_fail) context_.buffers.stats.slow_writes.add();
    watch(now);
}

Time JournalWriter::watch(Time now) {
    const Time waiting_since = std::min(health_.written_up_to.load(), health_.oldest_commit.load());
    const Duration behind = waiting_since < now ? now - waiting_since : Duration{};
    Time allowed = next_slow_warning_;
    if (behind > slow_lag && !health_.writes_fail && !health_.commits_fail && now >= allowed &&
        next_slow_warning_.compare_exchange_strong(allowed, now + 1min)) {
        context_.warn(fmt::format(
            "journal: the disk is slow, and writing is {} ms behind; play goes on", behind / 1ms));
    }
    return intake_.idle() ? never : now + 1s;
}

void JournalWriter::hand_over(std::uint64_t room_id, Redirect redirect, std::string note,
                              Done done) {
    auto step = [this, room_id, redirect = std::move(redirect), note = std::move(note)](Time now) {
        admit_arrivals();
        RoomRecorder* recorder = find_recorder(room_id);
        if (recorder != nullptr && !recorder->write(now)) return false;
        if (recorder == nullptr || recorder->finished())
            throw std::runtime_error("the room has ended");
        recorder->hand_over(redirect, note, now);
        return true;
    };
    enqueue({std::move(step), std::move(done)});
}

void JournalWriter::forget(std::string room, Done done) {
    auto step = [this, room = std::move(room)](Time /*now*/) {
        const auto found = context_.existing.ledgers.find(room);
        if (found == context_.existing.ledgers.end()) return true;
        const std::string& newest = found->second.back();
        const auto name = parse_ledger_path(newest);
        if (name && name->state == LedgerState::moved) remove_ledgers(room);
        return true;
    };
    enqueue({std::move(step), std::move(done)});
}

void JournalWriter::discard(std::string room, std::uint64_t room_id, Done done) {
    auto step = [this, room = std::move(room), room_id](Time /*now*/) {
        context_.existing.untold.erase(room_id);
        remove_ledgers(room);
        if (const auto recording = context_.existing.unplayed.extract(room_id)) {
            context_.buffers.disk.remove(recording.mapped());
        }
        return true;
    };
    enqueue({std::move(step), std::move(done)});
}

// Oldest first: without the newest, an older one would bring the room back.
void JournalWriter::remove_ledgers(const std::string& room) {
    const auto found = context_.existing.ledgers.find(room);
    if (found == context_.existing.ledgers.end()) return;
    for (const std::string& path : found->second) {
        context_.buffers.disk.sync(ledger_folder);
        context_.buffers.disk.remove(path);
    }
    context_.existing.ledgers.erase(found);
}

void JournalWriter::tell(std::vector<RoomEvent> events, std::vector<Feed::Entry> copies,
                         Done done) {
    context_.housekeeper.commit({.events = std::move(events),
                                 .copies = std::move(copies),
                                 .done = [done = std::move(done)] { done({}); }},
                                never);
}

void JournalWriter::stage(RoomImage image, std::string note, std::vector<RoomEvent> untold,
                          Done done) {
    auto step = [this, image = std::move(image), note = std::move(note),
                 untold = std::move(untold)](Time /*now*/) {
        const RoomSpec& spec = image.spec;
        discard_staged(spec.id);
        context_.existing.untold[spec.id] = untold;
        EventBacklog backlog{.untold = {}, .mark = {image.tick}};
        for (const RoomEvent& event : untold) {
            backlog.untold.push_back({backlog.untold.size() + 1, 0, event});
        }
        PartWriter part{context_.buffers,
                        context_.new_stem(spec.name),
                        LedgerState::staged,
                        image,
                        backlog,
                        note};
        context_.existing.staged[spec.id] = {spec.name, part.stem()};
        part.add_end(RecordingEnd::continued);
        part.flush();
        for (const std::string& path : part.paths_to_commit()) context_.buffers.disk.sync(path);
        return true;
    };
    enqueue({std::move(step), std::move(done)});
}

void JournalWriter::commit(std::uint64_t room_id, Done done) {
    auto step = [this, room_id](Time /*now*/) {
        const auto staged = context_.existing.staged.find(room_id);
        if (staged == context_.existing.staged.end()) {
            throw std::runtime_error("no such room is staged");
        }
        const auto [room, stem] = staged->second;
        const std::string path = ledger_path(stem, LedgerState::room);
        context_.buffers.disk.rename(ledger_path(stem, LedgerState::staged), path);
        context_.existing.staged.erase(staged);
        context_.existing.ledgers[room].push_back(path);
        context_.existing.unplayed[room_id] = recording_path(stem);
        context_.buffers.disk.sync(ledger_folder);
        return true;
    };
    enqueue({std::move(step), std::move(done)});
}

void JournalWriter::abort(std::uint64_t room_id, Done done) {
    auto step = [this, room_id](Time /*now*/) {
        discard_staged(room_id);
        return true;
    };
    enqueue({std::move(step), std::move(done)});
}

void JournalWriter::discard_staged(std::uint64_t room_id) {
    const auto staged = context_.existing.staged.extract(room_id);
    if (!staged) return;
    context_.existing.untold.erase(room_id);
    Disk& disk = context_.buffers.disk;
    disk.remove(ledger_path(staged.mapped().stem, LedgerState::staged));
    disk.remove(recording_path(staged.mapped().stem));
    disk.sync(ledger_folder);
}

void JournalWriter::enqueue(Request request) {
    const std::lock_guard lock{mutex_};
    requests_.push_back(std::move(request));
    wake_();
}

bool JournalWriter::serve_request(Time now) {
    std::unique_lock lock{mutex_};
    if (requests_.empty()) return false;
    const Request& request = requests_.front();  // Stays in place when more are added.
    lock.unlock();
    std::string error;
    try {
        if (!request.step(now)) return true;
    } catch (const std::exception& failure) {
        error = failure.what();
    }
    request.done(error);
    lock.lock();
    requests_.pop_front();
    return true;
}

// The newest, since a room that has moved away and back may still have its earlier recorder.
RoomRecorder* JournalWriter::find_recorder(std::uint64_t room_id) {
    const auto found =
        std::ranges::find(recorders_.rbegin(), recorders_.rend(), room_id, &RoomRecorder::room_id);
    return found != recorders_.rend() ? &*found : nullptr;
}

}  // namespace tickline
