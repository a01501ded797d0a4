#include "server/journal/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "recording/replay.hpp"
#include "server/journal/crash_handler.hpp"
#include "server/journal/layout.hpp"
#include "server/journal/ledger.hpp"
#include "server/journal/room_buffer.hpp"

namespace tickline {
namespace {

using ErrorKind = RecordingError::Kind;

// Re-simulating a room may crash just as running it did.
struct Suspicion {
    explicit Suspicion(const RoomSpec& room) { suspect_room(&room); }
    ~Suspicion() { suspect_room(nullptr); }
    Suspicion(const Suspicion&) = delete;
    Suspicion& operator=(const Suspicion&) = delete;
};

RoomImage image_of(const Replay& replay, const Ledger& ledger) {
    RoomImage image;
    image.spec = ledger.spec;
    image.party = ledger.party;
    image.level_name = replay.reader().level().name;
    image.level = replay.simulation().level().shared_from_this();
    image.tick = replay.tick();
    image.rounds = replay.rounds();
    image.world.assign(replay.state().begin(), replay.state().end());
    for (const RecordedPlayer& player : replay.reader().players()) {
        // A ledger of version 1 may lack the ticket. The zero hash matches none, and the seat
        // expires.
        const auto known = ledger.seats.find(player.join_id);
        Seat& seat = image.seats.emplace_back(known != ledger.seats.end() ? known->second : Seat{});
        seat.slot = player.slot;
        seat.name = player.name;
        seat.join_id = player.join_id;
        seat.bot = player.bot;
        seat.commands = player.commands;
    }
    return image;
}

class Recovery {
public:
    Recovery(Disk& disk, Feed& feed, const Games& games, const WarningSink& warn,
             ExistingLedgers& existing)
        : disk_(disk), feed_(feed), games_(games), warn_(warn), existing_(existing) {}

    Recovered run() {
        guarded("the list of crashes", [&] { read_crashes(); });
        std::vector<LedgerName> names;
        for (const FolderEntry& file : disk_.list(ledger_folder)) {
            if (auto name = parse_ledger_path(file.name)) names.push_back(std::move(*name));
        }
        std::ranges::sort(names, std::greater{}, &LedgerName::serial);
        if (!names.empty()) {
            existing_.next_serial = names.front().serial + 1;
            // The last server may have died between a move's rename and its sync. This one is
            // about to act on that rename, so no power cut may take it back.
            guarded(ledger_folder, [&] { disk_.sync(ledger_folder); });
        }
        for (const LedgerName& name : names) {
            if (name.state != LedgerState::aside) guarded(name.stem, [&] { consider(name); });
        }
        std::ranges::reverse(existing_.unfinished);
        for (const auto& aside : aside_)
            guarded(aside.first.stem, [&] { put_aside(aside.first, aside.second); });
        guarded("the list of crashes", [&] { forget_crashes_of_past_rooms(); });
        result_.untold = existing_.untold;
        return std::move(result_);
    }

private:
    void guarded(const std::string& what, auto step) {
        try {
            step();
        } catch (const std::exception& error) {
            warn_(fmt::format("recovery: {}: {}", what, printable(error.what())));
        }
    }

    // The newest ledger of a room decides its fate, unless it stops before its first checkpoint.
    void consider(const LedgerName& name) {
        std::optional<Ledger> ledger;
        try {
            ledger =
                read_ledger(*disk_.open(ledger_path(name.stem, name.state), Disk::Access::read));
            decide(name, *ledger);
        } catch (const RecordingError& error) {
            if (error.kind() == ErrorKind::unsupported) {
                leave_intact(name, ledger, error.what());
            } else {
                if (ledger && error.kind() != ErrorKind::empty) dead_.insert(ledger->spec.id);
                set_aside(name, ledger, error.what());
            }
        } catch (const std::exception& error) {
            leave_intact(name, ledger, printable(error.what()));
        }
    }

