#include "tools/replay/excerpt.hpp"

#include <fmt/format.h>

#include "base/cli/command.hpp"
#include "server/journal/posix_disk.hpp"
#include "tools/replay/moment.hpp"

namespace tickline {
namespace {

Tick moment_of(std::string_view flag, const std::string& text, Tick first_tick) {
    const std::optional<Tick> tick = parse_moment(text, first_tick);
    if (tick) return *tick;
    throw UsageError(
        fmt::format("{}: {} is neither a tick, such as 5400, nor a time, such as 1:30 or 90s", flag,
                    quoted_text(text)));
}

void locate(Excerpt& excerpt, const ExcerptArguments& arguments, const Games& games, Tick lead) {
    Replay replay{*excerpt.file, games};
    const Tick first = excerpt.recording_start = replay.tick();
    excerpt.from =
        arguments.from.empty() ? first : moment_of("--from", arguments.from, first) - lead;
    if (!arguments.to.empty()) excerpt.to = moment_of("--to", arguments.to, first);
    if (excerpt.to <= std::max(excerpt.from, first)) {
        throw UsageError(fmt::format("--to: tick {} is not after the start, tick {}", excerpt.to,
                                     std::max(excerpt.from + lead, first)));
    }
    replay.seek(excerpt.from);
    if (replay.tick() < excerpt.from) {
        throw UsageError(fmt::format("--from: the recording ends before that, at tick {} ({})",
                                     replay.tick(), format_length(replay.tick() - first)));
    }
    if (replay.tick() > excerpt.to) throw UsageError("the recording has a gap there");
    excerpt.from = replay.tick();
}

}  // namespace

Excerpt open_excerpt(const ExcerptArguments& arguments, const Games& games, Tick lead) {
    Excerpt excerpt{.file = open_file(arguments.file, Disk::Access::read)};
    try {
        locate(excerpt, arguments, games, lead);
    } catch (const RecordingError& error) {
        throw std::runtime_error(fmt::format("{}: {}", printable(arguments.file), error.what()));
    }
    return excerpt;
}

}  // namespace tickline
