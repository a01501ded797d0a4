#include "tools/replay/inspect.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <ctime>

#include "base/cli/command.hpp"
#include "recording/summary.hpp"
#include "server/journal/posix_disk.hpp"
#include "tools/replay/moment.hpp"

namespace tickline {
namespace {

std::vector<std::string> recordings_at(const std::string& path) {
    if (!std::filesystem::is_directory(path)) return {path};
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        if (entry.path().extension() == ".tlr") files.push_back(entry.path().string());
    }
    if (files.empty()) throw std::runtime_error("the folder holds no recording (.tlr)");
    std::ranges::sort(files);
    return files;
}

int for_each_recording(const std::vector<std::string>& paths, auto report) {
    int status = exit_done;
    const auto attempt = [&](const std::string& path, auto work) {
        try {
            work();
        } catch (const std::exception& error) {
            fmt::print("{}: FAILED: {}\n", printable(path), printable(error.what()));
            status = exit_failed;
        }
    };
    for (const std::string& path : paths) {
        attempt(path, [&] {
            for (const std::string& file : recordings_at(path)) {
                attempt(file,
                        [&] { report(printable(file), *open_file(file, Disk::Access::read)); });
            }
        });
    }
    return status;
}

std::string span_text(const RecordingSummary& summary) {
    return fmt::format("ticks {} to {} ({})", summary.first_tick, summary.last_tick,
                       format_length(summary.last_tick - summary.first_tick));
}

std::string ending_text(const RecordingSummary& summary) {
    constexpr std::array reasons{"the room closed", "the server stopped",
                                 "continued in the room's next file",
                                 "the room moved to another server", "the end of a clip"};
    if (summary.torn_bytes > 0) {
        return fmt::format(
            "torn tail: the last {} bytes are unreadable, all up to tick {} is intact",
            summary.torn_bytes, summary.last_tick);
    }
    if (summary.end) return reasons.at(static_cast<std::size_t>(*summary.end));
    return "unfinished: still being written, or cut short by a crash";
}

std::string gaps_text(const RecordingSummary& summary) {
    if (summary.gap_count == 0) return "none";
    std::string text = fmt::format("{} ticks missing:", summary.missing_ticks);
    for (const RecordingSummary::Gap& gap : summary.gaps) {
        text += fmt::format(" {}-{}", gap.after + 1, gap.resumed);
    }
    return summary.gap_count > summary.gaps.size() ? text + " ..." : text;
}

std::string names_text(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : ", ") + quoted_text(name);
    if (names.size() >= RecordingSummary::max_listed) text += ", ...";
    return names.empty() ? "none" : text;
}

// Teams are the rules' matter, so only playing the recording through finds them.
std::string teams_text(const ByteSource& file, const Games& games) try {
    return names_text(verify_recording(file, games).teams);
} catch (const RecordingError& error) {
    return fmt::format("unknown: {}", error.what());
}

std::string date_text(std::int64_t unix_time) {
    const auto time = static_cast<std::time_t>(unix_time);
    std::tm utc{};
    std::array<char, 64> text{};
    if (gmtime_r(&time, &utc) == nullptr) return "unknown";
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S UTC", &utc)};
}

}  // namespace

int verify_files(const std::vector<std::string>& paths, const Games& games) {
    return for_each_recording(paths, [&](const std::string& name, const ByteSource& file) {
        const auto start = std::chrono::steady_clock::now();
        const RecordingSummary summary = verify_recording(file, games);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        const Tick stepped =
            summary.last_tick - summary.first_tick - summary.missing_ticks - summary.held_ticks;
        const double speed = static_cast<double>(stepped) / ticks_per_second / took.count();
        std::string line = fmt::format("{}: ok, {}", name, span_text(summary));
        if (stepped > 0) line += fmt::format(", at {:.0f} times real time", speed);
        if (summary.gap_count > 0) line += "; gaps, " + gaps_text(summary);
        if (!summary.end || summary.torn_bytes > 0) line += "; " + ending_text(summary);
        fmt::print("{}\n", line);
    });
}

int describe_files(const std::vector<std::string>& paths, const Games& games) {
    return for_each_recording(paths, [&](const std::string& name, const ByteSource& file) {
        const RecordingSummary summary = summarise_recording(file);
        const RecordingHeader& header = summary.header;
        const auto row = [](std::string_view label, const std::string& value) {
            fmt::print("  {:<9} {}\n", label, value);
        };
        const GameType* game = games.find(header.game, header.rules_version);
        fmt::print("{}\n", name);
        row("Room", quoted_text(header.room));
        row("Game",
            fmt::format("{}, rules version {}{}", quoted_text(header.game), header.rules_version,
                        game != nullptr ? "" : " (not in this program)"));
        row("Levels", names_text(summary.levels));
        row("Seed", std::to_string(header.seed));
        row("Started", date_text(header.started_unix));
        row("Length", span_text(summary));
        row("Players",
            fmt::format("{} at once: {}", summary.most_players, names_text(summary.players)));
        if (!summary.bots.empty()) row("Bots", names_text(summary.bots));
        if (game != nullptr && game->has_teams) row("Teams", teams_text(file, games));
        if (summary.commands > 0) row("Commands", std::to_string(summary.commands));
        if (summary.held_ticks > 0) {
            row("Held", fmt::format("{} ticks ({}) of gathering and countdown", summary.held_ticks,
                                    format_length(summary.held_ticks)));
        }
        if (summary.restarts > 0) row("Restarts", std::to_string(summary.restarts));
        row("Gaps", gaps_text(summary));
        row("Ending", ending_text(summary));
        row("File", fmt::format("{} bytes, {} checkpoints, format version {}", file.size(),
                                summary.checkpoints, summary.version));
    });
}

}  // namespace tickline