    void decide(const LedgerName& name, const Ledger& ledger) {
        const RoomSpec& spec = ledger.spec;
        const std::string path = ledger_path(name.stem, name.state);
        const bool name_taken = taken_names_.contains(spec.name);
        if (dead_.contains(spec.id) && name.state != LedgerState::moved) {
            disk_.remove(path);
            // NOLINTNEXTLINE(bugprone-branch-clone): the order of the cases matters.
        } else if (name.state == LedgerState::closed || ledger.closed()) {
            finish_closing(name, ledger);
        } else if (settled_.contains(spec.id) || (name_taken && name.state == LedgerState::moved)) {
            if (name.state == LedgerState::moved) tell(ledger.untold());
            if (name_taken) inherit(spec, path);
        } else if (name.state == LedgerState::moved) {
            result_.moved.push_back({spec, ledger.redirect, ledger.note});
            tell(ledger.untold());
            dead_.insert(spec.id);
            settle(spec, path);
        } else if (name_taken) {
            leave_intact(name, ledger, "a newer room has its name");
        } else if (std::ranges::count(crashes_, spec.id) >= max_crashes_per_room) {
            result_.crashing.push_back(spec.id);
            throw RecordingError(ErrorKind::damaged, "it has crashed or hung the server again");
        } else if (std::optional<RoomImage> image = resimulate(name, ledger); !image) {
            finish_closing(name, ledger, end_ == RecordingEnd::moved);
        } else if (name.state == LedgerState::staged) {
            existing_.untold[spec.id] = ledger.untold();
            result_.staged.push_back({std::move(*image), ledger.note});
            existing_.staged[spec.id] = {spec.name, name.stem};
        } else {
            existing_.untold.try_emplace(spec.id, ledger.untold(image->tick));
            if (!ledger.note.empty() && ledger.redirect.address.empty()) {
                existing_.unplayed[spec.id] = recording_path(name.stem);
            }
            result_.rooms.push_back(std::move(*image));
            settle(spec, path);
        }
    }

    void tell(std::vector<RoomEvent> events) {
        if (!events.empty()) existing_.unfinished.push_back({.events = std::move(events)});
    }

    // A room that a cluster has taken elsewhere ends here, but does not close.
    void finish_closing(const LedgerName& name, const Ledger& ledger, bool goes_on = false) {
        const std::string path = ledger_path(name.stem, name.state);
        dead_.insert(ledger.spec.id);
        existing_.unfinished.push_back(
            {.sync = {path, recording_path(name.stem), ledger_folder},
             .events = goes_on ? ledger.untold() : ledger.last_events("The room has closed."),
             .superseded = {path}});
    }

    // Nothing if the room had ended.
    std::optional<RoomImage> resimulate(const LedgerName& name, const Ledger& ledger) {
        const std::string path = recording_path(name.stem);
        if (!disk_.exists(path)) throw RecordingError(ErrorKind::empty, "its recording is missing");
        const std::unique_ptr<File> file = disk_.open(path, Disk::Access::read);
        const Suspicion suspicion{ledger.spec};
        Replay replay{*file, games_, level_};
        replay.rewind_to(ledger.mark.complete_to);
        Tick reached = replay.tick();
        try {
            for (; replay.advance(); reached = replay.tick()) {
                suspect_room(&ledger.spec);  // Each step has its own time to hang.
                const bool unknown_to_ledger =
                    replay.tick() > ledger.mark.complete_to &&
                    (replay.tick() != reached + 1 ||
                     is_milestone(replay.reader().decoded().inputs(), replay.events()));
                if (!unknown_to_ledger) continue;
                replay.seek(reached);
                break;
            }
        } catch (const RecordingError& error) {
            if (error.kind() != ErrorKind::damaged) throw;
            warn_(fmt::format("recovery: room {} goes on from tick {}, because {} is {}",
                              quoted_text(ledger.spec.name), reached, path, error.what()));
            replay.seek(reached);
        }
        end_ = replay.reader().end_reason();
        if (end_ == RecordingEnd::room_closed || end_ == RecordingEnd::moved) return std::nullopt;
        if (replay.events().room_over) return std::nullopt;
        // The change of level was lost, so the step that asks for it has to be taken again.
        if (replay.events().change_level) replay.seek(replay.tick() - 1);
        RoomImage image = image_of(replay, ledger);
        level_ = image.level;
        return image;
    }

    void settle(const RoomSpec& spec, const std::string& path) {
        settled_.insert(spec.id);
        taken_names_.insert(spec.name);
        inherit(spec, path);
    }

    void inherit(const RoomSpec& spec, const std::string& path) {
        std::vector<std::string>& paths = existing_.ledgers[spec.name];
        paths.insert(paths.begin(), path);
    }

    void leave_intact(const LedgerName& name, const std::optional<Ledger>& ledger,
                      std::string_view why) {
        ++result_.left_intact;
        if (ledger) settled_.insert(ledger->spec.id);
        warn_(fmt::format("recovery: {} is left as it is: {}", label(name, ledger), why));
    }

    void set_aside(const LedgerName& name, const std::optional<Ledger>& ledger,
                   std::string_view why) {
        ++result_.set_aside;
        warn_(fmt::format("recovery: {} is set aside: {}", label(name, ledger), why));
        aside_.emplace_back(name, ledger);
    }

    // The feed comes first: a crash in between leads to the same decision again.
    void put_aside(const LedgerName& name, const std::optional<Ledger>& ledger) {
        if (ledger && name.state == LedgerState::room && !settled_.contains(ledger->spec.id)) {
            const std::vector<RoomEvent> events = ledger->last_events("The room was set aside.");
            if (disk_.exists(cluster_file)) {
                result_.last_events[ledger->spec.id] = events;
            } else {
                for (const RoomEvent& event : events) feed_.add(event);
                tell(events);  // Should the disk refuse now.
                guarded(Feed::path, [&] { feed_.store(); });
            }
        }
        disk_.rename(ledger_path(name.stem, name.state),
                     ledger_path(name.stem, LedgerState::aside));
    }

    static std::string label(const LedgerName& name, const std::optional<Ledger>& ledger) {
        if (!ledger) return "the room of " + ledger_path(name.stem, name.state);
        return fmt::format("room {} ({})", quoted_text(ledger->spec.name),
                           recording_path(name.stem));
    }

    void read_crashes() {
        if (!disk_.exists(crash_list_path)) return;
        const std::unique_ptr<File> file = disk_.open(crash_list_path, Disk::Access::read);
        constexpr std::uint64_t max_entries = 65536;
        crashes_.resize(std::min(file->size() / sizeof(std::uint64_t), max_entries));
        file->read(0, bytes_of_crashes());
    }

    // In place, because the crash handler holds the file open.
    void forget_crashes_of_past_rooms() {
        if (std::erase_if(crashes_, [&](auto id) { return !settled_.contains(id); }) == 0) return;
        const std::unique_ptr<File> file = disk_.open(crash_list_path, Disk::Access::write);
        file->write(0, bytes_of_crashes());
        file->truncate(bytes_of_crashes().size());
    }

    std::span<std::uint8_t> bytes_of_crashes() {
        return {reinterpret_cast<std::uint8_t*>(crashes_.data()), std::span(crashes_).size_bytes()};
    }

    Disk& disk_;
    Feed& feed_;
    const Games& games_;
    const WarningSink& warn_;
    ExistingLedgers& existing_;
    Recovered result_;
    std::vector<std::uint64_t> crashes_;  // A room's id for each.
    std::set<std::uint64_t> settled_;     // Rooms whose older ledgers do not count.
    std::set<std::uint64_t> dead_;        // Rooms whose older ledgers have to go.
    std::set<std::string> taken_names_;
    std::vector<std::pair<LedgerName, std::optional<Ledger>>> aside_;
    std::shared_ptr<const Level> level_;  // Most rooms share one.
    std::optional<RecordingEnd> end_;     // Of the recording last re-simulated.
};

}  // namespace

Recovered recover_rooms(Disk& disk, Feed& feed, const Games& games, const WarningSink& warn,
                        ExistingLedgers& existing) {
    return Recovery{disk, feed, games, warn, existing}.run();
}

}  // namespace tickline
